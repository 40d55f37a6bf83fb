"""Pseudo-royal pieces: those that a side cannot spare, such as the king of atomic chess.

1. A piece is pseudo-royal if its loss would leave its side with too few of its kind.
2. No move may destroy one of the mover's own, by a blast or by turning it to stone.
3. So one is in check only if the enemy could capture it without breaking rule 2.
4. No move may leave one in check, unless it blows up one of the enemy's, which ends the game.
5. One may not castle out of check, or through it.
6. Under `dupleCheck`, it is also a check if every piece of the counted kinds could be captured.

Where these leave a matter open, docs/engine-faults.md lists the reading that is followed.
"""

import re
from collections.abc import Collection

from harness.rules.general.geometry import EMPTY, put
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Action, Move, Position, Right
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import ANY


class PseudoRoyals:
    def __init__(self, maker: MoveMaker) -> None:
        self._maker, self._movement, self._rules = maker, maker.movement, maker.rules
        kinds, pieces = maker.rules.extinction_piece_types, maker.movement.pieces
        self._kinds = {
            side: [re.compile(f"[{codes}]") for kind in kinds if (codes := pieces.of(side, [kind]))]
            for side in Side
        }
        self._counted = {side: pieces.of(side, kinds) for side in Side}
        self._petrifying = pieces.both(kinds & maker.rules.petrify_on_capture_types - {ANY})

    def squares(self, board: str, side: Side) -> set[int]:
        """Where the side's pseudo-royal pieces stand."""
        groups = [_find_all(kind, board) for kind in self._kinds[side]]
        last = self._rules.extinction_piece_count + 1
        return {square for group in groups if len(group) <= last for square in group}

    def in_check(self, board: str, side: Side) -> bool:
        own, theirs = self.squares(board, side), self.squares(board, side.other)
        return self._threatened(board, side, own, theirs, self._duple(board, side))

    def allow(self, state: Position, moves: list[str]) -> list[str]:
        """The moves that these rules allow. Which pieces are pseudo-royal is settled before the move."""
        own, theirs = self.squares(state.board, state.turn), self.squares(state.board, state.turn.other)
        delicate = self._delicate_squares(state, own, theirs)
        board, spellings = state.board, self._movement.spellings

        def is_allowed(text: str) -> bool:
            origin, target, action, letter, _, wall = spellings[text]
            is_quiet = action is Action.STEP and board[target] == EMPTY and not letter and wall is None
            if is_quiet and origin not in delicate and target not in delicate:
                return True
            return self._is_safe(state, self._maker.decode(state, text), own, theirs)

        return list(filter(is_allowed, moves))

    def _delicate_squares(self, state: Position, own: set[int], theirs: set[int]) -> Collection[int]:
        """A quiet move that touches none of these squares cannot expose a piece, and need not be tried."""
        board, side, duple = state.board, state.turn, self._duple(state.board, state.turn)
        if self._rules.flip_enclosed_pieces or self._threatened(board, side, own, theirs, duple):
            return self._movement.geometry.all
        guarded = duple or own
        enemies = self._movement.army(board, side.other)
        paths = [path for enemy in enemies for square in guarded for path in enemy.attacks.get(square, ())]
        # Castling and en passant look like quiet moves, and are not.
        special = [*state.en_passant, *(right.king for right in state.castling)]
        return {*guarded, *special, *(square for path in paths for square in path.between)}

    def _is_safe(self, state: Position, move: Move, own: set[int], theirs: set[int]) -> bool:
        """Make the move, and look."""
        side = state.turn
        royal_castles = move.action is Action.CASTLING and move.origin in own
        if royal_castles and self._passes_a_check(state, move, theirs):
            return False
        own = self._after_moving(state, move, own)
        board, destroyed = self._maker.board_after(state, move)
        if not own.isdisjoint(destroyed):
            return False
        if self._rules.blast_on_capture and not theirs.isdisjoint(destroyed):
            return True
        duple = self._duple(state.board if move.action is Action.DROP else board, side)
        return not self._threatened(board, side, own, theirs - {move.target}, duple)

    def _after_moving(self, state: Position, move: Move, own: set[int]) -> set[int]:
        """Where the mover's pseudo-royal pieces stand once the piece has moved, before any blast."""
        side, landings = state.turn, {move.origin: move.target}
        if move.action is Action.CASTLING:
            right = Right(side, move.origin, move.target)
            landings = dict(zip((right.king, right.rook), self._maker.castling.landings(right), strict=True))
        own = {landings.get(square, square) for square in own}
        if move.action is Action.DROP and self._maker.landing_piece(state, move) in self._counted[side]:
            return own | {move.target}
        if move.action is Action.PROMOTION:
            # The piece has joined another kind, which is counted again.
            moved = self._maker.moved(state, move)
            groups = (_find_all(kind, moved) for kind in self._kinds[side])
            kin = {square for group in groups if move.target in group for square in group}
            return (own - kin) | (kin & self.squares(moved, side))
        return own

    def _passes_a_check(self, state: Position, move: Move, theirs: set[int]) -> bool:
        king, board = state.board[move.origin], put(state.board, move.origin, EMPTY)
        if move.wall is not None:
            board = self._maker.walls.board_after(board, move.wall)
        return any(
            self.can_be_taken(put(board, square, king), square, state.turn.other, theirs)
            for square in self._maker.castling.king_path(Right(state.turn, move.origin, move.target))[:-1]
        )

    def _duple(self, board: str, side: Side) -> list[int]:
        """The pieces that may not all be attacked at once."""
        return squares_of(board, self._counted[side]) if self._rules.duple_check else []

    def _threatened(self, board: str, side: Side, own: set[int], theirs: set[int], duple: list[int]) -> bool:
        if any(self.can_be_taken(board, square, side.other, theirs) for square in own):
            return True
        if not (self._rules.duple_check and duple):
            return False
        return all(self.can_be_taken(board, square, side.other, theirs) for square in duple)

    def can_be_taken(self, board: str, square: int, enemy: Side, royals: set[int]) -> bool:
        """Whether the enemy has a capture on the square that spares its own `royals`."""
        blast = self._maker.blast
        for origin in self._movement.attackers(board, enemy, square):
            attacker = board[origin]
            after = put(put(board, origin, EMPTY), square, attacker)
            destroyed = blast.destroyed(after, square, attacker) if blast else []
            spared = all((square if royal == origin else royal) not in destroyed for royal in royals)
            if spared and attacker not in self._petrifying:
                return True
        return False


def _find_all(kind: re.Pattern[str], board: str) -> list[int]:
    return [found.start() for found in kind.finditer(board)]
