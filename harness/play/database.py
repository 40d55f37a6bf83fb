"""Rooms, results and finished games in SQLite. docs/play.md describes the format."""

import json
import logging
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.play import history, schema
from harness.play.history import GameSummary
from harness.play.limits import Refusal
from harness.play.room import FRIEND, Room
from harness.play.scoring import WIN_SCORES, unlocked

log = logging.getLogger(__name__)

BEST_RESULTS = 10


def not_stored(error: sqlite3.Error) -> Refusal:
    """The log gets the cause, and the player this."""
    log.error("Cannot store a game: %s", error)
    return Refusal("The server could not store that. Try again.", 503)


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
        schema.prepare(self._db, path)
        self._db.executescript("PRAGMA journal_mode = WAL; BEGIN EXCLUSIVE; COMMIT;")

    def close(self) -> None:
        self._db.close()

    def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self._db.execute(query, values)]

    def save(self, room: Room, seconds_left: float | None) -> None:
        """The room, its results and its finished game, in one transaction."""
        stored, now, settled = room.to_json(), time.time(), room.settled
        key, under_way = history.game_key(stored), not settled and history.was_played(stored)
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
                (room.id, now, busy, seconds_left, json.dumps(stored), under_way),
            )
            self._db.execute("DELETE FROM results WHERE room = ?", (key,))
            self._db.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)", results)
            if settled:
                history.keep(self._db, stored, now)
            elif room.took_back:
                history.mark_taken_back(self._db, key)

    def load(self, room_id: str) -> tuple[Room, float | None]:
        """A room, and what was left on its clock."""
        row = self._db.execute("SELECT room, seconds_left FROM rooms WHERE id = ?", (room_id,)).fetchone()
        if row is None:
            raise Refusal(
                "There is no such room. If it has expired, its players' lobbies list its games.", 404
            )
        return history.read_room(row[0], history.result_of(self._db, row[0])), row[1]

    def busy_rooms(self) -> list[str]:
        """Those where the computer has work to do."""
        return self._column("SELECT id FROM rooms WHERE busy")

    def finished(self, player: str, before: int | None = None) -> tuple[list[GameSummary], bool]:
        return history.page(self._db, player, before)

    def finished_game(self, player: str, game_id: int) -> tuple[GameSummary, str]:
        return history.find(self._db, player, game_id)

    def unfinished(self, player: str) -> list[dict[str, Any]]:
        """The player's rooms whose game has no result, the latest first."""
        done, found = set(self._column("SELECT room FROM results WHERE player = ?", player)), []
        for text in self._column("SELECT room FROM rooms WHERE instr(room, ?) ORDER BY changed DESC", player):
            with suppress(*history.DAMAGED):  # A damaged room cannot be resumed.
                room = json.loads(text)
                players, game = [seat["player"] for seat in room["seats"]], room["game"]
                if player in players and history.game_key(room) not in done:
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

    def idle_rooms(self, seconds: float, *, under_way: bool) -> list[str]:
        """Those unchanged for so long, with or without a game under way, the longest first."""
        query = "SELECT id FROM rooms WHERE changed <= ? AND under_way = ? ORDER BY changed"
        return self._column(query, time.time() - seconds, under_way)

    def delete(self, room_id: str) -> None:
        """Its results and games stay, and a game that is under way is kept with no result."""
        with self._db:
            for text in self._column("SELECT room FROM rooms WHERE id = ? AND under_way", room_id):
                with suppress(*history.DAMAGED):
                    history.keep(self._db, json.loads(text), time.time())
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
