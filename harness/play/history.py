"""The games that are over, which outlive their rooms. Each player of a game has a row of their own.

A room is taken here as its stored JSON, so that keeping a game never depends on refereeing it again.
Whoever calls a function that writes owns the transaction.
"""

import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from harness.errors import HarnessError
from harness.play.limits import Refusal
from harness.play.room import Room
from harness.rules.protocol import DRAW, Side, Value

#: The games that are listed at a time.
PAGE = 10
#: What reading a damaged room may raise.
DAMAGED = (HarnessError, LookupError, TypeError, ValueError)

_SUMMARY = "id, ended, variant, opponent, side, result, taken_back"


@dataclass(frozen=True)
class GameSummary:
    id: int
    #: Unix time.
    ended: float
    variant: str
    opponent: str
    side: str
    #: "win", "loss" or "draw", or None if the room was closed before the game had a result.
    result: str | None
    #: The player went back a turn after this loss, so it does not count.
    taken_back: bool

    @property
    def value(self) -> Value:
        return _value(self.side, self.result)


def _value(side: str, result: str | None) -> Value:
    """The game's result, from that of the player who had `side`."""
    if result in ("win", "loss"):
        return Side(side) if result == "win" else Side(side).other
    return DRAW if result else None


def game_key(room: dict[str, Any]) -> str:
    """What names the room's present game in `results` and `games`."""
    return f"{room['id']}/{room['rematches']}" if room.get("rematches") else str(room["id"])


def was_played(room: dict[str, Any]) -> bool:
    """Whether anything would be lost with the room's present game."""
    return bool(room["forfeit"] or room["took_back"] or len(room["game"]["moves"]) > room["opening"])


def keep(db: sqlite3.Connection, room: dict[str, Any], ended: float) -> None:
    """With the result that `results` has for it, if any. A game that is kept already stays as it is."""
    key, variant, text = game_key(room), room["game"]["variant"]["name"], json.dumps(room)
    db.executemany(
        "INSERT OR IGNORE INTO games (room, player, ended, variant, opponent, side, game, result) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, (SELECT result FROM results WHERE room = ? AND player = ?))",
        [
            (key, seat["player"], ended, variant, room["opponent"], seat["side"], text, key, seat["player"])
            for seat in room["seats"]
        ],
    )


def mark_taken_back(db: sqlite3.Connection, key: str) -> None:
    """The game goes on, and will be kept again when it ends anew."""
    db.execute("UPDATE games SET taken_back = 1 WHERE room = ? AND NOT taken_back", (key,))


def page(db: sqlite3.Connection, player: str, before: int | None) -> tuple[list[GameSummary], bool]:
    """The player's latest games, or the latest before the one with that id; and whether there are more."""
    rows = db.execute(
        f"SELECT {_SUMMARY} FROM games WHERE player = :player AND (:before IS NULL OR id < :before) "
        "ORDER BY id DESC LIMIT :most",
        {"player": player, "before": before, "most": PAGE + 1},
    ).fetchall()
    return [_summary(row) for row in rows[:PAGE]], len(rows) > PAGE


def find(db: sqlite3.Connection, player: str, game_id: int) -> tuple[GameSummary, str]:
    """A game, and its room's JSON. Another player's game gets the same answer as one that is not there."""
    query = f"SELECT {_SUMMARY}, game FROM games WHERE id = ? AND player = ?"
    if not (row := db.execute(query, (game_id, player)).fetchone()):
        raise Refusal("You have no such game. A game opens only in the browser that played it.", 404)
    return _summary(row[:-1]), row[-1]


def _summary(row: tuple[Any, ...]) -> GameSummary:
    game_id, ended, variant, opponent, side, result, taken_back = row
    return GameSummary(game_id, ended, variant, opponent, side, result, bool(taken_back))


def result_of(db: sqlite3.Connection, text: str) -> Value:
    """That of a room's present game, if it has one. Whoever reads a damaged room reports it."""
    with suppress(*DAMAGED):
        query = "SELECT side, result FROM games WHERE room = ? AND NOT taken_back"
        if row := db.execute(query, (game_key(json.loads(text)),)).fetchone():
            return _value(*row)
    return None


def read_room(text: str, result: Value) -> Room:
    try:
        return Room.from_json(json.loads(text), result)
    except DAMAGED:
        raise Refusal("The stored game is damaged, and cannot be opened.", 410) from None
