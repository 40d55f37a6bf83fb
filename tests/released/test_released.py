"""What a released commit wrote must open, resume and come out the same."""

import json
import shutil
from pathlib import Path

import pytest

from tests.cli import journal, run, run_json
from tests.released.recipes import RUNS, pins

RELEASE = Path(__file__).parent / "5f2670b"
PINS = json.loads((RELEASE / "pins.json").read_text())
FOLDERS = PINS["folders"]
[XIANGQI] = (folder for folder in FOLDERS if "sweep-xiangqi" in folder)

pytestmark = pytest.mark.usefixtures("shared_engines")


@pytest.fixture
def stored():
    shutil.copytree(RELEASE / "runs", "runs")


def test_stanzas_seeded_games_and_endpoints_are_as_released():
    assert {**pins(run_json), "folders": FOLDERS} == PINS


@pytest.mark.parametrize(("arguments", "folder"), list(zip(RUNS, FOLDERS, strict=True)), ids=FOLDERS)
def test_an_unfinished_run_resumes_in_its_folder(stored, arguments, folder):
    [path] = Path(folder).glob("*.jsonl")
    whole = journal(folder, path.name)
    # The engine's xiangqi games were judged without the chasing rule, so they would now be played on.
    kept = len(whole) if folder == XIANGQI else 1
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


def test_every_stored_game_and_certificate_opens(stored):
    results = [(game["winner"], game["reason"]) for folder in sorted(FOLDERS) for game in journal(folder)]
    assert [(game["winner"], game["reason"]) for game in run_json("replay", "runs")["games"]] == results
    assert run_json("verify", "runs")["valid"] == 1
    run("report", "runs")


def test_xiangqi_games_from_before_the_chasing_rule_keep_their_results_with_a_caveat(stored):
    games = run_json("replay", XIANGQI)["games"]
    assert [game["reason"] for game in games] == ["repetition", "repetition", "progress-clock"]
    assert all(game["winner"] is None and "chasing rule" in game["caveat"] for game in games)


@pytest.mark.parametrize("path", sorted(RELEASE.glob("*.pgn")), ids=lambda path: path.stem)
def test_an_exported_file_reads_back(path):
    games = [(game["moves"], game["winner"]) for game in run_json("replay", path)["games"]]
    assert games == [(game["moves"], game["winner"]) for game in journal(RELEASE / "runs" / path.stem)]
