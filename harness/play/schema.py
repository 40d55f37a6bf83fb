"""The database's tables and its rooms' JSON, and all that is known of their earlier formats."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from harness.errors import HarnessError, InputError
from harness.game import Game
from harness.play.limits import Refusal
from harness.play.room import Room
from harness.play.room_fields import StoredRoom
from harness.rules import Line, Reason, Side, Value
from harness.rules.protocol import RED_AND_BLACK
from harness.store import migrate

FORMAT = 3
APPLICATION_ID = int.from_bytes(b"FHpl")

_FORMAT_1 = f"""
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
PRAGMA user_version = 1;
COMMIT;
"""

#: It leaves the transaction open, for the rows that have to be copied.
_FORMAT_2 = """
BEGIN;
ALTER TABLE rooms ADD COLUMN under_way INTEGER NOT NULL DEFAULT 0;
CREATE TABLE games (
    id INTEGER PRIMARY KEY, room TEXT NOT NULL, player TEXT NOT NULL, ended REAL NOT NULL,
    variant TEXT NOT NULL, opponent TEXT NOT NULL, side TEXT NOT NULL, result TEXT,
    taken_back INTEGER NOT NULL DEFAULT 0, game TEXT NOT NULL
);
CREATE UNIQUE INDEX games_that_stand ON games (room, player) WHERE NOT taken_back;
CREATE INDEX games_by_player ON games (player, id);
PRAGMA user_version = 2;
"""

#: A room's JSON has gained names and draws by agreement. Both have defaults, so no row changes, but an
#: earlier reader would take such a draw for a game that goes on.
_FORMAT_3 = "PRAGMA user_version = 3"


class DamagedError(Refusal):
    def __init__(self) -> None:
        super().__init__("The stored game is damaged, and cannot be opened.", 410)


def prepare(db: sqlite3.Connection, path: Path) -> None:
    """Bring an empty file, or one of an earlier format, to today's."""
    if not db.execute("SELECT name FROM sqlite_master").fetchall():
        db.executescript(_FORMAT_1)
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path} is another program's database. Name another file with --database.")
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(
            f"{path} has format {found}, and this release reads up to {FORMAT}. "
            "Upgrade fairy-harness, or name another file with --database."
        )
    if found == 1:
        _migrate_to_format_2(db)
    if found < FORMAT:
        db.execute(_FORMAT_3)


def _migrate_to_format_2(db: sqlite3.Connection) -> None:
    """In format 1 a game's moves were only in its room. They are copied as they are, with no referee."""
    with db:
        db.executescript(_FORMAT_2)
        decided = {game for (game,) in db.execute("SELECT room FROM results")}
        rooms = db.execute("SELECT id, changed, room FROM rooms ORDER BY changed").fetchall()
        for room_id, changed, text in rooms:
            with suppress(Refusal):
                if (room := read_room(text)).game_key in decided:
                    keep_game(db, room, changed)
                elif room.was_played:
                    db.execute("UPDATE rooms SET under_way = 1 WHERE id = ?", (room_id,))


def keep_game(db: sqlite3.Connection, room: StoredRoom, ended: float) -> None:
    """A row for each player, with what `results` has for them. A game that is kept already stays as it is."""
    key, variant, text = room.game_key, room.game.variant.name, msgspec.json.encode(room).decode()
    db.executemany(
        "INSERT OR IGNORE INTO games (room, player, ended, variant, opponent, side, game, result) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, (SELECT result FROM results WHERE room = ? AND player = ?))",
        [(key, s.player, ended, variant, room.opponent, s.side, text, key, s.player) for s in room.seats],
    )


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (HarnessError, LookupError, TypeError, ValueError, msgspec.DecodeError):
        raise DamagedError from None


@_damage_refused()
def read_room(text: str) -> StoredRoom:
    return msgspec.json.decode(text, type=StoredRoom)


def side_name(text: str, side: Side) -> str:
    """What the game in that room calls the side. A damaged game is still listed."""
    with suppress(DamagedError), _damage_refused():
        return read_room(text).game.variant.load().sides[side]
    return RED_AND_BLACK[side]


@_damage_refused()
def refereed(stored: StoredRoom, result: Value) -> Room:
    """The moves are played again. `result` is the one that the database holds for the game, if any."""
    variant, line = stored.game.variant.load(), Line(stored.game.start, stored.game.moves)
    is_older = not stored.game.chases_judged and migrate.rests_on_chasing(variant, Reason.REPETITION)
    game = Game.from_line(variant, line, play_on=True) if is_older else migrate.replayed(variant, line)
    room = Room(game, *msgspec.structs.astuple(stored)[1:])
    if is_older:
        outcome = migrate.outcome_without_chasing(game)
        ending = (outcome.winner, outcome.reason) if outcome else None
        former = msgspec.structs.replace(room, former_ending=ending, chases_judged=False)
        return former if former.settled else room  # A game with no result yet goes on under today's rules.
    if result and not (stored.game.book_rulings or room.forfeit):
        winner = result if isinstance(result, Side) else None
        is_todays = room.ending and room.ending[0] is winner
        if not is_todays and (reasons := migrate.former_reasons(game, winner)):
            room.former_ending = winner, reasons[0]
    return room
