"""The openings of a match. Of a large book, only the entries that are needed are read and refereed."""

import logging
import re
from bisect import bisect
from itertools import accumulate
from pathlib import Path
from random import Random

from harness.errors import InputError, quoted
from harness.game import Game
from harness.rules import Line, Variant
from harness.store.linefile import MAX_FILE_BYTES, is_pgn_book, read_entries
from harness.store.specs import Book
from harness.textfile import read_text

log = logging.getLogger(__name__)

#: Where a game begins, and where a line does that is neither empty, a comment nor a tag.
_GAME = re.compile(r"^(?=\[Event )", re.MULTILINE)
_ENTRY = re.compile(r"^(?=[ \t]*[^\s#\[])", re.MULTILINE)
_RANKS_TAG = re.compile(r'^\s*\[Ranks "[^"\n]*"\]', re.MULTILINE | re.IGNORECASE)


def read_book(
    path: Path, variant: Variant, needed: int, shuffle: Random | None = None
) -> tuple[Book, list[Line]]:
    """At least so many openings from which a game can be played, or all that there are, in order of play."""
    text = read_text(path, MAX_FILE_BYTES)
    is_pgn = is_pgn_book(path, text)
    preamble, *pieces = (_GAME if is_pgn else _ENTRY).split(text)
    if len(pieces) <= Book.HEAD or (not is_pgn and _RANKS_TAG.search(text, len(preamble))):
        entries = read_entries(text, path, variant)
        lines = _playable(shuffle.sample(entries, len(entries)) if shuffle else entries, path, variant)
    else:
        order = shuffle.sample(range(len(pieces)), len(pieces)) if shuffle else list(range(len(pieces)))
        lines = []
        while order and (lacking := max(needed, Book.HEAD) - len(lines)) > 0:
            chosen, order = order[: max(lacking, Book.HEAD)], order[max(lacking, Book.HEAD) :]
            lines += _playable(_chosen_entries(preamble, pieces, chosen, path, variant), path, variant)
    if not lines:
        raise InputError(f"every opening in {path} is already over, so no game can be played from it")
    is_large = max(len(pieces), len(lines)) > Book.HEAD
    return Book.of(lines[: Book.HEAD], text if is_large else None), lines


def _chosen_entries(
    preamble: str, pieces: list[str], chosen: list[int], path: Path, variant: Variant
) -> list[tuple[int, Line]]:
    """In the order chosen. The other pieces are blanked, so that a message still has the right line."""
    places = {index: place for place, index in enumerate(chosen)}
    heights = [piece.count("\n") for piece in pieces]
    kept = (piece if index in places else "\n" * heights[index] for index, piece in enumerate(pieces))
    starts = list(accumulate(heights, initial=preamble.count("\n") + 1))
    entries = read_entries(preamble + "".join(kept), path, variant)
    return sorted(entries, key=lambda entry: places.get(bisect(starts, entry[0]) - 1, -1))


def _playable(entries: list[tuple[int, Line]], path: Path, variant: Variant) -> list[Line]:
    lines = []
    for number, line in entries:
        if outcome := Game.from_line(variant, line).outcome():
            entry = quoted(line.name) if line.name else "this opening"
            warning = "Warning: %s, line %d: %s is already over, and is not played: %s."
            log.warning(warning, path, number, entry, outcome)
        else:
            lines.append(line)
    return lines
