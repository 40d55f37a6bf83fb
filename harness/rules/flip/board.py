"""The 8x4 field, and how the pieces move on it.

A board is a string of 32 letters from a1, b1, ... to h4, spelled as in xiangqi. Red's edge is rank 1.

>>> sorted(NAMES[square] for square in targets("N" + EMPTY * 31, 0))
['b3', 'c2']
"""

from collections.abc import Iterator

from harness.rules.general.geometry import DIAGONAL, EMPTY, FORWARD, STRAIGHT, geometry
from harness.rules.xiangqi import ADVISOR, CANNON, CHARIOT, ELEPHANT, GENERAL, HORSE, owner

FILES, RANKS = 8, 4
BOARD = geometry(FILES, RANKS)
NAMES, SQUARES = BOARD.names, BOARD.squares
FULL_SET = "KAABBNNRRCCPPPPP" + "kaabbnnrrccppppp"

_STEPS = {
    GENERAL: STRAIGHT,
    ADVISOR: DIAGONAL,
    ELEPHANT: tuple((2 * x, 2 * y) for x, y in DIAGONAL),
    HORSE: tuple(leap for x, y in DIAGONAL for leap in ((x, 2 * y), (2 * x, y))),
    CHARIOT: STRAIGHT,
    CANNON: STRAIGHT,
}


def paths(piece: str, origin: int) -> list[list[int]]:
    """The squares in each of the piece's directions, nearest first. Nothing blocks a horse or an elephant."""
    kind, soldier = piece.lower(), ((1, 0), (-1, 0), (0, FORWARD[owner(piece)]))
    reach = FILES if kind in (CHARIOT, CANNON) else 1
    return [list(BOARD.ray(origin, *step))[:reach] for step in _STEPS.get(kind, soldier)]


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
