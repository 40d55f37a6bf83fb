"""Pseudo-royal pieces: those that the extinction rule lets a side neither lose nor leave in check.

Which pieces they are is settled before a move, and goes with each piece as it moves.
"""

from collections.abc import Collection

from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.movement import Movement
from harness.rules.general.pieces import count, squares_of
from harness.rules.general.position import Action, Move, Position
from harness.rules.protocol import Side


class PseudoRoyals:
    def __init__(self, movement: Movement) -> None:
        self._movement, self._rules = movement, (rules := movement.rules)
        kinds, pieces = rules.extinction_piece_types, movement.pieces
        self._groups = {side: [pieces.of(side, [kind]) for kind in kinds] for side in Side}
        self._candidates = {side: pieces.of(side, kinds) for side in Side}
        #: A capture would petrify them, which they may not allow, so they threaten nothing.
        self._harmless = pieces.both(kinds & rules.petrify_on_capture_types)

    def squares(self, board: str, side: Side) -> list[int]:
        most = self._rules.extinction_piece_count + 1
        return squares_of(
            board, "".join(codes for codes in self._groups[side] if count(board, codes) <= most)
        )

    def in_check(self, board: str, side: Side) -> bool:
        return self._threatened(board, side, self.squares(board, side), self.squares(board, side.other))

    def allow(self, state: Position, moves: list[tuple[str, Move, str]]) -> list[str]:
        """Of some moves, each with its text and the board after it, the texts of the legal ones."""
        side = state.turn
        ours, theirs = self.squares(state.board, side), self.squares(state.board, side.other)
        return [text for text, move, after in moves if self._allows(state, move, after, ours, theirs)]

    def _allows(self, state: Position, move: Move, after: str, ours: list[int], theirs: list[int]) -> bool:
        side = state.turn
        ours = self._followed(state, move, after, ours)
        if any(after[square] in (EMPTY, WALL) for square in ours):
            return False
        if self._rules.blast_on_capture and any(after[square] in (EMPTY, WALL) for square in theirs):
            return True
        return not self._threatened(after, side, ours, theirs)

    def _followed(self, state: Position, move: Move, after: str, ours: list[int]) -> list[int]:
        """Where the mover's pseudo-royal pieces stand after the move, or stood until it blew them up."""
        side, pieces, origin, target = state.turn, self._movement.pieces, move.origin, move.target
        if move.action is Action.CASTLING:
            return self.squares(after, side)
        ours = [target if square == origin else square for square in ours]
        if move.action not in (Action.DROP, Action.PROMOTION):
            return ours
        kind = self._rules.scope.kind(move.letter[-1])
        if kind not in self._rules.extinction_piece_types:
            return ours
        like = pieces.of(side, [kind])
        if move.action is Action.PROMOTION and count(state.board, like) > self._rules.extinction_piece_count:
            return [square for square in ours if state.board[square] not in like]
        return [*ours, target]

    def _threatened(self, board: str, side: Side, ours: list[int], theirs: list[int]) -> bool:
        if any(self.is_attacked(board, side, square, theirs) for square in ours):
            return True
        every = squares_of(board, self._candidates[side]) if self._rules.duple_check else []
        return bool(every) and all(self.is_attacked(board, side, square, theirs) for square in every)

    def is_attacked(self, board: str, side: Side, square: int, theirs: Collection[int]) -> bool:
        """No capture threatens where its blast would take one of the capturer's own pseudo-royal pieces."""
        if self._rules.blast_on_capture and any(
            at in theirs for at in self._movement.geometry.neighbours[square]
        ):
            return False
        return any(
            board[at] not in self._harmless for at in self._movement.attackers(board, side.other, square)
        )
