"""A board's squares, numbered from a1, b1, ... A board is a string with one character for each.

>>> board = Geometry(9, 10)
>>> board.names[board.shifted(board.squares["e1"], 0, 1)]
'e2'
"""

from collections.abc import Iterator
from functools import cache

from harness.rules.protocol import Side
from harness.rules.stanza.values import FILE_LETTERS, Region

EMPTY, WALL = ".", "*"
STRAIGHT = ((0, 1), (1, 0), (-1, 0), (0, -1))
DIAGONAL = ((1, 1), (-1, 1), (1, -1), (-1, -1))
FORWARD = {Side.RED: 1, Side.BLACK: -1}


def put(board: str, square: int, piece: str) -> str:
    return board[:square] + piece + board[square + 1 :]


class Geometry:
    def __init__(self, files: int, ranks: int) -> None:
        self.files, self.ranks = files, ranks
        self.all = range(files * ranks)
        self.names = tuple(f"{FILE_LETTERS[at % files]}{at // files + 1}" for at in self.all)
        self.squares = {name: square for square, name in enumerate(self.names)}
        self._rows = [slice(first, first + files) for first in reversed(self.all[::files])]
        self.neighbours = [self.steps(at, STRAIGHT + DIAGONAL) for at in self.all]

    def shifted(self, square: int, files: int, ranks: int) -> int | None:
        """The square that lies so many files to the right and ranks up, if it is on the board."""
        rank, file = divmod(square, self.files)
        on_board = 0 <= file + files < self.files and 0 <= rank + ranks < self.ranks
        return square + files + ranks * self.files if on_board else None

    def steps(self, square: int, ways: tuple[tuple[int, int], ...]) -> list[int]:
        return [near for way in ways if (near := self.shifted(square, *way)) is not None]

    def ray(self, origin: int, files: int, ranks: int) -> Iterator[int]:
        square = self.shifted(origin, files, ranks)
        while square is not None:
            yield square
            square = self.shifted(square, files, ranks)

    def between(self, origin: int, target: int) -> list[int]:
        """The squares strictly between two on one rank, file or diagonal. None lie between any others."""
        files = target % self.files - origin % self.files
        ranks = target // self.files - origin // self.files
        length = max(abs(files), abs(ranks))
        if not length or files % length or ranks % length:
            return []
        return list(range(origin, target, (target - origin) // length))[1:]

    def in_line(self, one: int, other: int) -> bool:
        """Whether two squares share a rank or a file."""
        return one % self.files == other % self.files or one // self.files == other // self.files

    def rank(self, side: Side, square: int) -> int:
        """Counted from 1 at the side's own edge."""
        return square // self.files + 1 if side is Side.RED else self.ranks - square // self.files

    def on_rank(self, side: Side, rank: int) -> range:
        """The squares of a rank, counted from the side's own edge."""
        row = rank - 1 if side is Side.RED else self.ranks - rank
        return range(row * self.files, (row + 1) * self.files) if 0 <= row < self.ranks else range(0)

    def own_half(self, side: Side) -> frozenset[int]:
        return frozenset(at for at in self.all if self.rank(side, at) <= self.ranks // 2)

    def area(self, region: Region) -> frozenset[int]:
        return frozenset(at for at in self.all if (at % self.files, at // self.files) in region)

    def mirrored(self, square: int) -> int:
        """The square as a mirror beside the board shows it."""
        return square + self.files - 1 - 2 * (square % self.files)

    def rows(self, board: str) -> list[str]:
        """The ranks from the last down, as a FEN or a diagram shows them."""
        return [board[row] for row in self._rows]


geometry = cache(Geometry)
