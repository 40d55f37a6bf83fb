"""A database from the release whose xiangqi referee judged no chases."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli import run_json
from tests.play.serving import Visitor

DUMP = Path(__file__).with_name("released.sql")
DRAWN_BY_REPETITION = {"winner": None, "reason": "repetition"}


@pytest.fixture
def released(serve):
    with closing(sqlite3.connect("play.sqlite")) as database:
        database.executescript(DUMP.read_text())
        database.executescript("UPDATE rooms SET changed = strftime('%s', 'now')")
    return serve()


def seated(server, room, side="red"):
    return Visitor(server, room.ljust(22, "0"), side.ljust(22, "0"))


def test_finished_games_keep_their_results(released):
    endings = {
        "chase": DRAWN_BY_REPETITION,
        "chase-engine": DRAWN_BY_REPETITION,
        "clock": {"winner": None, "reason": "progress-clock"},
        "resigned": {"winner": "red", "reason": "resignation"},
    }
    for room, ending in endings.items():
        red = seated(released, room)
        assert (red.state["ending"], red.state["settled"], red.state["legal"]) == (ending, True, [])
        assert ("chasing rule" in red.state["caveat"]) == (room != "resigned")
        assert run_json("replay", red.download("game.pgn"))["games"][0]["winner"] == ending["winner"]
    assert released.post("player", player=red.player)["record"] == {"wins": 1, "losses": 0, "draws": 2}
    kept = released.finished(red.player)
    assert [game["result"] for game in kept] == ["win", "draw", "draw", "draw"]
    replayed = [run_json("replay", released.download(red.player, game))["games"][0] for game in kept]
    assert [game["winner"] for game in replayed] == ["red", None, None, None]


def test_unfinished_games_go_on_under_todays_rules(released):
    assert seated(released, "flip").move("R@a1")["grid"].count("R") == 1
    lost = {"winner": "black", "reason": "perpetual-chase"}
    assert seated(released, "chasing", "black").move("b6a6")["ending"] == lost
    released.restart()
    red = seated(released, "chasing")
    assert (red.state["ending"], red.state["caveat"]) == (lost, "")
    assert run_json("replay", red.download("game.pgn"))["games"][0]["reason"] == lost["reason"]
    assert seated(released, "chase").state["ending"] == DRAWN_BY_REPETITION
