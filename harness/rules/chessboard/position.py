"""An 8x8 position, with as much of its past as could recur."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import chess
from chess.variant import CrazyhouseBoard, ThreeCheckBoard

from harness.rules.protocol import Side

SIDES = {chess.WHITE: Side.RED, chess.BLACK: Side.BLACK}


@dataclass(slots=True, eq=False)
class Position:
    """Only the caches are ever written to. The board has no move stack, so it is cheap to copy."""

    board: chess.Board
    #: The position one ply ago, unless nothing before this one can recur.
    earlier: "Position | None" = field(default=None, repr=False)
    moves: dict[str, chess.Move] | None = field(default=None, repr=False)
    _key: Hashable = field(default=None, repr=False)

    @property
    def turn(self) -> Side:
        return SIDES[self.board.turn]

    @property
    def clock(self) -> int:
        """Plies since the last capture or pawn move."""
        return self.board.halfmove_clock

    @property
    def fullmove(self) -> int:
        return self.board.fullmove_number

    @property
    def key(self) -> Hashable:
        """Equal for two positions that count as the same one."""
        if self._key is None:
            board = self.board
            en_passant = board.ep_square if board.has_legal_en_passant() else None
            promoted = board.promoted if isinstance(board, CrazyhouseBoard) else chess.BB_EMPTY
            self._key = (arrangement(board), en_passant, promoted)
        return self._key

    def history(self) -> Iterator["Position"]:
        """This position and the earlier ones, latest first."""
        at: Position | None = self
        while at:
            yield at
            at = at.earlier

    def occurrences(self) -> int:
        occupied = self.board.occupied
        return sum(at.board.occupied == occupied and at.key == self.key for at in self.history())


def arrangement(board: chess.Board) -> Hashable:
    """All that identifies a position, except for en passant and which pieces are promoted."""
    return (
        (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings),
        board.occupied_co[chess.WHITE],
        board.turn,
        board.castling_rights,
        tuple(map(str, board.pockets)) if isinstance(board, CrazyhouseBoard) else (),
        tuple(board.remaining_checks) if isinstance(board, ThreeCheckBoard) else (),
    )
