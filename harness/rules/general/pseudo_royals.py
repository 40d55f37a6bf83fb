"""Pseudo-royal pieces: those that the extinction rule lets a side neither lose nor leave in check.

Which pieces they are is settled before a move, and goes with each piece as it moves.
"""

from collections.abc import Collection

from harness.rules.general.geometry import EMPTY, WALL, put
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import count, squares_of
from harness.rules.general.position import Action, Move, Position, Right
from harness.rules.protocol import Side


class PseudoRoyals:
    def __init__(self, maker: MoveMaker) -> None:
        self._maker, self._movement, self._rules = maker, (movement := maker.movement), (rules := maker.rules)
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
        ours, theirs = self.squares(board, side), self.squares(board, side.other)
        return self._threatened(board, side, ours, theirs, squares_of(board, self._candidates[side]))

    def allow(self, state: Position, moves: list[str]) -> list[str]:
        """The legal ones among the moves."""
        board, side, decode = state.board, state.turn, self._maker.decode
        ours, theirs = self.squares(board, side), self.squares(board, side.other)
        watched = squares_of(board, self._candidates[side]) if self._rules.duple_check else ours
        enemies = self._movement.army(board, side.other)
        aimed = [path for enemy in enemies for square in watched for path in enemy.attacks.get(square, ())]
        pin_squares = {*watched, *(square for path in aimed for square in path.between)}
        if self._rules.walling_rule == "duck" and board.find(WALL) in pin_squares:
            pin_squares = set(self._movement.geometry.all)
        calm = not self._threatened(board, side, ours, theirs, watched)

        def is_safe_unseen(move: Move) -> bool:
            plain = move.action is Action.STEP or (move.action is Action.DROP and not self._is_counted(move))
            quiet = plain and not move.gated and board[move.target] == EMPTY
            return calm and quiet and pin_squares.isdisjoint((move.origin, move.target, move.wall))

        return [
            text
            for text in moves
            if is_safe_unseen(move := decode(state, text)) or self._allows(state, move, ours, theirs)
        ]

    def _is_counted(self, move: Move) -> bool:
        """Whether the piece that is dropped, or that a pawn becomes, is of a kind that extinction counts."""
        return self._rules.scope.kind(move.letter[-1]) in self._rules.extinction_piece_types

    def _allows(self, state: Position, move: Move, ours: list[int], theirs: list[int]) -> bool:
        side, after = state.turn, self._maker.board_after(state, move)[0]
        if (
            move.action is Action.CASTLING
            and move.origin in ours
            and self._castles_through_check(state, move, theirs)
        ):
            return False
        ours = self._followed(state, move, after, ours)
        if any(after[square] in (EMPTY, WALL) for square in ours):
            return False
        if self._rules.blast_on_capture and any(after[square] in (EMPTY, WALL) for square in theirs):
            return True
        every = squares_of(after, self._candidates[side]) if self._rules.duple_check else []
        newcomer = move.target if move.action is Action.DROP else move.gated and move.gated[1]
        return not self._threatened(after, side, ours, theirs, [at for at in every if at != newcomer])

    def _castles_through_check(self, state: Position, move: Move, theirs: list[int]) -> bool:
        """Or out of it. The move's wall already shields the way."""
        path = self._maker.castling.king_path(Right(state.turn, move.origin, move.target))
        lifted = put(state.board, move.origin, EMPTY)
        lifted = lifted if move.wall is None else self._maker.walls.board_after(lifted, move.wall)
        return any(self.is_attacked(lifted, state.turn, square, theirs) for square in path[:-1] or path)

    def _followed(self, state: Position, move: Move, after: str, ours: list[int]) -> list[int]:
        """Where the mover's pseudo-royal pieces stand after the move, or stood until it blew them up."""
        side, pieces, origin, target = state.turn, self._movement.pieces, move.origin, move.target
        if move.action is Action.CASTLING:
            return self.squares(after, side)
        ours = [target if square == origin else square for square in ours]
        if move.action not in (Action.DROP, Action.PROMOTION) or not self._is_counted(move):
            return ours
        like = pieces.of(side, [self._rules.scope.kind(move.letter[-1])])
        if move.action is Action.PROMOTION and count(state.board, like) > self._rules.extinction_piece_count:
            return [square for square in ours if state.board[square] not in like]
        return [*ours, target]

    def _threatened(
        self, board: str, side: Side, ours: list[int], theirs: list[int], every: list[int]
    ) -> bool:
        """`every` has the squares of all the counted pieces, for a duple check."""
        if any(self.is_attacked(board, side, square, theirs) for square in ours):
            return True
        return (
            self._rules.duple_check
            and bool(every)
            and all(self.is_attacked(board, side, square, theirs) for square in every)
        )

    def is_attacked(self, board: str, side: Side, square: int, theirs: Collection[int]) -> bool:
        """No capture threatens where its blast would take one of the capturer's own pseudo-royal pieces."""
        if self._rules.blast_on_capture and any(
            at in theirs for at in self._movement.geometry.neighbours[square]
        ):
            return False
        return any(
            board[at] not in self._harmless for at in self._movement.attackers(board, side.other, square)
        )
