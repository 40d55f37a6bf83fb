"""replay, on the committed runs and on files in the published format."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.cli import REPORTS, journal, outside_file, refused, run, run_json, spawn, write

SWEEP = REPORTS / "antixiangqi/sweep-100k"


def published(rules=(), **changes):
    game = journal(SWEEP)[2]
    row = {"leaf": 2, "opening": " ".join(game["opening"]), "plies": 31, "moves": game["moves"]}
    row |= {"winner": "black", "reason": "extinction", **changes}
    return write("exits.json", json.dumps({"nodes": 100000, "rules": rules, "rows": [row]}))


@pytest.mark.slow
def test_every_committed_game_replays_without_an_engine(monkeypatch):
    monkeypatch.setenv("HARNESS_ENGINE", "/no/such/engine")
    stored = sum(len(journal(path.parent)) for path in REPORTS.rglob("games.jsonl"))
    assert len(run_json("replay", REPORTS)["games"]) == stored >= 83 + 28 + 16


def test_games_are_listed_printed_and_drawn():
    assert "Red 53, Black 17, 13 draws" in run("replay", SWEEP).stdout
    shown = run("replay", SWEEP, "--game", 1, "--ply", 1).stdout
    assert "1. Cxb10 Cxh1 2. Cxd10" in shown
    assert "\n8. Rxb1" in run("replay", SWEEP, "--game", 2).stdout
    assert "10  r C b a k a b n r" in shown
    [game] = run_json("replay", SWEEP / "games.jsonl", "--game", 1)["games"]
    assert (game["plies"], game["winner"], game["reason"]) == (38, "red", "extinction")
    assert game["fen"] == "2bk2bnr/4a4/9/4p1p1p/9/9/9/9/4r4/9 w - - 0 20"


def test_the_published_format_is_read():
    [game] = run_json("replay", published(leaf=2.0))["games"]
    assert (game["id"], game["plies"], game["winner"]) == (2, 31, "black")


def test_a_file_of_one_game_is_read():
    path = write("game.json", json.dumps(journal(SWEEP)[2], indent=2))
    assert run_json("replay", path)["games"][0]["plies"] == 31


def test_a_name_that_the_terminal_cannot_encode_is_no_error():
    path = write(
        "games.jsonl", "".join(json.dumps({**game, "name": "中炮"}) + "\n" for game in journal(SWEEP)[:2])
    )
    with spawn("replay", path, env={**os.environ, "PYTHONIOENCODING": "cp1252"}) as process:
        listing, _ = process.communicate(timeout=60)
    assert process.returncode == 0
    assert "??" in listing


def test_a_published_game_is_not_counted_twice():
    path = published()
    write(path, json.dumps({"rows": json.loads(path.read_text())["rows"] * 2}))
    assert "game 2 is there 2 times" in refused("replay", path)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"winner": "red"}, "the referee finds Black wins (extinction)"),
        ({"reason": "stalemate"}, "the referee finds Black wins (extinction)"),
        ({"moves": ["b3b10", "a7a6"], "plies": 2}, "a7a6 is illegal at ply 2"),
        ({"moves": ["b3b10"], "opening": "", "plies": 1}, "the game goes on"),
        ({"opening": "h3h10"}, "do not begin with its opening"),
        ({"rules": ["flavour=codrus"]}, "The game is over"),
    ],
)
def test_a_wrong_record_fails(changes, cause):
    message = run("replay", published(**changes), code=1).stderr
    assert "game 2" in message
    assert cause in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"rows": [', "not valid JSON"),
        ('{"rows": ' + "[" * 100_000, "nested"),
        ("[]", "JSON object"),
        ('{"rows": []}', "holds no games"),
        ('{"nodes": 1.5, "rows": []}', "got `float` - at `nodes`"),
        ('{"rows": [{"leaf": 1}]}', "missing required field `opening` - at `rows[0]`"),
        ('{"rules": ["cannons=fly"], "rows": []}', "'cannons=fly' is unknown"),
    ],
    ids=range(7),
)
def test_a_broken_file_is_bad_input(content, cause):
    assert cause in refused("replay", write("exits.json", content))


def test_what_is_not_there_is_named():
    assert "no file or folder" in refused("replay", "absent")
    assert "too long" in refused("replay", "x" * 300)
    assert "not a run folder" in refused("replay", ".")
    assert "there is no game 99" in refused("replay", SWEEP, "--game", 99)
    assert "game 1 has 38" in refused("replay", SWEEP, "--game", 1, "--ply", 39)
    assert "choose a game" in refused("replay", SWEEP, "--ply", 3)


def test_a_run_from_a_later_release_is_refused():
    header = Path(shutil.copytree(SWEEP, "run"), "run.json")
    header.write_text(json.dumps({**json.loads(header.read_text()), "format": 99}))
    assert "format 99" in refused("replay", "run")


def test_the_published_sample_replays():
    assert run_json("replay", outside_file("reference/sample-exits.json"))["games"][0]["plies"] == 163
