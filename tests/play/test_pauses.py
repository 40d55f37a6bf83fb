"""After a restart, or with both friends gone, no clock runs until both are back."""

import sqlite3
import time

from tests.play.serving import Visitor
from tests.scripting import eventually


def set_turn_seconds(server, seconds):
    vars(server.limits)["turn_seconds"] = seconds


def test_no_clock_runs_after_a_restart_until_both_are_back(server):
    red, black = server.friends("chess")
    red.move("e2e4")
    server.stop()
    with sqlite3.connect("play.sqlite") as database:
        database.execute("UPDATE rooms SET seconds_left = 0.05")
    database.close()
    server.start()
    time.sleep(0.2)
    watcher = Visitor(server, red.room, server.newcomer())
    red.again()
    time.sleep(0.2)
    state = red.again().state
    assert [state[key] for key in ("waiting", "ply", "seconds", "paused_seconds")] == [True, 1, None, 0.05]
    assert not state["standing_in"] and not state["may_cancel"]
    black.again()
    assert watcher.until(lambda state: state["ply"] == 2)["stood_in"] == [1]


def test_a_pause_keeps_the_time_through_more_restarts(server):
    red, black = server.friends("flipxiangqi")
    before = red.move("flip")
    server.restart()
    left = red.again().state["paused_seconds"]
    assert 0 < left < before["seconds"] < 3600
    server.restart()
    assert red.again().state["paused_seconds"] == left
    assert 0 < black.again().state["seconds"] <= left


def test_a_turn_that_the_computer_was_finishing_waits_too(serve, tmp_path):
    server = serve(engine=str(tmp_path / "missing"), turn_seconds=0.05)
    red, black = server.friends("chess")
    red.until(lambda state: state["trouble"])
    server.engine = None
    set_turn_seconds(server, 3600)
    server.restart()
    red = red.again()
    red.send(type="retry")
    red.until(lambda state: not state["trouble"])
    assert server.rooms.live(red.room).room.computer is None
    assert black.again().await_turn()["stood_in"] == [0]


def test_a_failed_write_does_not_start_the_clock(server, monkeypatch):
    def disk_full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    red, _ = server.friends("chess")
    red.move()
    server.restart()
    monkeypatch.setattr(server.database, "save", disk_full)
    assert "could not store" in red.again().refused(type="resign")
    assert [red.again().state[key] for key in ("waiting", "seconds")] == [True, None]


def test_a_game_that_both_have_left_is_not_played_out(server):
    red, black = server.friends("chess")
    black.socket.close()
    red.until(lambda state: not all(player["present"] for player in state["players"]))
    set_turn_seconds(server, 1)
    red.send(type="move", move="e2e4", ply=0)
    red.socket.close()
    assert eventually(lambda: server.rooms.live(red.room).room.waiting)
    state = black.again().state
    assert (state["ply"], state["paused_seconds"]) == (1, 1)
    assert [player["time_outs"] for player in state["players"]] == [0, 0]
