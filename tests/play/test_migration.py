"""A database of format 1, from the last release that wrote it."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from harness.errors import InputError
from harness.play import schema
from harness.play.database import Database
from tests.cli import run_json
from tests.play.serving import Visitor

DUMP = Path(__file__).with_name("released-49c4b11.sql")
ANN, BOB = "ann".ljust(22, "0"), "bob".ljust(22, "0")


def execute(script):
    with closing(sqlite3.connect("play.sqlite")) as database:
        database.executescript(script)
        return [*database.execute("PRAGMA user_version"), *database.iterdump()]


def seated(server, room, player):
    return Visitor(server, room.ljust(22, "0"), player)


@pytest.mark.parametrize("changed", ["strftime('%s', 'now') + rowid", "rowid"], ids=["recent", "expired"])
def test_finished_games_are_listed_and_unfinished_ones_resume(serve, changed):
    execute(f"{DUMP.read_text()} UPDATE rooms SET changed = {changed}")
    server = serve()
    server.restart()
    games = server.finished(ANN)
    assert [(game["opponent"], game["result"]) for game in games] == [
        ("easy", "loss"),
        ("friend", "win"),
        ("friend", "loss"),
    ]
    replayed = [run_json("replay", server.download(ANN, game))["games"][0] for game in games]
    assert [game["plies"] for game in replayed] == [2, 1, 4]
    assert server.post("player", player=BOB)["record"] == {"wins": 2, "losses": 1, "draws": 0}

    ann = seated(server, "playing", ANN)
    assert (ann.state["waiting"], ann.state["paused_seconds"]) == (True, pytest.approx(3597, abs=0.1))
    assert seated(server, "playing", BOB).state["seconds"] < 3597
    assert ann.move("g1f3")["turns"] == ["e4", "c5", "Nf3"]
    ann = seated(server, "engine", ANN)
    ann.move()
    assert ann.await_turn()["ply"] == 4


def test_a_file_of_format_2_opens_whole(serve):
    execute(DUMP.read_text())
    with closing(sqlite3.connect("play.sqlite")) as database:
        schema._migrate_to_format_2(database)
    version, *rows = execute(
        "UPDATE games SET game = json_remove(game, '$.draw_agreed', '$.seats[0].name', '$.seats[1].name')"
    )
    Database(Path("play.sqlite")).close()
    assert (version, execute("")) == ((2,), [(3,), *rows])
    server = serve()
    assert '[White "' in Path(server.download(ANN, server.finished(ANN)[1])).read_text()


def test_a_migration_that_fails_changes_nothing(monkeypatch):
    before, keep, kept = execute(DUMP.read_text()), schema.keep_game, []

    def keep_only_one(database, *arguments):
        if kept:
            database.execute("PRAGMA query_only = ON")
        kept.append(keep(database, *arguments))

    monkeypatch.setattr(schema, "keep_game", keep_only_one)
    with pytest.raises(InputError, match="readonly"):
        Database(Path("play.sqlite"))
    assert execute("") == before


def test_a_damaged_room_does_not_stop_the_migration():
    execute(f"{DUMP.read_text()} UPDATE rooms SET room = '{{' WHERE id LIKE 'back%'")
    with closing(Database(Path("play.sqlite"))) as database:
        assert (len(database.finished(ANN)["games"]), database.room_count()) == (2, 6)


@pytest.mark.parametrize(
    "damaged", ["'{'", "json_set(room, '$.seats', json('[]'))", "replace(room, 'c7c5', 'c7c4')"]
)
def test_a_damaged_room_is_refused_and_the_lobby_still_opens(serve, damaged):
    execute(
        f"{DUMP.read_text()} UPDATE rooms SET changed = 1e12; UPDATE rooms SET room = {damaged} WHERE busy"
    )
    server = serve()
    assert "damaged" in server.post(f"rooms/{'playing':0<22}/seat", 410, player=ANN)["error"]
    assert "engine:1" in [room["opponent"] for room in server.post("player", player=ANN)["unfinished"]]
    if "c7c4" in damaged:  # Only the referee can tell, so the lobby lists it until it is closed.
        server.post(f"rooms/{'playing':0<22}/close", player=ANN)
    assert "playing" not in str(server.post("player", player=ANN)["unfinished"])
