"""Rooms, results and finished games in SQLite. docs/play.md describes the format."""

import logging
import math
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from harness.errors import InputError
from harness.play import schema
from harness.play.limits import Refusal
from harness.play.room import Room
from harness.play.room_fields import FRIEND, StoredRoom
from harness.play.scoring import WIN_SCORES, unlocked
from harness.rules import DRAW, Side, Value

log = logging.getLogger(__name__)

BEST_RESULTS = 10
#: The finished games that are listed at a time.
PAGE = 10


class GameSummary(msgspec.Struct):
    """One player's row for a game that is over. It outlives the room."""

    id: int
    #: Unix time.
    ended: float
    variant: str
    opponent: str
    side: Side
    #: "win", "loss" or "draw", or None if the room was closed before the game had a result.
    result: str | None
    #: The player went back a turn after this loss, so it does not count.
    taken_back: bool

    @property
    def value(self) -> Value:
        values: dict[str | None, Value] = {"win": self.side, "loss": self.side.other, "draw": DRAW}
        return values.get(self.result)


@contextmanager
def storing() -> Iterator[None]:
    """The log gets the cause of a failure, and the player a refusal."""
    try:
        yield
    except sqlite3.Error as error:
        log.error("Cannot store a game: %s", error)
        raise Refusal("The server could not store that. Try again.", 503) from None


class Database:
    """One server has the file to itself, and uses it from one thread at a time."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # It holds the tokens.
        try:
            self._db = sqlite3.connect(path, timeout=0, check_same_thread=False)
            with ExitStack() as on_failure:
                on_failure.callback(self._db.close)
                self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
                schema.prepare(self._db, path)
                self._db.executescript("PRAGMA journal_mode = WAL; BEGIN EXCLUSIVE; COMMIT;")
                on_failure.pop_all()
        except sqlite3.Error as error:
            why = "another server is using it" if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else error
            raise InputError(f"cannot use {path}: {why}. Name another file with --database.") from None
        self._db.row_factory = sqlite3.Row

    def close(self) -> None:
        self._db.close()

    def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self._db.execute(query, values)]

    def save(self, room: Room, seconds_left: float | None) -> None:
        """The room, its results and its finished game, in one transaction."""
        stored, now, settled = room.stored(), time.time(), room.settled
        key, under_way = room.game_key, not settled and room.was_played
        busy = room.opponent != FRIEND and room.computer is not None
        results = [
            (key, seat.player, room.opponent, str(room.game.variant), result, room.score, room.turns)
            for seat in room.seats
            if settled and (result := room.result(seat))
        ]
        # Only the end of a game is worth waiting for the disk, so that it survives a power cut.
        self._db.execute("PRAGMA synchronous = FULL" if settled else "PRAGMA synchronous = NORMAL")
        with self._db:
            self._db.execute(
                "REPLACE INTO rooms (id, changed, busy, seconds_left, room, under_way) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (room.id, now, busy, seconds_left, msgspec.json.encode(stored).decode(), under_way),
            )
            self._db.execute("DELETE FROM results WHERE room = ?", (key,))
            self._db.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)", results)
            if settled:
                schema.keep_game(self._db, stored, now)
            elif room.took_back:  # The game goes on, and will be kept again when it ends anew.
                self._db.execute("UPDATE games SET taken_back = 1 WHERE room = ? AND NOT taken_back", (key,))

    def load(self, room_id: str) -> tuple[Room, float | None]:
        """A room, and what was left on its clock."""
        row = self._db.execute("SELECT room, seconds_left FROM rooms WHERE id = ?", (room_id,)).fetchone()
        if row is None:
            raise Refusal(
                "There is no such room. If it has expired, its players' lobbies list its games.", 404
            )
        stored = schema.read_room(row["room"])
        kept = self.kept_game(stored, stored.seats[0].player)
        return schema.refereed(stored, kept.value if kept else None), row["seconds_left"]

    def kept_game(self, room: Room | StoredRoom, player: str) -> GameSummary | None:
        """The room's present game, if it is over."""
        found = self._games("room = ? AND player = ? AND NOT taken_back", room.game_key, player)
        return found[0] if found else None

    def busy_rooms(self) -> list[str]:
        """Those where the computer has work to do."""
        return self._column("SELECT id FROM rooms WHERE busy")

    def _games(self, condition: str, *values: object) -> list[GameSummary]:
        """The latest first, and one more than fits on a page."""
        columns = ", ".join(GameSummary.__struct_fields__)
        query = f"SELECT {columns} FROM games WHERE {condition} ORDER BY id DESC LIMIT {PAGE + 1}"
        rows = self._db.execute(query, values)
        return [msgspec.convert(dict(row), GameSummary, strict=False) for row in rows]

    def _rooms(self, condition: str, *values: object) -> Iterator[StoredRoom]:
        """The latest first. A damaged one is left out."""
        for text in self._column(f"SELECT room FROM rooms WHERE {condition} ORDER BY changed DESC", *values):
            with suppress(Refusal):
                yield schema.read_room(text)

    def finished(self, player: str, before: int | None = None) -> dict[str, Any]:
        """The player's latest games, or the latest before the one with that id."""
        games = self._games("player = ? AND id < ?", player, before or math.inf)
        rows = [
            asdict(game) | {"side_name": schema.side_name(self._text(game), game.side)}
            for game in games[:PAGE]
        ]
        return {"games": rows, "more": len(games) > PAGE}

    def _text(self, game: GameSummary) -> str:
        return str(self._column("SELECT game FROM games WHERE id = ?", game.id)[0])

    def finished_game(self, player: str, game_id: int) -> tuple[GameSummary, StoredRoom]:
        """Another player's game gets the same answer as one that is not there."""
        if not (found := self._games("id = ? AND player = ?", game_id, player)):
            raise Refusal("You have no such game. A game opens only in the browser that played it.", 404)
        return found[0], schema.read_room(self._text(found[0]))

    def unfinished(self, player: str) -> list[dict[str, Any]]:
        """The player's rooms whose game has no result."""
        done = set(self._column("SELECT room FROM results WHERE player = ?", player))
        return [
            {
                "room": room.id,
                "variant": room.game.variant.name,
                "opponent": room.opponent,
                "started": room.started,
                "halted": bool(room.trouble),
                "ply": len(room.game.moves),
            }
            for room in self._rooms("instr(room, ?)", player)
            if room.game_key not in done and any(seat.player == player for seat in room.seats)
        ]

    def room_count(self) -> int:
        return int(self._column("SELECT count(*) FROM rooms")[0])

    def idle_rooms(self, seconds: float, *, under_way: bool) -> list[str]:
        """Those unchanged for so long, oldest first. Any with a game `under_way` come last, or not at all."""
        query = "SELECT id FROM rooms WHERE changed <= ? AND under_way <= ? ORDER BY under_way, changed"
        return self._column(query, time.time() - seconds, under_way)

    def delete(self, room_id: str) -> None:
        """Its results and games stay, and a game that is under way is kept with no result."""
        with self._db:
            for room in self._rooms("id = ? AND under_way", room_id):
                schema.keep_game(self._db, room, time.time())
            self._db.execute("DELETE FROM rooms WHERE id = ?", (room_id,))

    def record(self, player: str) -> dict[str, int]:
        """Wins, losses and draws against friends."""
        query = "SELECT result, count(*) FROM results WHERE player = ? AND opponent = ? GROUP BY result"
        counts = dict(self._db.execute(query, (player, FRIEND)))
        return {"wins": counts.get("win", 0), "losses": counts.get("loss", 0), "draws": counts.get("draw", 0)}

    def progress(self, player: str) -> dict[str, Any]:
        """The levels open to the player, and their best wins: by level first, and then by score."""
        query = "SELECT opponent AS level, score, turns, rules FROM results WHERE player = ? AND score > 0"
        wins = [dict(row) for row in self._db.execute(query, (player,))]
        wins.sort(key=lambda win: (-WIN_SCORES[win["level"]], -win["score"]))
        return {"levels": unlocked({win["level"] for win in wins}), "best": wins[:BEST_RESULTS]}
