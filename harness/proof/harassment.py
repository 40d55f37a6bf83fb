"""The moves with which a side cannot hold a draw, since it might lose by repeating them.

This errs on the safe side. Under the chasing rule, any attack counts, though few are chases.
"""

from harness.rules import Reason
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import KING
from harness.rules.stanza.ruleset import RuleSet
from harness.rules.stanza.values import Value


def harassment(rules: RuleSet) -> Reason | None:
    """The widest rule by which a repetition is not a draw, if there is one."""
    if not rules.n_fold_rule:
        return None
    if rules.n_fold_value is not Value.DRAW:
        return Reason.REPETITION
    if rules.chasing_rule:
        return Reason.PERPETUAL_CHASE
    return Reason.PERPETUAL_CHECK if rules.perpetual_check_illegal and KING in rules.letters else None


def is_harassed(referee: GeneralReferee, state: Position) -> bool:
    """Whether the move that led here is such a one."""
    match harassment(referee.rules):
        case Reason.PERPETUAL_CHECK:
            return referee.maker.kings.in_check(state)
        case Reason.PERPETUAL_CHASE:
            own = squares_of(state.board, referee.pieces.army[state.turn])
            return any(referee.movement.attackers(state.board, state.turn.other, square) for square in own)
        case rule:
            return rule is Reason.REPETITION
