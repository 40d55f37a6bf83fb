"""Rooms and results in SQLite. docs/play.md describes the format."""

import json
import logging
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.errors import HarnessError, InputError
from harness.play.limits import Refusal
from harness.play.room import FRIEND, Room
from harness.play.scoring import WIN_SCORES, unlocked

log = logging.getLogger(__name__)

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"FHpl")
BEST_RESULTS = 10

_SCHEMA = f"""
BEGIN;
CREATE TABLE rooms (
    id TEXT PRIMARY KEY, changed REAL NOT NULL, busy INTEGER NOT NULL, seconds_left REAL, room TEXT NOT NULL
);
CREATE TABLE results (
    room TEXT NOT NULL, player TEXT NOT NULL, opponent TEXT NOT NULL, rules TEXT NOT NULL,
    result TEXT NOT NULL, score INTEGER, turns INTEGER NOT NULL, PRIMARY KEY (room, player)
);
CREATE INDEX results_by_player ON results (player);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def not_stored(error: sqlite3.Error) -> Refusal:
    """The log gets the cause, and the player this."""
    log.error("Cannot store a game: %s", error)
    return Refusal("The server could not store that. Try again.", 503)


def _game_id(room_id: str, rematches: int) -> str:
    return f"{room_id}/{rematches}" if rematches else room_id


class Database:
    """One server has the file to itself, and uses it from one thread at a time."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # It holds the tokens.
        try:
            self._db = sqlite3.connect(path, timeout=0, check_same_thread=False)
            try:
                self._prepare(path)
            except BaseException:
                self._db.close()
                raise
        except sqlite3.Error as error:
            why = "another server is using it" if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else error
            raise InputError(f"cannot use {path}: {why}. Name another file with --database.") from None

    def _prepare(self, path: Path) -> None:
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        if not self._column("SELECT name FROM sqlite_master"):
            self._db.executescript(_SCHEMA)
        if self._column("PRAGMA application_id") != [APPLICATION_ID]:
            raise InputError(f"{path} is another program's database. Name another file with --database.")
        if (found := self._column("PRAGMA user_version")[0]) > FORMAT:
            raise InputError(
                f"{path} has format {found}, and this release reads up to {FORMAT}. "
                "Upgrade fairy-harness, or name another file with --database."
            )
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; COMMIT;"
        )

    def close(self) -> None:
        self._db.close()

    def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self._db.execute(query, values)]

    def save(self, room: Room, seconds_left: float | None) -> None:
        """The room and its results, in one transaction. A game that is taken back has no result."""
        busy = seconds_left is not None or room.computer is not None
        game = _game_id(room.id, room.rematches)
        results = [
            (game, seat.player, room.opponent, str(room.game.variant), result, room.score, room.turns)
            for seat in room.seats
            if room.settled and (result := room.result(seat))
        ]
        with self._db:
            self._db.execute(
                "REPLACE INTO rooms VALUES (?, ?, ?, ?, ?)",
                (room.id, time.time(), busy, seconds_left, json.dumps(room.to_json())),
            )
            self._db.execute("DELETE FROM results WHERE room = ?", (game,))
            self._db.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)", results)

    def load(self, room_id: str) -> tuple[Room, float | None]:
        """A room, and what was left on its clock."""
        row = self._db.execute("SELECT room, seconds_left FROM rooms WHERE id = ?", (room_id,)).fetchone()
        if row is None:
            raise Refusal("There is no such room. It may have expired.", 404)
        try:
            return Room.from_json(json.loads(row[0])), row[1]
        except (HarnessError, LookupError, TypeError, ValueError):
            raise Refusal("The stored game is damaged, and cannot be resumed.", 410) from None

    def busy_rooms(self) -> list[str]:
        """Those with a clock running, or a turn for the computer."""
        return self._column("SELECT id FROM rooms WHERE busy")

    def unfinished(self, player: str) -> list[dict[str, Any]]:
        """The player's rooms whose game has no result, the latest first."""
        done, found = set(self._column("SELECT room FROM results WHERE player = ?", player)), []
        for text in self._column("SELECT room FROM rooms WHERE instr(room, ?) ORDER BY changed DESC", player):
            with suppress(LookupError, TypeError, ValueError):  # A damaged room cannot be resumed.
                room = json.loads(text)
                players, game = [seat["player"] for seat in room["seats"]], room["game"]
                if player in players and _game_id(room["id"], room.get("rematches", 0)) not in done:
                    about = {
                        "room": room["id"],
                        "variant": game["variant"]["name"],
                        "opponent": room["opponent"],
                    }
                    found.append(
                        about | {"started": room["seats"][0]["side"] is not None, "ply": len(game["moves"])}
                    )
        return found

    def room_count(self) -> int:
        return int(self._column("SELECT count(*) FROM rooms")[0])

    def idle_rooms(self, seconds: float) -> list[str]:
        """Those unchanged for so long, the longest first."""
        return self._column("SELECT id FROM rooms WHERE changed <= ? ORDER BY changed", time.time() - seconds)

    def delete(self, room_id: str) -> None:
        """Its results stay."""
        with self._db:
            self._db.execute("DELETE FROM rooms WHERE id = ?", (room_id,))

    def record(self, player: str) -> dict[str, int]:
        """Wins, losses and draws against friends."""
        query = "SELECT result, count(*) FROM results WHERE player = ? AND opponent = ? GROUP BY result"
        counts = dict(self._db.execute(query, (player, FRIEND)))
        return {"wins": counts.get("win", 0), "losses": counts.get("loss", 0), "draws": counts.get("draw", 0)}

    def progress(self, player: str) -> dict[str, Any]:
        """The levels open to the player, and their best wins: by level first, and then by score."""
        query = "SELECT opponent, score, turns, rules FROM results WHERE player = ? AND score IS NOT NULL"
        wins = sorted(self._db.execute(query, (player,)), key=lambda win: (-WIN_SCORES[win[0]], -win[1]))
        keys = ("level", "score", "turns", "rules")
        return {
            "levels": unlocked({win[0] for win in wins}),
            "best": [dict(zip(keys, win, strict=True)) for win in wins[:BEST_RESULTS]],
        }
