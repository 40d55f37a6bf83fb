"""The words of the xiangqi board, which its notations, the solver and flip xiangqi share.

>>> NAMES[SQUARES["e1"] + FILES]
'e2'
"""

from harness.rules.general.geometry import geometry
from harness.rules.protocol import Side

#: The engine's name for the game.
XIANGQI = "xiangqi"
START_FEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"

FILES, RANKS = 9, 10
NAMES, SQUARES = geometry(FILES, RANKS).names, geometry(FILES, RANKS).squares
#: Every move's text, such as "b3b10", with its origin and target squares.
MOVES = {
    start + end: (origin, target) for start, origin in SQUARES.items() for end, target in SQUARES.items()
}

GENERAL, ADVISOR, ELEPHANT, HORSE, CHARIOT, CANNON, SOLDIER = KINDS = ("k", "a", "b", "n", "r", "c", "p")
_KIND_NAMES = ("general", "advisor", "elephant", "horse", "chariot", "cannon", "soldier")
ARMIES = {Side.RED: "".join(KINDS).upper(), Side.BLACK: "".join(KINDS)}


def owner(piece: str) -> Side:
    return Side.RED if piece.isupper() else Side.BLACK


def piece_name(piece: str) -> str:
    return f"{owner(piece).title()}'s {_KIND_NAMES[KINDS.index(piece.lower())]}"
