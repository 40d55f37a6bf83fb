"""The database's tables, and the migration from each earlier format. docs/play.md describes them."""

import json
import sqlite3
from contextlib import suppress
from pathlib import Path

from harness.errors import InputError
from harness.play import history

FORMAT = 2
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


def _migrate_to_format_2(db: sqlite3.Connection) -> None:
    """In format 1 a game's moves were only in its room. They are copied as they are, with no referee."""
    with db:
        db.executescript(_FORMAT_2)
        decided = {game for (game,) in db.execute("SELECT room FROM results")}
        rooms = db.execute("SELECT id, changed, room FROM rooms ORDER BY changed").fetchall()
        for room_id, changed, text in rooms:
            with suppress(*history.DAMAGED):
                room = json.loads(text)
                if history.game_key(room) in decided:
                    history.keep(db, room, changed)
                elif history.was_played(room):
                    db.execute("UPDATE rooms SET under_way = 1 WHERE id = ?", (room_id,))
