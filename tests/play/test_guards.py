"""Bad messages, strangers, limits, and the command's own errors."""

import json
import sqlite3
import sys
from contextlib import closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from harness.play.limits import Allowances, Rate, Refusal
from harness.play.server import listen
from tests.cli import refused, write
from tests.play.serving import PATIENCE, Visitor
from tests.scripting import eventually

BAD_MESSAGES = {
    "{": "JSON object",
    "[]": "Expected `object`",
    b"\xff": "JSON object",
    "[" * 1000: "Expected `object`",
    "x" * 2000: "at most 1,024 bytes",
    '{"type": "chat"}': "Invalid value 'chat'",
    '{"type": "move", "move": "b3b10"}': "missing required field `ply`",
    '{"type": "move", "move": "b3b10", "ply": false}': "got `bool` - at `$.ply`",
    '{"type": "move", "move": ["b3b10"], "ply": 0}': "got `array` - at `$.move`",
    '{"type": "move", "move": "b3b10", "ply": 1}': "position has changed",
    '{"type": "move", "move": "a1a2", "ply": 0}': "not a legal move",
    '{"type": "move", "move": "\\ud800", "ply": 0}': "JSON object",
    '{"type": "take-back"}': "after losing to a bot",
    '{"type": "retry"}': "nothing to try",
}


def test_a_bad_message_gets_an_error_and_changes_nothing(server):
    red, black = server.friends("antixiangqi")
    before = red.state | {"seconds": None}
    for message, error in BAD_MESSAGES.items():
        red.socket.send(message)
        assert error in red.next("error")["error"]
    assert "not your turn" in black.refused(type="move", move="b3b10", ply=0)
    assert red.again().state | {"seconds": None} == before
    assert red.move("b3b10")["turns"] == ["Cxb10"]


def test_a_third_visitor_only_watches(server):
    red, _ = server.friends("antixiangqi")
    third = Visitor(server, red.room, server.newcomer())
    assert (third.seat, third.state["legal"]) == (None, [])
    for kind in ("move", "resign", "emote"):
        assert "watching" in third.refused(type=kind, move="b3b10", ply=0, emote="wow")
    red.move()
    assert third.next("state")["ply"] == 1


def test_a_socket_needs_a_room_and_one_of_its_seats(server):
    mine, other = (server.open("antixiangqi", "friend") for _ in range(2))
    assert "friend arrives" in mine.refused(type="move", move="b3b10", ply=0)
    assert len({mine.room, mine.seat, mine.player, other.room, other.seat, other.player}) == 6
    for room, seat, error in [
        (mine.room, other.seat, "not a seat"),
        (mine.room, "é", "not a seat"),
        ("x", None, "no such"),
    ]:
        socket = server.socket(room)
        socket.send(json.dumps({"type": "hello", "seat": seat}))
        assert error in socket.recv(PATIENCE)
        with pytest.raises(ConnectionClosed, match="4000"):
            socket.recv(PATIENCE)


def test_other_origins_and_host_names_are_refused(server):
    room = server.open("antixiangqi", "friend").room
    for headers in (
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Host": f"other.test:{server.port}"},
    ):
        assert server.http.post("/api/player", content="{}", headers=headers).status_code == 403
    for origin in ("http://other.test", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"):
            server.socket(room, origin=origin)
    page = server.http.get("/", headers={"Host": f"localhost:{server.port}"})
    assert page.status_code == 200
    assert "default-src 'none'" in page.headers["content-security-policy"]


def test_a_bad_wish_opens_no_room(server):
    usual = {
        "player": server.newcomer(),
        "variant": "antixiangqi",
        "opponent": "engine",
        "side": "red",
        "nodes": 1,
    }
    for change, error in [
        ({"nodes": 1_000_001}, "from 1 to 1,000,000"),
        ({"side": "green"}, "Red or Black"),
        ({"variant": "chesss"}, "no variant"),
        ({"opponent": "engine:1:/bin/sh"}, "must be one of"),
        ({"opponent": "easy"}, "must be one of"),
        ({"fen": "9/9 w"}, "9/9"),
        ({"fen": "4k4/9/9/9/9/9/9/9/9/9 w - - 0 1"}, "already over"),
        ({"endpoint": -1}, "no endpoint"),
        ({"flip_rule": "step"}, "flip rule"),
        ({"variant": "flipxiangqi", "opponent": "easy", "fen": "8/8/8/Kk6 w -"}, "empty field"),
        ({"player": "me"}, "token"),
    ]:
        assert error in server.post("rooms", 400, **usual | change)["error"]
    server.post("rooms", 413, **usual, fen="9" * 2000)
    assert server.database.room_count() == 0


def test_rates_are_limited(serve):
    server = serve(messages=Rate(0, 1), new_rooms=Rate(0, 1))
    red, _ = server.friends("antixiangqi")
    red.send(type="emote", emote="wow")
    assert "too much" in red.refused(type="move", move="b3b10", ply=0)
    server.post("rooms", 429, player=red.player, variant="antixiangqi", opponent="friend")


def test_an_allowance_grows_back():
    allowance = Allowances(Rate(1, 1), iter([0, 0.5, 1]).__next__)
    allowance.spend()
    with pytest.raises(Refusal):
        allowance.spend()
    allowance.spend()


def test_a_full_server_refuses_while_its_rooms_are_in_use(serve):
    server = serve(rooms=1)
    player = server.open("antixiangqi", "friend").player
    assert (
        "in use"
        in server.post("rooms", 503, player=player, variant="antixiangqi", opponent="friend")["error"]
    )


@pytest.mark.parametrize(
    "limits", [{"rooms": 1, "idle_seconds": 0}, {"room_seconds": 0}], ids=["idle", "old"]
)
def test_a_room_expires_and_its_result_stays(serve, limits):
    server = serve(**limits)
    red, _ = server.friends("antixiangqi")
    red.resign()
    server.open("antixiangqi", "friend")
    assert "expired" in red.next("error")["error"]
    server.post(f"rooms/{red.room}/seat", 404, player=red.player)
    assert server.post("player", player=red.player)["record"]["losses"] == 1


def test_the_oldest_connection_to_a_seat_gives_way(serve):
    first = serve(connections=1).open("antixiangqi", "friend")
    first.again()
    assert "too many" in first.next("error")["error"]


def test_sockets_are_limited_and_a_closed_one_frees_its_place(serve):
    server = serve(sockets=1)
    first = server.open("antixiangqi", "friend")
    with pytest.raises(InvalidStatus, match="403"):
        server.socket(first.room)
    first.socket.close()

    def admitted():
        with suppress(InvalidStatus):
            return first.again()

    assert eventually(admitted)


def test_a_move_or_a_room_that_cannot_be_stored_is_not_made(server, monkeypatch):
    def disk_full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    red, _ = server.friends("antixiangqi")
    with monkeypatch.context() as patch:
        patch.setattr(server.database, "save", disk_full)
        assert "could not store" in red.refused(type="move", move="b3b10", ply=0)
        server.post("rooms", 503, player=red.player, variant="antixiangqi", opponent="friend")
    assert red.move("h3h10")["turns"] == ["Cxh10"]


def test_the_command_refuses_what_it_cannot_use(server, monkeypatch):
    def error(*arguments):
        return refused("play", "--port", 0, *arguments)

    assert "another server is using it" in error("--database", "play.sqlite")
    server.stop()
    with closing(sqlite3.connect("play.sqlite")) as database:
        database.execute("PRAGMA user_version = 4")
    assert "has format 4" in error("--database", "play.sqlite")
    with closing(sqlite3.connect("other.sqlite")) as database:
        database.execute("CREATE TABLE notes (text)")
    assert "another program's" in error("--database", "other.sqlite")
    assert "not a database" in error("--database", write("notes.txt", "notes" * 100))
    assert "no variant" in error("--variant", "antichesss")
    with listen("127.0.0.1", 0) as taken:
        assert "cannot listen" in error("--port", taken.getsockname()[1])
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "fairy-harness[play]" in error()
