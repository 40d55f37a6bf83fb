"""What WXF and Chinese notation share: a move as its player sees it.

Files are counted 1 to 9 from the player's right. A piece advances, retreats or traverses. The last number is
the distance for a move along a file, and otherwise the file that it reaches. Like pieces on one file are
in tandem, and are told apart by their place from the front.
"""

from dataclasses import dataclass
from enum import Enum, IntEnum

from harness.rules import Side
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.xiangqi import FILES, MOVES, RANKS, owner


class Direction(IntEnum):
    RETREAT = -1
    TRAVERSE = 0
    ADVANCE = 1


class Place(Enum):
    FRONT = "front"
    MIDDLE = "middle"
    REAR = "rear"


@dataclass(frozen=True)
class RelativeMove:
    """All that a text says about a move. None stands for what it leaves out."""

    direction: Direction
    number: int
    kind: str | None = None
    file: int | None = None
    #: A number counts from the front of `file`, or with no file, through all the tandems from the right.
    place: Place | int | None = None

    def fitting(self, referee: GeneralReferee, state: Position) -> list[str]:
        return [move for move in referee.legal_moves(state) if self._fits(state, move)]

    def _fits(self, state: Position, move: str) -> bool:
        origin = MOVES[move][0]
        return (
            self.kind in (None, state.board[origin].lower())
            and self.file in (None, file_number(state.turn, origin))
            and (self.direction, self.number) == action(state.turn, move)
            and self._in_place(state.board, origin)
        )

    def _in_place(self, board: str, origin: int) -> bool:
        if self.place is None:
            return True
        line = file_mates(board, origin)
        if len(line) < 2:
            return False
        if isinstance(self.place, int):
            counted = line if self.file else [at for each in tandems(board, board[origin]) for at in each]
            return counted.index(origin) + 1 == self.place
        return origin in {Place.FRONT: line[:1], Place.MIDDLE: line[1:-1], Place.REAR: line[-1:]}[self.place]


def file_number(side: Side, square: int) -> int:
    return FILES - square % FILES if side is Side.RED else square % FILES + 1


def action(side: Side, move: str) -> tuple[Direction, int]:
    """Which way the piece goes, and the number that says how far."""
    origin, target = MOVES[move]
    gain = (target // FILES - origin // FILES) * (1 if side is Side.RED else -1)
    along_file = origin % FILES == target % FILES
    return Direction((gain > 0) - (gain < 0)), abs(gain) if along_file else file_number(side, target)


def file_mates(board: str, square: int) -> list[int]:
    """The squares of this piece and of its like on the same file, from the front."""
    return _on_file(board, board[square], square % FILES)


def tandems(board: str, piece: str) -> list[list[int]]:
    """The same for each file that holds several of `piece`, from its player's right."""
    files = sorted(range(FILES), key=lambda file: file_number(owner(piece), file))
    return [line for file in files if len(line := _on_file(board, piece, file)) > 1]


def _on_file(board: str, piece: str, file: int) -> list[int]:
    squares = [square for square in range(file, FILES * RANKS, FILES) if board[square] == piece]
    return squares[::-1] if owner(piece) is Side.RED else squares


def mate_could_follow(referee: GeneralReferee, state: Position, move: str) -> bool:
    """Whether the same step would leave another piece of the tandem on the board and in its region."""
    origin, target = MOVES[move]
    region = referee.movement.region(state.board[origin])
    return any(at != origin and at + target - origin in region for at in file_mates(state.board, origin))
