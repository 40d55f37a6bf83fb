"""The types of value that keys take.

Each is read as people type it, and written in the one spelling that every engine reads correctly. The engine
takes `True`, or `true` with a trailing space, for false, and aborts on a bad square.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from harness.errors import InputError, quoted, suggestion
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import ANY

MAX_FILES, MAX_RANKS = 12, 10
FILE_LETTERS = "abcdefghijkl"
NOTHING = "-"

#: Squares as (file, rank), each counted from 0. A region may reach beyond the board.
Region = frozenset[tuple[int, int]]
NOWHERE: Region = frozenset()


def whole_ranks(*numbers: int) -> Region:
    """Whole ranks, counted from 1."""
    return frozenset((file, number - 1) for number in numbers for file in range(MAX_FILES))


EVERYWHERE = whole_ranks(*range(1, MAX_RANKS + 1))


class Value(StrEnum):
    """What an ending is worth to the side that it befalls."""

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"

    def winner(self, side: Side) -> Side | None:
        return side if self is Value.WIN else side.other if self is Value.LOSS else None


class Scope(NamedTuple):
    """What a value's spelling depends on."""

    #: Each kind of piece in play, with its letter, and with a second letter that is also read.
    letters: Mapping[str, str]
    synonyms: Mapping[str, str]
    files: int
    ranks: int

    def kind(self, letter: str) -> str:
        for letters in (self.letters, self.synonyms):
            for kind in letters:
                if letters[kind] == letter:
                    return kind
        known = " ".join(sorted(self.letters.values())) or "none yet"
        raise InputError(f"{quoted(letter)} is not one of this variant's piece letters ({known})")


@dataclass(frozen=True)
class ValueType:
    #: For the manual.
    name: str
    read: Callable[[str, Scope], Any]
    write: Callable[[Any, Scope], str] = lambda value, _: str(value)


def _words(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def _read_boolean(text: str, _: Scope) -> bool:
    for value, spellings in ((True, ("true", "yes", "on", "1")), (False, ("false", "no", "off", "0"))):
        if text.lower() in spellings:
            return value
    raise InputError(f"{quoted(text)} is neither true nor false")


def number(least: int, most: int) -> ValueType:
    def read(text: str, _: Scope) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text) or not least <= int(text) <= most:
            raise InputError(f"{quoted(text)} is not a whole number from {least} to {most}")
        return int(text)

    return ValueType(f"{least} to {most}", read)


def _read_file(text: str, _: Scope) -> int:
    names = {name: file for file, letter in enumerate(FILE_LETTERS, 1) for name in (letter, str(file))}
    if text.lower() not in names:
        raise InputError(f"{quoted(text)} is not a file, from a to {FILE_LETTERS[-1]} or 1 to {MAX_FILES}")
    return names[text.lower()]


def choice(*words: str, convert: Callable[[str], object] = str) -> ValueType:
    """`none` is read as None."""

    def read(text: str, _: Scope) -> object:
        if text.lower() not in words:
            raise InputError(f"{quoted(text)} is not supported. {suggestion(text, words)}")
        return None if text.lower() == "none" else convert(text.lower())

    return ValueType(", ".join(words), read, lambda value, _: str(value or "none"))


def _read_text(text: str, _: Scope) -> str:
    if not (text and text.replace("\t", " ").isprintable() and text.isascii()):
        raise InputError(f"the value must be printable ASCII, but is {quoted(text)}")
    return " ".join(text.split())


def _read_region(text: str, _: Scope) -> Region:
    words = _words(text)
    if not words:
        raise InputError("the region is empty. List its squares, or write -.")
    region: set[tuple[int, int]] = set()
    for word in [] if words == [NOTHING] else words:
        match = re.fullmatch(r"([a-l*])(10|[1-9*])", word)
        if not match or word == "**":
            raise InputError(f"{quoted(word)} is not a square (a1 to l10), a rank (*5) or a file (e*)")
        region.update(
            (file, rank)
            for file, rank in EVERYWHERE
            if match[1] in ("*", FILE_LETTERS[file]) and match[2] in ("*", str(rank + 1))
        )
    return frozenset(region)


def _write_region(region: Region, scope: Scope) -> str:
    """Squares beyond the board are left out, unless that would leave none: `-` can mean everywhere."""
    squares = [(rank, file) for file, rank in region if file < scope.files and rank < scope.ranks]
    squares = squares or [(rank, file) for file, rank in region]
    return " ".join(f"{FILE_LETTERS[file]}{rank + 1}" for rank, file in sorted(squares)) or NOTHING


def _read_kinds_in_order(text: str, scope: Scope) -> tuple[str, ...]:
    letters = "".join(_words(text))
    if not letters:
        raise InputError("there are no piece letters. List some, or write -.")
    kinds = (ANY if letter == ANY else scope.kind(letter) for letter in letters.replace(NOTHING, ""))
    return tuple(dict.fromkeys(kinds))


def _write_kinds_in_order(kinds: tuple[str, ...], scope: Scope) -> str:
    return "".join(scope.letters.get(kind, ANY) for kind in kinds) or NOTHING


def _write_kinds(kinds: frozenset[str], scope: Scope) -> str:
    """Stored runs hold xiangqi's letters in this order."""
    letters = _write_kinds_in_order(tuple(kinds), scope)
    return "".join(sorted(letters, key="kabnrcpdefghijlmoqstuvwxyz*-".index))


def _read_kind(text: str, scope: Scope) -> str:
    """The engine reads `-` and `*` alike."""
    kinds = _read_kinds_in_order(text, scope)
    if len(kinds) > 1:
        raise InputError(f"{quoted(text)} names several pieces, where one belongs")
    return kinds[0] if kinds else ANY


def _pairs(name: str, example: str, pattern: str, convert: Callable[[str, Scope], Any]) -> ValueType:
    def read(text: str, scope: Scope) -> dict[str, Any]:
        pairs = [word.partition(":") for word in _words(re.sub(r"\s*:\s*", ":", text))]
        if not pairs or not all(re.fullmatch(pattern, value) for _, _, value in pairs):
            raise InputError(f"{quoted(text)} is not a list of {name}, like {example}")
        return {scope.kind(letter): convert(value, scope) for letter, _, value in pairs}

    def write(pairs: Mapping[str, Any], scope: Scope) -> str:
        spelled = {
            kind: NOTHING if value is None else scope.letters.get(value, value)
            for kind, value in pairs.items()
        }
        return " ".join(f"{scope.letters[kind]}:{value}" for kind, value in spelled.items())

    return ValueType(f"like {example}", read, write)


def _read_piece_values(text: str, scope: Scope) -> str:
    """Only the engine needs the numbers."""
    _pairs("piece values", "r:900 c:500", "-?[0-9]{1,5}", lambda value, _: value).read(text, scope)
    return " ".join(_words(re.sub(r"\s*:\s*", ":", text)))


def _read_rights(text: str, _: Scope) -> str:
    if not re.fullmatch("[KQkq ]+|-", text):
        raise InputError(f"{quoted(text)} is neither - nor some of KQkq")
    return "".join(right for right in "KQkq" if right in text)


BOOLEAN = ValueType("true, false", _read_boolean, lambda value, _: str(value).lower())
RANK = ValueType("rank", number(1, MAX_RANKS).read)
FILE = ValueType("file", _read_file, lambda file, _: FILE_LETTERS[file - 1])
COUNT = number(0, MAX_FILES * MAX_RANKS)
TEXT = ValueType("text", _read_text)
FEN = ValueType("FEN", _read_text)
RESULT = choice("win", "loss", "draw", convert=Value)
REGION = ValueType("region", _read_region, _write_region)
PIECE = ValueType("piece", _read_kind, lambda kind, scope: scope.letters.get(kind, ANY))
PIECES = ValueType("pieces", lambda text, scope: frozenset(_read_kinds_in_order(text, scope)), _write_kinds)
PIECES_IN_ORDER = ValueType("pieces", _read_kinds_in_order, _write_kinds_in_order)
PIECE_VALUES = ValueType("like r:900 c:500", _read_piece_values)
PIECE_COUNTS = _pairs("limits", "q:1 r:2", "[0-9]{1,3}", lambda text, _: int(text))
PIECE_PAIRS = _pairs(
    "pairs", "p:g s:g", "[a-z-]", lambda text, scope: None if text == NOTHING else scope.kind(text)
)
PIECE_LETTERS = _pairs("letters", "n:h", "[a-z]", lambda text, _: text)
RIGHTS = ValueType("some of KQkq", _read_rights, lambda rights, _: rights or NOTHING)
