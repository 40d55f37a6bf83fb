"""Positions and their text form. Whether a position is possible under some rules is the referee's business.

>>> format_fen(parse_fen("4k4/9/9/9/9/9/9/9/9/2EK3H1 r"))
'4k4/9/9/9/9/9/9/9/9/2BK3N1 w - - 0 1'
"""

import re
from dataclasses import dataclass, field

from harness.errors import InputError, quoted
from harness.rules.protocol import Side
from harness.rules.xiangqi.board import EMPTY, FILES, KINDS, RANKS, rows

START_FEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"
MAX_COUNTER = 9999

_SYNONYMS = str.maketrans("heHE", "nbNB")
_SIDES = {**dict.fromkeys(("w", "r", "white", "red"), Side.RED), **dict.fromkeys(("b", "black"), Side.BLACK)}
_GAPS = [(EMPTY * length, str(length)) for length in range(FILES, 0, -1)]


@dataclass(slots=True, eq=False)
class Position:
    """A board, the side to move and the counters. Only the `moves` cache is ever written to."""

    board: str
    turn: Side
    #: Plies since the last capture. Soldier moves do not reset it.
    clock: int = 0
    fullmove: int = 1
    #: The position one ply ago, unless that ply was a capture: nothing before one can recur.
    earlier: "Position | None" = field(default=None, repr=False)
    moves: tuple[str, ...] | None = field(default=None, repr=False)


def format_fen(position: Position) -> str:
    placement = "/".join(rows(position.board))
    for gap, digit in _GAPS:
        placement = placement.replace(gap, digit)
    side = "w" if position.turn is Side.RED else "b"
    return f"{placement} {side} - - {position.clock} {position.fullmove}"


def parse_fen(text: str) -> Position:
    """Read a FEN. The letters h and e, `r` for Red, and missing trailing fields are all accepted."""
    placement, *fields = text.split() or [""]
    board = _parse_placement(placement)
    side = fields.pop(0) if fields else "w"
    if side.lower() not in _SIDES:
        raise InputError(f"the side to move is {quoted(side)}, but must be w (or r) or b")
    for _ in ("castling", "en passant"):
        if fields[:1] == ["-"]:
            fields.pop(0)
    if len(fields) > 2 or not all(re.fullmatch(r"[0-9]{1,4}", counter) for counter in fields):
        raise InputError(
            f"expected `- -` and two counters up to {MAX_COUNTER} after the side to move, "
            f"but found {quoted(' '.join(fields))}"
        )
    clock, fullmove = [*map(int, fields), *(0, 1)[len(fields) :]]
    return Position(board, _SIDES[side.lower()], clock, max(fullmove, 1))


def _parse_placement(text: str) -> str:
    ranks = text.split("/")
    if len(ranks) != RANKS:
        raise InputError(f"a xiangqi FEN has {RANKS} ranks, but this one has {len(ranks)}")
    return "".join(_parse_rank(rank, number) for number, rank in enumerate(reversed(ranks), 1))


def _parse_rank(text: str, number: int) -> str:
    squares = ""
    for char in text[: FILES + 1].translate(_SYNONYMS):
        if char in "123456789":
            squares += EMPTY * int(char)
        elif char.isascii() and char.lower() in KINDS:
            squares += char
        else:
            raise InputError(
                f"rank {number} has {quoted(char)}, which is no piece. Use k, a, b (or e), n (or h), r, c, p."
            )
    if len(squares) != FILES:
        raise InputError(f"rank {number}, {quoted(text)}, does not have {FILES} squares")
    return squares
