"""No finished game is lost, and only its players see it."""

import sqlite3

import pytest

from harness.play import database, schema
from tests.cli import run_json
from tests.play.serving import LAST_CAPTURE, Visitor


def results(server, player):
    return [game["result"] for game in server.finished(player)]


def rematch(*visitors):
    played = visitors[0].state["rematches"]
    for visitor in visitors:
        visitor.send(type="rematch")
    for visitor in visitors:
        visitor.until(lambda state: state["rematches"] > played and not state["waiting"])


def test_a_rematch_keeps_the_game_before_it(server):
    red, black = server.friends("chess")
    red.move("e2e4")
    black.resign()
    rematch(red, black)
    black.move("d2d4")
    red.move("d7d5")
    red.resign()
    rematch(red, black)
    server.restart()
    assert results(server, black.player) == ["win", "loss"]
    games = server.finished(red.player)
    assert [(game["side"], game["result"]) for game in games] == [("black", "loss"), ("red", "win")]
    views = [server.post("games/view", player=red.player, game=game["id"]) for game in games]
    assert [view["turns"] for view in views] == [["d4", "d5"], ["e4"]]
    assert [position["grid"].index("P") for position in views[1]["positions"]] == [48, 36]
    replayed = run_json("replay", server.download(red.player, games[1]))["games"][0]
    assert (replayed["plies"], replayed["winner"], replayed["reason"]) == (1, "red", "resignation")


def test_cancelling_a_rematch_keeps_the_game_before_it(server):
    red, black = server.friends("antixiangqi", fen=LAST_CAPTURE)
    red.move()
    rematch(red, black)
    server.restart()
    red.close_room()
    assert (results(server, red.player), results(server, black.player)) == (["loss"], ["win"])


def test_a_loss_that_is_taken_back_is_kept_beside_the_game_that_goes_on(server):
    me = server.open("flipxiangqi", "easy")
    me.move("flip")
    me.move()
    me.await_turn()
    lost = me.resign()
    me.send(type="take-back")
    me.until(lambda state: not state["ending"])
    me.resign()
    games = server.finished(me.player)
    assert [(game["result"], game["taken_back"]) for game in games] == [("loss", False), ("loss", True)]
    view = server.post("games/view", player=me.player, game=games[1]["id"])
    assert (view["turns"], len(view["positions"])) == (lost["turns"], len(lost["turns"]) + 1)
    assert view["positions"][-1]["grid"] == lost["grid"]
    assert run_json("replay", server.download(me.player, games[1]))["games"][0]["plies"] == lost["ply"]


@pytest.mark.parametrize(
    "limits", [{"rooms": 1, "idle_seconds": 0}, {"room_seconds": 0}], ids=["idle", "old"]
)
def test_a_game_outlives_its_room(serve, limits):
    server = serve(**limits)
    red, _ = server.friends("antixiangqi", fen=LAST_CAPTURE)
    red.move()
    server.open("chess", "friend")
    server.post(f"rooms/{red.room}/seat", 404, player=red.player)
    (game,) = server.finished(red.player)
    assert run_json("replay", server.download(red.player, game))["games"][0]["reason"] == "extinction"


def test_a_game_under_way_never_grows_too_old(serve):
    server = serve(room_seconds=0)
    red, black = server.friends("chess")
    red.move("e2e4")
    server.restart()
    assert black.again().move("e7e5")["turns"] == ["e4", "e5"]


def test_a_game_under_way_is_the_last_to_give_way_and_its_moves_are_kept(serve):
    server = serve(rooms=2, idle_seconds=0)
    red, _ = server.friends("chess")
    red.move("e2e4")
    server.friends("chess")[0].resign()
    server.friends("chess")[0].move()
    assert (red.again().state["ply"], server.finished(red.player)) == (1, [])
    server.open("chess", "friend")
    (game,) = server.finished(red.player)
    replayed = run_json("replay", server.download(red.player, game))["games"][0]
    assert (game["result"], replayed["plies"], replayed["reason"]) == (None, 1, "unfinished")


def test_an_ending_that_the_engine_never_confirmed_is_kept_with_no_result(serve, tmp_path):
    server = serve(engine=str(tmp_path / "missing"), rooms=1, idle_seconds=0)
    me = server.open("antixiangqi", "engine", side="red", nodes=1, fen=LAST_CAPTURE)
    me.move()
    me.until(lambda state: state["ending"] and state["trouble"])
    server.open("chess", "friend")
    (game,) = server.finished(me.player)
    view = server.post("games/view", player=me.player, game=game["id"])
    assert (view["result"], view["ending_words"], len(view["turns"])) == (None, None, 1)
    assert run_json("replay", server.download(me.player, game))["games"][0]["plies"] == 1


def test_a_game_ends_only_if_it_is_kept(server, monkeypatch):
    def disk_full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    red, _ = server.friends("chess")
    with monkeypatch.context() as patch:
        patch.setattr(schema, "keep_game", disk_full)
        assert "could not store" in red.refused(type="resign")
    server.restart()
    assert server.post("player", player=red.player)["record"]["losses"] == 0
    red.again().resign()
    assert results(server, red.player) == ["loss"]


def test_nobody_sees_anothers_game(server):
    red, black = server.friends("chess")
    watcher = Visitor(server, red.room, server.newcomer())
    red.resign()
    (game,) = server.finished(red.player)
    assert server.finished(watcher.player) == []
    for path in ("games/view", "games/file"):
        missing = server.post(path, 404, player=watcher.player, game=game["id"] + 100)
        assert server.post(path, 404, player=watcher.player, game=game["id"]) == missing
        server.post(path, 400, player=red.player, game=2**64)
        server.post(path, 400, game=game["id"])
        answer = str(server.post(path, player=red.player, game=game["id"]))
        assert not any(token in answer for token in (black.player, black.seat))


def test_older_games_come_a_page_at_a_time(server, monkeypatch):
    monkeypatch.setattr(database, "PAGE", 2)
    player, names = server.newcomer(), ["chess", "atomic", "gardner", "losers"]
    for name in names:
        host = server.open(name, "friend", player)
        Visitor(server, host.room, server.newcomer()).resign()
    first = server.post("player", player=player)["finished"]
    second = server.post("games", player=player, before=first["games"][-1]["id"])
    assert [game["variant"] for game in first["games"] + second["games"]] == names[::-1]
    assert (first["more"], second["more"]) == (True, False)
