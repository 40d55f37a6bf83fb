"""A position, and a move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from harness.rules.protocol import Side


class Action(Enum):
    STEP = auto()
    DROP = auto()
    CASTLING = auto()
    EN_PASSANT = auto()
    PASS = auto()
    #: As a pawn does in chess.
    PROMOTION = auto()
    #: As a piece does in shogi, and back again.
    TURN_OVER = auto()
    TURN_BACK = auto()


#: By their bare names, which Python finds several times as fast.
STEP, DROP, CASTLING, EN_PASSANT, PASS, *_ = Action


class Move(NamedTuple):
    """A drop's origin is its target. Castling goes from the king's square to the rook's."""

    origin: int
    target: int
    action: Action = Action.STEP
    #: The FEN letter, in lower case, of the piece that is dropped or that a pawn becomes. `+p` for a drop.
    letter: str = ""
    #: The letter of a piece that enters from the hand, with its square.
    gated: tuple[str, int] | None = None
    wall: int | None = None


class Right(NamedTuple):
    """A right to castle, with the squares of its two pieces."""

    side: Side
    king: int
    rook: int

    @property
    def letter(self) -> str:
        letter = "K" if self.rook > self.king else "Q"
        return letter if self.side is Side.RED else letter.lower()


class Count(NamedTuple):
    """The count of makruk and its kin, in plies."""

    limit: int
    plies: int


@dataclass(slots=True, eq=False)
class Position:
    """Only the caches are ever written to."""

    board: str
    turn: Side
    #: Plies without progress.
    clock: int = 0
    fullmove: int = 1
    #: The letters of both sides' pieces in hand.
    hand: str = ""
    castling: tuple[Right, ...] = ()
    #: The squares just passed over. For a piece that is no pawn, its own square is among them.
    en_passant: tuple[int, ...] = ()
    #: The squares of the unmoved pieces that have a special right.
    gates: frozenset[int] = frozenset()
    #: The checks that Red and Black have still to give, where they count.
    checks: tuple[int, ...] = ()
    count: Count | None = None
    #: The position one ply ago, the move made there, and the piece that it took.
    earlier: "Position | None" = field(default=None, repr=False)
    move: Move | None = field(default=None, repr=False)
    captured: str = field(default="", repr=False)
    #: The number of earlier positions.
    ply: int = field(default=0, repr=False)
    moves: tuple[str, ...] | None = field(default=None, repr=False, init=False)
    #: Some of the legal moves, found without the whole list.
    known: Sequence[str] = field(default=(), repr=False, init=False)
    check: bool | None = field(default=None, repr=False, init=False)
    #: The enemy pieces that have a path to the mover's king, open or not.
    aimed: list[Any] | None = field(default=None, repr=False, init=False)

    def history(self) -> Iterator["Position"]:
        """This position and the earlier ones, latest first."""
        at: Position | None = self
        while at:
            yield at
            at = at.earlier

    def came_by(self, action: Action) -> bool:
        return self.move is not None and self.move.action is action
