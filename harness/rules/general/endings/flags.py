"""Reaching a region: the hill, the far rank, a camp."""

from harness.rules.general.geometry import EMPTY
from harness.rules.general.legality import Legality
from harness.rules.general.making import MoveMaker
from harness.rules.general.position import Position
from harness.rules.protocol import Outcome, Reason, Side
from harness.rules.stanza.pieces import KING


class Flags:
    def __init__(self, maker: MoveMaker, legality: Legality) -> None:
        self._maker, self._legality, self._rules = maker, legality, (rules := maker.rules)
        self._regions = {side: maker.movement.geometry.area(rules.flag_region[side]) for side in Side}
        self._runners = {side: maker.movement.pieces.of(side, [rules.flag_piece[side]]) for side in Side}

    def outcome(self, state: Position) -> Outcome | None:
        rules, mover, waiter = self._rules, state.turn, state.turn.other
        if (rules.flag_move or rules.flag_piece_safe) and self._has_arrived(state, mover):
            # In a race of kings Black, who starts second, draws by arriving on the next move.
            level = (mover is Side.RED and rules.flag_piece[waiter] == KING) if rules.flag_move else True
            return Outcome(None if level and self._has_arrived(state, waiter) else mover, Reason.FLAG)
        if self._has_arrived(state, waiter) and not self._has_a_last_move(state):
            return Outcome(waiter, Reason.FLAG)
        return None

    def _has_arrived(self, state: Position, side: Side) -> bool:
        rules, board, region = self._rules, state.board, self._regions[side]
        there = [square for square in region if board[square] in self._runners[side]]
        blocked = rules.flag_piece_blocked_win and all(board[square] != EMPTY for square in region)
        if not there or (len(there) < rules.flag_piece_count and not blocked):
            return False
        # With `flagMove`, pieces that have survived the other side's move are safe enough.
        must_be_safe = rules.flag_piece_safe and not (rules.flag_move and side is state.turn)
        if must_be_safe and len(there) == rules.flag_piece_count:
            return not any(self._maker.movement.attackers(board, side.other, square) for square in there)
        return True

    def _has_a_last_move(self, state: Position) -> bool:
        """Whether the mover plays on, though the other side has arrived. A king does only if it can draw."""
        rules, mover = self._rules, state.turn
        if not rules.flag_move or rules.flag_piece[mover] != KING:
            return rules.flag_move and not rules.flag_piece_safe
        if mover is Side.RED or self._maker.kings.in_check(state):
            return False
        moves = (self._maker.decode(state, move) for move in self._legality.moves(state))
        king = self._maker.kings.codes[mover]
        return any(state.board[move.origin] == king and move.target in self._regions[mover] for move in moves)
