"""Games that make no headway: the clock, repetition, the count, and armies that cannot win."""

from itertools import islice

from harness.rules.general.endings.insufficient import is_insufficient, material_can_run_out
from harness.rules.general.endings.material import favoured, smaller_army
from harness.rules.general.endings.repetition import Repetition
from harness.rules.general.legality import Legality
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import count
from harness.rules.general.position import Action, Position
from harness.rules.protocol import Outcome, Reason, Side
from harness.rules.stanza.pieces import ELEPHANT, FERS, KING, PAWN, WAZIR
from harness.rules.stanza.values import Value

#: Where the rules have neither a clock nor a limit on repetition, the harness draws a game this long.
ENDLESS_PLIES = 1000
#: Under the chasing rule, a side's checks beyond this many do not run the clock.
FREE_CHECKS = 10
_GUARDS = {KING, WAZIR, FERS, ELEPHANT}


class Stalls:
    def __init__(self, maker: MoveMaker, legality: Legality, *, fewer_pieces: bool, game: str | None) -> None:
        self._maker, self._movement, self._rules = maker, (movement := maker.movement), (rules := maker.rules)
        self._legality, self._fewer_pieces = legality, fewer_pieces
        #: The orthodox game whose draws by insufficient material hold, if any.
        self.drawn_as = game if material_can_run_out(game) and not fewer_pieces else None
        self.repetition = Repetition(maker, legality)
        guards = movement.pieces.both(_GUARDS)
        self._roamers = [code for code in movement.pieces if code not in guards]
        #: Whether there are guards, such as advisors, and none of them can leave its own half of the board.
        halves = {code: movement.geometry.own_half(movement.pieces[code].side) for code in guards}
        are_confined = all(movement.region(code) <= half for code, half in halves.items())
        self.guards_stay_home = (
            bool(guards) and are_confined and not (rules.piece_drops or rules.seirawan_gating)
        )

    def is_dead(self, state: Position) -> bool:
        """Whether the armies can never meet again."""
        return self.guards_stay_home and not any(code in state.board for code in self._roamers)

    def outcome(self, state: Position) -> Outcome | None:
        """An ending that leaves moves on the board, which a player would have to claim."""
        rules = self._rules
        if self._fewer_pieces and self.is_dead(state):
            return self._stalled(state, Reason.DEAD_POSITION)
        if self.drawn_as and is_insufficient(self.drawn_as, state):
            return Outcome(None, Reason.INSUFFICIENT_MATERIAL)
        limit = 2 * rules.n_move_rule
        if 0 < limit <= state.clock and state.clock - self._plies_not_counted(state) >= limit:
            return self._stalled(state, Reason.PROGRESS_CLOCK)
        if rules.n_fold_rule and (repeated := self._repeated(state)):
            return repeated
        if state.count and state.count.plies > state.count.limit:
            return Outcome(None, Reason.COUNTING)
        if rules.sittuyin_promotion and self._can_only_promote(state):
            return Outcome(None, Reason.STALEMATE)
        if state.ply >= ENDLESS_PLIES and not (limit or rules.n_fold_rule):
            return Outcome(None, Reason.TURN_LIMIT)
        return None

    def _stalled(self, state: Position, reason: Reason, winner: Side | None = None) -> Outcome:
        if self._fewer_pieces:
            return Outcome(smaller_army(self._movement, state), reason)
        return Outcome(winner or favoured(self._movement, state), reason)

    def _plies_not_counted(self, state: Position) -> int:
        """Each check beyond the free ones, by the side that has given more, holds the clock for a move."""
        if not self._rules.chasing_rule:
            return 0
        plies = min(state.clock, state.ply)
        checks = [self._maker.kings.in_check(at) for at in islice(state.history(), plies + plies % 2)]
        return 2 * max(sum(checks[::2]) - FREE_CHECKS, sum(checks[1::2]) - FREE_CHECKS, 0)

    def _repeated(self, state: Position) -> Outcome | None:
        if self._rules.move_repetition_illegal and self.repetition.has_shuttled(state):
            return Outcome(state.turn, Reason.MOVE_REPETITION)
        if not (cycle := self.repetition.cycle(state)):
            return None
        reason, victims = self.repetition.victims(cycle)
        if len(victims) == 1:
            return Outcome(victims[0], reason)
        value = Value.DRAW if victims else self._rules.n_fold_value
        side = Side.RED if self._rules.n_fold_value_absolute else state.turn
        return self._stalled(state, Reason.REPETITION, value.winner(side))

    def _can_only_promote(self, state: Position) -> bool:
        """In sittuyin nobody has to promote, so a king and pawn with no other move are stalemated."""
        pieces, board = self._movement.pieces, state.board
        if (count(board, pieces.army[state.turn]), count(board, pieces.of(state.turn, [PAWN]))) != (2, 1):
            return False
        moves = (self._maker.decode(state, move) for move in self._legality.moves(state))
        only = all(move.action is Action.PROMOTION for move in moves)
        return only and not self._maker.kings.in_check(state)
