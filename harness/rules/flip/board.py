"""The 8x4 field, and how the pieces move on it.

A board is a string of 32 letters from a1, b1, ... to h4, spelled as in xiangqi. Red's edge is rank 1.

>>> sorted(NAMES[square] for square in targets("N" + EMPTY * 31, 0))
['b3', 'c2']
"""

from collections.abc import Iterator

from harness.rules.general.geometry import EMPTY
from harness.rules.protocol import Side
from harness.rules.xiangqi import ADVISOR, CANNON, CHARIOT, ELEPHANT, GENERAL, HORSE, owner

FILES, RANKS = 8, 4
FILE_LETTERS = "abcdefgh"
NAMES = tuple(f"{file}{rank}" for rank in range(1, RANKS + 1) for file in FILE_LETTERS)
SQUARES = {name: square for square, name in enumerate(NAMES)}
FULL_SET = "KAABBNNRRCCPPPPP" + "kaabbnnrrccppppp"

_STRAIGHT = ((0, 1), (1, 0), (-1, 0), (0, -1))
_DIAGONAL = ((1, 1), (-1, 1), (1, -1), (-1, -1))
_STEPS = {
    GENERAL: _STRAIGHT,
    ADVISOR: _DIAGONAL,
    ELEPHANT: tuple((2 * x, 2 * y) for x, y in _DIAGONAL),
    HORSE: tuple(leap for x, y in _DIAGONAL for leap in ((x, 2 * y), (2 * x, y))),
    CHARIOT: _STRAIGHT,
    CANNON: _STRAIGHT,
}


def paths(piece: str, origin: int) -> list[list[int]]:
    """The squares in each of the piece's directions, nearest first. Nothing blocks a horse or an elephant."""
    kind, (rank, file) = piece.lower(), divmod(origin, FILES)
    soldier = ((1, 0), (-1, 0), (0, 1 if owner(piece) is Side.RED else -1))
    reach = range(1, FILES if kind in (CHARIOT, CANNON) else 2)
    lines = ([(file + n * x, rank + n * y) for n in reach] for x, y in _STEPS.get(kind, soldier))
    return [[y * FILES + x for x, y in line if 0 <= x < FILES and 0 <= y < RANKS] for line in lines]


_PATHS = {piece: [paths(piece, origin) for origin in range(len(NAMES))] for piece in FULL_SET}


def targets(board: str, origin: int) -> Iterator[int]:
    """Where the piece on `origin` may go."""
    piece = board[origin]
    for path in _PATHS[piece][origin]:
        screens = 0
        for square in path:
            if board[square] == EMPTY:
                if not screens:
                    yield square
            elif piece.lower() == CANNON and not screens:
                screens = 1
            else:
                if owner(board[square]) is not owner(piece):
                    yield square
                break


def rows(board: str) -> list[str]:
    """The ranks from the fourth down."""
    return [board[rank * FILES : (rank + 1) * FILES] for rank in reversed(range(RANKS))]
