"""The 9x10 board.

A board is a string of 90 letters, one for each square from a1, b1, ... to i10. Red's pieces are in
upper case, Black's in lower case, and an empty square is a dot.

>>> NAMES[SQUARES["e1"] + FILES]
'e2'
"""

import re
from collections.abc import Iterable

from harness.errors import MalformedMoveError, quoted
from harness.rules.protocol import Side

FILES, RANKS = 9, 10
FILE_LETTERS = "abcdefghi"
NAMES = tuple(f"{file}{rank}" for rank in range(1, RANKS + 1) for file in FILE_LETTERS)
SQUARES = {name: square for square, name in enumerate(NAMES)}
EVERYWHERE = frozenset(range(FILES * RANKS))

EMPTY = "."
GENERAL, ADVISOR, ELEPHANT, HORSE, CHARIOT, CANNON, SOLDIER = KINDS = ("k", "a", "b", "n", "r", "c", "p")
KIND_NAMES = {
    GENERAL: "general",
    ADVISOR: "advisor",
    ELEPHANT: "elephant",
    HORSE: "horse",
    CHARIOT: "chariot",
    CANNON: "cannon",
    SOLDIER: "soldier",
}
HOME_KINDS = (GENERAL, ADVISOR, ELEPHANT)
ROAMING_KINDS = (HORSE, CHARIOT, CANNON, SOLDIER)

#: Every move's text, such as "b3b10", with its origin and target squares.
MOVES = {NAMES[origin] + NAMES[target]: (origin, target) for origin in EVERYWHERE for target in EVERYWHERE}

_MOVE = re.compile(r"([a-i](?:10|[1-9]))-?([a-i](?:10|[1-9]))")


def letter(side: Side, kind: str) -> str:
    return kind.upper() if side == "red" else kind


def owner(piece: str) -> Side:
    return Side.RED if piece.isupper() else Side.BLACK


def piece_name(piece: str) -> str:
    return f"{owner(piece).title()}'s {KIND_NAMES[piece.lower()]}"


ARMIES = {side: "".join(letter(side, kind) for kind in KINDS) for side in Side}


def army_size(board: str, side: Side) -> int:
    return sum(map(board.count, ARMIES[side]))


def shifted(square: int, files: int, ranks: int) -> int | None:
    """The square that lies so many files to the right and ranks up, if it is on the board."""
    rank, file = divmod(square, FILES)
    on_board = 0 <= file + files < FILES and 0 <= rank + ranks < RANKS
    return square + files + ranks * FILES if on_board else None


def area(files: str, ranks: Iterable[int]) -> frozenset[int]:
    return frozenset(SQUARES[f"{file}{rank}"] for rank in ranks for file in files)


PALACE = {Side.RED: area("def", range(1, 4)), Side.BLACK: area("def", range(8, 11))}
OWN_HALF = {Side.RED: area(FILE_LETTERS, range(1, 6)), Side.BLACK: area(FILE_LETTERS, range(6, 11))}


def put(board: str, square: int, piece: str) -> str:
    return board[:square] + piece + board[square + 1 :]


def rows(board: str) -> list[str]:
    """The ranks from the tenth down, as a FEN or a diagram shows them."""
    return [board[rank * FILES : (rank + 1) * FILES] for rank in reversed(range(RANKS))]


def parse_move(text: str) -> str:
    """A move in UCI form, from any case and with or without a dash."""
    if match := _MOVE.fullmatch(text.strip().lower()):
        return match[1] + match[2]
    raise MalformedMoveError(
        f"{quoted(text)} is not a move. Write two squares, files a to i and ranks 1 to 10, like b3b10."
    )


def mirror_move(move: str) -> str:
    """The same move seen in a mirror along the e file."""
    return move.translate(str.maketrans(FILE_LETTERS, FILE_LETTERS[::-1]))


def diagram(board: str) -> str:
    lines = [f"{RANKS - index:>2}  {' '.join(row)}" for index, row in enumerate(rows(board))]
    lines.insert(RANKS // 2, "    " + "~" * (2 * FILES - 1))
    return "\n".join([*lines, "    " + " ".join(FILE_LETTERS)])
