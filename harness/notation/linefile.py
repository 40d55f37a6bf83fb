"""Position and openings files.

Each line holds one entry: a FEN, moves from the start, or `FEN moves ...`. `name:` may stand before
an entry, and `# comment` after it. `startpos` is the start position.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from harness.errors import InputError, located
from harness.notation.moves import split_moves
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.rules.variant import Variant
from harness.textfile import MEGABYTE, printable, read_text

MAX_FILE_BYTES = 64 * MEGABYTE
MAX_ENTRY_LENGTH = 50_000

_UCI_PREFIX = re.compile(r"(position\s+)?(fen\b|startpos\b)?\s*", re.IGNORECASE)
_MOVES_WORD = re.compile(r"\bmoves\b", re.IGNORECASE)
#: A board of one rank has no slash.
_FEN = re.compile(r"/|^\S+ [wb](?!\S)")
_MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.+")


def read_lines(path: Path, variant: Variant, *, play_on: bool = False) -> list[Line]:
    """The file's entries, each checked by the referee and spelled as the referee spells it."""
    lines = parse_lines(read_text(path, MAX_FILE_BYTES), path, variant, play_on=play_on)
    if not lines:
        raise InputError(f"{path} has no entries. Write a FEN, moves, or `FEN moves ...` on each line.")
    return lines


def parse_lines(content: str, path: Path, variant: Variant, *, play_on: bool = False) -> list[Line]:
    lines = []
    for number, raw in enumerate(content.split("\n"), 1):
        if text := raw.partition("#")[0].strip():
            with located(f"{path}, line {number}"):
                name, _, entry = text.rpartition(":")
                if not entry.strip():
                    raise InputError("a name needs a FEN or moves after it, on the same line")
                lines.append(
                    replace(
                        parse_line(entry, variant, play_on=play_on), name=" ".join(printable(name).split())
                    )
                )
    return lines


def parse_line(text: str, variant: Variant, *, play_on: bool = False) -> Line:
    """One entry, without its name."""
    if len(text) > MAX_ENTRY_LENGTH:
        raise InputError(f"the entry is longer than the limit of {MAX_ENTRY_LENGTH:,} characters")
    if not (text := text.strip().strip('"').strip()):
        raise InputError("the entry is empty. Write a FEN, moves, or `startpos`.")
    text = _UCI_PREFIX.sub("", text, count=1)
    head, *tail = _MOVES_WORD.split(text, maxsplit=1)
    fen, moves = (head, "".join(tail)) if _FEN.search(head) else (None, " ".join([head, *tail]))
    game = Game(variant, fen, play_on=play_on)
    for move in split_moves(variant, _MOVE_NUMBER.sub(" ", moves)):
        game.push(move)
    return game.line()


def format_lines(lines: Iterable[Line]) -> str:
    return "".join(f"{line.name}: {line}\n" if line.name else f"{line}\n" for line in lines)
