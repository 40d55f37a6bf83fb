"""Whole games over the wire: friends, bots and the engine."""

import json
import re
import sqlite3
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from harness.game import Game
from harness.play import room as rooms
from harness.play.computer import Computer
from harness.play.messages import EMOTES
from harness.play.room import Room
from harness.play.room_fields import Seat
from harness.players.bots import Bot
from harness.rules.protocol import Side
from harness.store.sources import RuleChoice
from tests.cli import run_json, write
from tests.play.serving import LAST_CAPTURE, PATIENCE, Visitor
from tests.scripting import eventually, scripted_engine

FLIP = "flipxiangqi"


def replayed(visitor, name):
    return run_json("replay", visitor.download(name))["games"][0]


def test_friends_finish_a_game_and_keep_their_records(server):
    red, black = server.friends("antixiangqi", fen=LAST_CAPTURE)
    assert (red.state["legal"], red.state["must_capture"], black.state["legal"]) == (["e1e10"], True, [])
    assert red.move()["ending"] == {"winner": "black", "reason": "extinction"}
    assert "over" in black.refused(type="resign")
    server.restart()
    assert server.post("player", player=black.player)["record"] == {"wins": 1, "losses": 0, "draws": 0}
    assert server.post("player", player=red.player)["record"] == {"wins": 0, "losses": 1, "draws": 0}
    assert replayed(red, "game.pgn")["reason"] == "extinction"


def test_the_higher_die_gets_red_and_a_tie_is_rolled_again(monkeypatch):
    rolls = iter([2, 2, 0, 5])
    monkeypatch.setattr(rooms.secrets, "randbelow", lambda sides: next(rolls))
    room = Room(Game(FLIP), "friend", [Seat("host")])
    room.admit("guest")
    assert (room.dice, [seat.side for seat in room.seats]) == ([[3, 3], [1, 6]], [Side.BLACK, Side.RED])


def test_emotes_reach_the_friend_and_there_is_no_chat(server):
    red, black = server.friends(FLIP)
    assert len(EMOTES) == 8
    assert "The emotes are" in red.refused(type="emote", emote="<b>hello</b>")
    red.send(type="emote", emote="wow")
    assert black.next("emote") == {"type": "emote", "seat": red.state["seat"], "emote": "wow"}


def test_no_frame_holds_a_face_down_piece(serve):
    """Every piece in every frame had been flipped by then, and no other field could name one."""
    server = serve(RuleChoice(flip_rule="step", turn_limit=24))
    red, black = server.friends(FLIP)
    watcher, rng = Visitor(server, red.room, server.newcomer()), Random(0)
    state = red.state
    while not state["ending"]:
        mover = red if state["turn"] == "red" else black
        legal = mover.until(lambda seen, ply=state["ply"]: seen["ply"] == ply)["legal"]
        mover.refused(type="move", move="K", ply=state["ply"])
        state = mover.move("flip" if "flip" in legal and rng.random() < 0.8 else rng.choice(legal))
    for visitor in (red, black, watcher):
        visitor.until(lambda seen: seen["ending"])
    moves = json.loads(Path(red.download("game.json")).read_text())["moves"]
    assert run_json("replay", "game.json")["games"][0]["reason"] == state["ending"]["reason"]

    tokens = {red.room, red.seat, black.seat, red.player, black.player, watcher.player}
    words = {"state", "error", "red", "black", "friend", "easy", "flip", "step", "pass", FLIP, ""}
    words |= {"turn-limit", "general-lost", "'K' is not a legal move here."}
    numbers = {"ply", "face_down", "seat", "seconds", "dice", "last", "turn_limit", "time_outs"}
    numbers |= {"wins", "losses", "draws", "paths", "rematches", "first_number", "game"}
    words |= {state["ending_words"]}
    assert re.fullmatch(
        r"The game has reached its limit of turns\.|\w+ has lost the general\.", state["ending_words"]
    )
    assert len(server.sent) > 3 * moves.count("flip") > 3
    for frame in server.sent:
        flipped = Counter(move for move in moves[: frame.get("ply", 0)] if len(move) == 1)
        if "grid" in frame:
            assert not Counter(frame["grid"].replace(".", "") + frame["hand"]) - flipped
            assert frame["face_down"] == 32 - flipped.total()
        for key, value in leaves(frame):
            if key in ("turns", "legal", "paths") and isinstance(value, str) and value not in words:
                assert value[0] in flipped or value[1].isdigit(), value
            elif isinstance(value, str) and key not in ("grid", "hand"):
                assert value in words or (value in tokens and "type" not in frame), (key, value)
            elif type(value) in (int, float):
                assert key in numbers
                assert value <= 3600


def leaves(value, key=None):
    if isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else ((key, item) for item in value):
            yield from leaves(item, name)
    else:
        yield key, value


@pytest.fixture
def quick_wins(monkeypatch):
    """The first four draws are R, k, P, p, the player is Red, and a bot flips and places on the h-file."""
    draws = iter("RkPp" * 10)
    monkeypatch.setattr(rooms.secrets, "choice", lambda pool: next(each for each in draws if each in pool))
    rolls = iter([5, 0] * 10)
    monkeypatch.setattr(rooms.secrets, "randbelow", lambda sides: next(rolls))
    monkeypatch.setattr(Bot, "choose", lambda self, game, rng: (game.legal_moves()[-1], None))


def test_a_win_scores_and_unlocks_and_a_take_back_costs(server, quick_wins):
    player = server.newcomer()
    assert "unlock" in server.post("rooms", 403, player=player, variant=FLIP, opponent="normal")["error"]
    easy = server.open(FLIP, "easy", player)
    for move in ("flip", "R@a4", "a4h4"):
        easy.move(move)
    assert easy.state["score"] == 1000 + 20 * 57
    assert "after losing" in easy.refused(type="take-back")

    normal = server.open(FLIP, "normal", player)
    for move in ("flip", "P@a1"):
        normal.move(move)
    normal.await_turn()
    assert normal.resign()["may_take_back"]
    normal.send(type="take-back")
    assert normal.until(lambda state: not state["ending"])["face_down"] == 32
    for move in ("flip", "R@a4", "a4h4"):
        normal.move(move)
    me = server.post("player", player=player)
    assert me["levels"] == ["easy", "normal", "hard"]
    assert [(win["level"], win["score"]) for win in me["best"]] == [("normal", 2898), ("easy", 2140)]
    assert me["record"] == {"wins": 0, "losses": 0, "draws": 0}


def test_there_is_one_take_back_a_game(server, quick_wins):
    me = server.open(FLIP, "easy")
    me.move("flip")
    me.resign()
    me.send(type="take-back")
    me.until(lambda state: not state["ending"])
    me.move("flip")
    server.restart()
    me = me.again()
    assert not me.resign()["may_take_back"]
    assert "once a game" in me.refused(type="take-back")


def test_best_results_rank_by_level_before_score(server):
    rows = [("a", "normal", 4140), ("b", "easy", 2140), ("c", "normal", 2100)]
    player = server.newcomer()
    server.stop()
    with sqlite3.connect("play.sqlite") as database:
        for room, level, score in rows:
            database.execute(
                "INSERT INTO results VALUES (?, ?, ?, '', 'win', ?, 3)", (room, player, level, score)
            )
    database.close()
    server.start()
    assert [win["score"] for win in server.post("player", player=player)["best"]] == [4140, 2100, 2140]


@pytest.mark.parametrize("variant", [FLIP, "plainxiangqi"])
def test_a_stand_in_finishes_a_late_turn_and_two_in_a_row_lose(serve, variant):
    red, _ = serve(turn_seconds=0.05).friends(variant)
    state = red.until(lambda state: state["ending"])
    assert (state["ending"], len(state["turns"])) == ({"winner": "black", "reason": "time-out"}, 2)
    assert replayed(red, "game")["reason"] == "time-out"


def test_a_turn_made_in_time_wipes_out_a_time_out():
    room = Room(Game("plainxiangqi"), "friend", [Seat("a", side=Side.RED), Seat("b", side=Side.BLACK)])
    room.time_out()
    assert (room.mover, room.computer) == (None, "engine:200")
    room.push("a1a2")
    for ply, move in enumerate(["a10a9", "a2a3", "a9a8"], 1):
        room.move(room.mover, move, ply)
    room.time_out()
    assert (room.ending, room.standing_in) == (None, True)


def test_the_clock_runs_through_a_whole_turn_and_a_restart(server):
    red, black = server.friends(FLIP)
    before = red.move("flip")
    assert before["seconds"] < 3600
    server.restart()
    black.again()
    after = red.again().state
    assert before["seconds"] - PATIENCE < after["seconds"] < before["seconds"]
    assert (after["hand"], after["legal"]) == (before["hand"], before["legal"])


def test_a_users_stanza_against_the_engine_from_an_endpoint(serve):
    ini = write("mine.ini", "[mine:antixiangqi]\nnMoveRule = 10\n")
    server = serve(RuleChoice(ini=ini))
    endpoint = server.post("endpoints", variant="mine")["endpoints"][1]
    me = server.open("mine", "engine", side="black", nodes=100, endpoint=endpoint["id"])
    opening = me.await_turn()["ply"]
    me.move()
    assert me.await_turn()["ply"] == opening + 2
    assert server.http.get(f"/api/rooms/{me.room}/game").status_code == 409
    me.resign()
    ini.unlink()
    game = replayed(me, "game.pgn")
    assert (game["plies"], game["winner"], game["reason"]) == (opening + 2, "red", "resignation")


def test_one_players_searches_hold_up_nobody_and_resume_after_a_restart(serve, held_search, monkeypatch):
    server = serve(searches=2)
    player = server.newcomer()
    slow = [server.open("antixiangqi", "engine", player, side="black", nodes=77) for _ in range(2)]
    assert server.open("antixiangqi", "engine", side="black", nodes=10).await_turn()["ply"] == 1
    assert server.friends(FLIP)[0].move()["ply"] == 2
    assert slow[0].again().state["ply"] == 0
    close = Computer.close
    monkeypatch.setattr(Computer, "close", lambda computer: held_search.set() or close(computer))
    server.restart()
    assert eventually(
        lambda: [room["ply"] for room in server.post("player", player=player)["unfinished"]] == [1, 1]
    ), "the searches resume before anyone comes back"
    assert slow[1].again().await_turn()["ply"] == 1


@pytest.mark.slow
def test_an_engine_that_cheats_halts_the_game(serve, tmp_path):
    script = scripted_engine(tmp_path, "cheat", nodes=77, times=1)
    me = serve(engine=script.path).open("antixiangqi", "engine", side="black", nodes=77)
    state = me.await_turn()
    assert "disagree" in state["trouble"]
    assert (state["ply"], state["ending"]) == (0, None)
    me.send(type="retry")
    assert me.until(lambda state: state["legal"])["ply"] == 1


def test_resigning_ends_a_game_whose_stand_in_failed(serve, tmp_path):
    red, _ = serve(engine=str(tmp_path / "missing"), turn_seconds=0.05).friends("plainxiangqi")
    red.until(lambda state: state["trouble"])
    state = red.resign()
    assert (state["trouble"], state["ending"]) == ("", {"winner": "black", "reason": "resignation"})


def test_resigning_settles_nothing_that_the_engine_has_not_confirmed(serve, tmp_path):
    server = serve(engine=str(tmp_path / "missing"))
    me = server.open("plainxiangqi", "engine", side="black", nodes=1)
    me.until(lambda state: state["trouble"])
    me.send(type="resign")
    assert not me.until(lambda state: state["ending"] and state["trouble"])["settled"]
    assert server.http.get(f"/api/rooms/{me.room}/game").status_code == 409


def test_a_move_ends_the_halt_after_a_time_out_that_was_not_stored():
    room = Room(Game("plainxiangqi"), "friend", [Seat("a", side=Side.RED), Seat("b", side=Side.BLACK)])
    room.trouble = "The server could not store that."
    room.move(room.mover, "a1a2", 0)
    room.time_out()
    assert (room.trouble, room.computer) == ("", "engine:200")
