"""What a released commit wrote must open, resume and come out the same."""

import json
import shutil
from pathlib import Path

import pytest

from tests.cli import journal, run, run_json, write
from tests.released.recipes import RELEASES, pins

HERE = Path(__file__).parent
PINS = {release: json.loads((HERE / release / "pins.json").read_text()) for release in RELEASES}
#: Each stored run: its release, the command that made it, and its folder.
RUNS = [
    (release, arguments, folder)
    for release, (runs, _) in RELEASES.items()
    for arguments, folder in zip(runs, PINS[release]["folders"], strict=True)
    # Its book has entries that are already over. They are no longer played, so it is another match now.
    if "match-xiangqi" not in folder
]
[XIANGQI] = (folder for folder in PINS["5f2670b"]["folders"] if "sweep-xiangqi" in folder)
#: Their games were judged by rules that have changed since, so they would now end otherwise.
REJUDGED = ("sweep-xiangqi", "match-my", "match-fischerandom", "antixiangqi-300-v-200")

pytestmark = pytest.mark.usefixtures("shared_engines")


def restore(release):
    shutil.copytree(HERE / release / "runs", "runs")


def test_stanzas_seeded_games_and_endpoints_are_as_released():
    today = pins(run_json)
    for pinned in PINS.values():
        assert {**today, "folders": pinned["folders"]} == pinned


@pytest.mark.parametrize(("release", "arguments", "folder"), RUNS, ids=[f"{a}-{b}" for a, _, b in RUNS])
def test_an_unfinished_run_resumes_in_its_folder(release, arguments, folder):
    restore(release)
    [path] = Path(folder).glob("*.jsonl")
    whole = journal(folder, path.name)
    kept = len(whole) if any(name in folder for name in REJUDGED) else 1
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:kept]))
    assert run_json(*arguments, "--jobs", "1")["folder"] == folder
    again = journal(folder, path.name)
    same = [lasting({key: new[key] for key in old}) for new, old in zip(again, whole, strict=True)]
    assert same == list(map(lasting, whole))


def lasting(record):
    """The release stored bounds as scores, and its solver's node counts differ slightly."""
    return {
        key: list(map(lasting, value)) if key == "attempts" else value
        for key, value in record.items()
        if key not in ("searches", "nodes")
    }


@pytest.mark.parametrize(("release", "proofs"), [("5f2670b", 1), ("49c4b11", 2)])
def test_every_stored_game_and_certificate_opens(release, proofs):
    restore(release)
    folders = sorted(PINS[release]["folders"])
    results = [(game["winner"], game["reason"]) for folder in folders for game in journal(folder)]
    assert [(game["winner"], game["reason"]) for game in run_json("replay", "runs")["games"]] == results
    assert run_json("verify", "runs")["valid"] == proofs
    run("report", "runs")


def test_xiangqi_games_from_before_the_chasing_rule_keep_their_results_with_a_caveat():
    restore("5f2670b")
    games = run_json("replay", XIANGQI)["games"]
    assert [game["reason"] for game in games] == ["repetition", "repetition", "progress-clock"]
    assert all(game["winner"] is None and "chasing rule" in game["caveat"] for game in games)


@pytest.mark.parametrize("path", sorted(HERE.glob("*/*.pgn")), ids=lambda path: path.stem)
def test_an_exported_file_reads_back(path):
    games = [(game["moves"], game["winner"]) for game in run_json("replay", path)["games"]]
    assert games == [(game["moves"], game["winner"]) for game in journal(path.parent / "runs" / path.stem)]


@pytest.mark.parametrize("entries", [3, 300])
def test_a_match_that_stored_its_book_whole_resumes(entries):
    fens = [f"4k3/8/8/8/8/8/8/R3K3 w - - 0 {number + 1}" for number in range(entries)]
    command = (
        "match",
        "random",
        "random",
        "--variant",
        "chess",
        "--openings",
        write("book.epd", "\n".join(fens)),
    )
    folder = Path(run_json(*command, "--games", 2, "--jobs", 1)["folder"])
    stored = json.loads((folder / "run.json").read_text())
    assert fens[1] not in json.dumps(stored)
    stored["settings"]["openings"] = fens
    write(folder / "run.json", json.dumps(stored))
    folder = folder.rename(f"{str(folder)[:-8]}0123abcd")
    assert run_json(*command, "--games", 4, "--jobs", 1)["folder"] == str(folder)
    write("book.epd", "\n".join(reversed(fens)))
    assert run_json(*command, "--games", 4, "--jobs", 1)["folder"] != str(folder)
