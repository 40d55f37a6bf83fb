"""`immobilityIllegal`: no piece may go, unpromoted, where it has no move left on the board."""

from functools import cache, partial

from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.making import MoveMaker
from harness.rules.general.paths import quiet_targets
from harness.rules.general.position import Action, Position
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import KING


class Stranding:
    def __init__(self, maker: MoveMaker) -> None:
        self._maker, self._movement = maker, maker.movement
        self._at_risk = {side: cache(partial(self._stranded_by, side)) for side in Side}

    def allow(self, state: Position, moves: list[str]) -> list[str]:
        if WALL in state.board:
            return [text for text in moves if not self._strands(state, text)]
        board, at_risk, ends = state.board, self._at_risk[state.turn], self._movement.spellings.ends
        return [
            text
            for text in moves
            if not ((codes := at_risk(text)) and board[ends[text][0]] in codes and self._strands(state, text))
        ]

    def _strands(self, state: Position, text: str) -> bool:
        move = self._maker.decode(state, text)
        if move.action not in (Action.STEP, Action.DROP):
            return False
        exits = self._exits(self._maker.landing_piece(state, move), move.target)
        return exits is not None and all(state.board[square] == WALL for square in exits)

    def _stranded_by(self, side: Side, text: str) -> str:
        """What must stand on the move's origin for it to strand a piece, on a board without walls."""
        move = self._movement.spellings[text]
        if move.action is Action.DROP:
            dropped = self._maker.drops.dropped(side, move.letter)
            return EMPTY if self._exits(dropped, move.target) == frozenset() else ""
        army = self._movement.pieces.army[side]
        return "".join(code for code in army if self._exits(code, move.target) == frozenset())

    def _exits(self, code: str, square: int) -> frozenset[int] | None:
        """Where the piece could go from the square. None for a king, which the rule does not bind."""
        movement, piece = self._movement, self._movement.pieces[code]
        moves = movement.rules.moves_of(piece.kind)
        return None if piece.kind == KING else quiet_targets(movement.geometry, moves, piece.side, square)
