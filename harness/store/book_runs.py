"""The openings that `harness book` has found, as its run folder holds them."""

from pathlib import Path

from msgspec import Struct

from harness.errors import InputError, located
from harness.game import Game
from harness.rules import Line
from harness.store.journal import read_journal
from harness.store.schema import conform
from harness.store.specs import BookSpec

OPENINGS_FILE, BOOK_FILE = "openings.jsonl", "book.epd"


class BookEntry(Struct, frozen=True):
    #: The number of the walk that found it.
    walk: int
    start: str
    moves: tuple[str, ...]
    #: In centipawns, for Red.
    score: int

    def game(self, spec: BookSpec) -> Game:
        """Played through by the referee."""
        with located(f"the opening of walk {self.walk}"):
            game = Game.from_line(spec.variant, Line(self.start, self.moves))
            if len(self.moves) != spec.plies or game.outcome():
                raise InputError(f"it is not an unfinished game of {spec.plies} plies")
        return game


def stored_openings(folder: Path, spec: BookSpec) -> list[tuple[BookEntry, Game]]:
    if not (path := folder / OPENINGS_FILE).exists():
        return []
    entries = read_journal(path, lambda data: conform(data, BookEntry))
    with located(path):
        return [(entry, entry.game(spec)) for entry in entries]
