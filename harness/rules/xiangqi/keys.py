"""The stanza keys that the referee follows, each with a reader for its value.

A reader accepts a value as people type it and returns it in the one spelling that every engine
reads correctly. The engine takes `True`, or `true` with a trailing space, for false.
"""

import re
from collections.abc import Callable

from harness.errors import InputError, quoted, suggestion
from harness.rules.protocol import Side
from harness.rules.xiangqi import board
from harness.rules.xiangqi.board import FILE_LETTERS, KINDS, NAMES, RANKS, SQUARES
from harness.rules.xiangqi.fen import format_fen, parse_fen
from harness.rules.xiangqi.switches import ALL_PIECES

Reader = Callable[[str], str]

#: The engine's piece types, and the kind that each one is here.
ENGINE_PIECES = {
    "King": board.GENERAL,
    "Wazir": board.GENERAL,
    "Fers": board.ADVISOR,
    "Elephant": board.ELEPHANT,
    "Horse": board.HORSE,
    "Rook": board.CHARIOT,
    "Cannon": board.CANNON,
    "Soldier": board.SOLDIER,
}
NOTHING = "-"


def region_key(side: Side, engine_piece: str) -> str:
    return f"mobilityRegion{'White' if side is Side.RED else 'Black'}{engine_piece}"


def _words(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def _one_of(*choices: str, why: str = "") -> Reader:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise InputError(f"{quoted(text)} is not supported. {why or suggestion(text, choices)}")
        return text.lower()

    return read


def _boolean(text: str) -> str:
    for value, spellings in (("true", ("true", "yes", "on", "1")), ("false", ("false", "no", "off", "0"))):
        if text.lower() in spellings:
            return value
    raise InputError(f"{quoted(text)} is neither true nor false")


def _number(maximum: int, *, but: int | None = None) -> Reader:
    def read(text: str) -> str:
        if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) > maximum or int(text) == but:
            exception = "" if but is None else f", other than {but}"
            raise InputError(f"{quoted(text)} is not a whole number from 0 to {maximum}{exception}")
        return str(int(text))

    return read


def _kinds(*extra: str) -> Reader:
    def read(text: str) -> str:
        letters = "".join(_words(text)).translate(str.maketrans("he", "nb"))
        allowed = (*KINDS, *extra)
        if letters != NOTHING and not (letters and set(letters) <= set(allowed)):
            raise InputError(f"{quoted(text)} is not a list of piece letters from {' '.join(allowed)}")
        return "".join(kind for kind in allowed if kind in letters) or NOTHING

    return read


def read_region(text: str) -> str:
    words = _words(text)
    if words == [NOTHING]:
        return NOTHING
    if not words:
        raise InputError("the region is empty. List its squares, or write - for the whole board.")
    squares: set[int] = set()
    for word in words:
        if word in SQUARES:
            squares.add(SQUARES[word])
        elif re.fullmatch(r"\*(10|[1-9])", word):
            squares |= board.area(FILE_LETTERS, [int(word[1:])])
        elif re.fullmatch(r"[a-i]\*", word):
            squares |= board.area(word[0], range(1, RANKS + 1))
        else:
            raise InputError(f"{quoted(word)} is not a square (a1 to i10), a rank (*5) or a file (e*)")
    return " ".join(NAMES[square] for square in sorted(squares))


def _piece_values(text: str) -> str:
    pairs = _words(text)
    if not pairs or not all(re.fullmatch(r"[kabnrcp]:-?[0-9]{1,4}", pair) for pair in pairs):
        raise InputError(f"{quoted(text)} is not a list of piece values, like r:900 c:500")
    return " ".join(pairs)


_result = _one_of("win", "loss", "draw")

#: In the order in which a cleaned stanza lists them.
READERS: dict[str, Reader] = {
    "king": _one_of(
        NOTHING, why="Any letter makes the general move like a chess king. Leave the key out, or write -."
    ),
    "wazir": _one_of("k", NOTHING, why="A wazir can only stand in for the general: write k, with king = -."),
    **{region_key(side, piece): read_region for piece in ENGINE_PIECES for side in Side},
    "startFen": lambda text: format_fen(parse_fen(text)),
    "flyingGeneral": _boolean,
    "mustCapture": _boolean,
    "blastOnCapture": _boolean,
    "blastImmuneTypes": _kinds(),
    "extinctionValue": _one_of("win", "loss", "draw", "none"),
    "extinctionPieceTypes": _kinds(ALL_PIECES),
    "extinctionPieceCount": _number(len(NAMES)),
    "checkmateValue": _result,
    "stalemateValue": _result,
    "stalematePieceCount": _boolean,
    "nMoveRule": _number(500),
    "nFoldRule": _number(100, but=1),
    "nFoldValue": _result,
    "perpetualCheckIllegal": _boolean,
    "chasingRule": _one_of("none", why="The referee has no chasing rule: write none."),
    # These two steer the engine's evaluation, and are no business of the referee's.
    "pieceValueMg": _piece_values,
    "pieceValueEg": _piece_values,
}
