"""Rule sets in which neither side can win, even with the other's help.

>>> from harness.rules import load_variant
>>> why_unwinnable(load_variant("gardner")) is None
True
"""

from functools import lru_cache

from harness.proof.outcomes import COMPUTED
from harness.rules import Reason, Variant, general_referee
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.support import heirs
from harness.rules.stanza.values import Value
from harness.rules.variant import FEWER_PIECES

BY_THE_RULES = "the rules"
#: The most positions that are looked through. That takes a few seconds.
MAX_POSITIONS = 30_000
#: The board alone does not tell who has won by one of these.
_BY_HISTORY = {
    Reason.REPETITION,
    Reason.PERPETUAL_CHECK,
    Reason.PERPETUAL_CHASE,
    Reason.MOVE_REPETITION,
    Reason.KNIGHT_MATE,
    Reason.PAWN_DROP_MATE,
}


@lru_cache(maxsize=64)
def why_unwinnable(variant: Variant) -> str | None:
    """`the rules` if every ending is a draw, and `computed` if no position that can arise is won."""
    if variant.missing_keys or variant.stall == FEWER_PIECES or variant.rules.material_counting:
        return None
    referee = general_referee(variant)
    if not (decisive := _decisive_endings(referee)):
        return BY_THE_RULES
    # Under bikjang, the same position ends the game or goes on, by how it arose.
    if decisive & _BY_HISTORY or variant.rules.bikjang_rule:
        return None
    return COMPUTED if _reaches_no_win(referee) else None


def _decisive_endings(referee: GeneralReferee) -> set[Reason]:
    """An ending that is not listed here is taken to have a winner."""
    rules, possible = referee.rules, set(referee.reasons())
    if any(heirs(rules).values()):  # A king that arises by promotion can be mated.
        possible.add(Reason.CHECKMATE)
    values = {
        Reason.CHECKMATE: rules.checkmate_value,
        Reason.STALEMATE: rules.stalemate_value,
        Reason.EXTINCTION: rules.extinction_value,
        Reason.GENERAL_LOST: rules.extinction_value,
        Reason.BARE_GENERAL: rules.extinction_value,
        Reason.CONNECTION: rules.connect_value,
        Reason.REPETITION: rules.n_fold_value,
        Reason.PROGRESS_CLOCK: Value.DRAW,
        Reason.COUNTING: Value.DRAW,
        Reason.INSUFFICIENT_MATERIAL: Value.DRAW,
        Reason.BIKJANG: Value.DRAW,
        Reason.DOUBLE_PASS: Value.DRAW,
        Reason.FULL_BOARD: Value.DRAW,
    }
    return {reason for reason in possible if values.get(reason) is not Value.DRAW}


def _reaches_no_win(referee: GeneralReferee) -> bool:
    """False also if there are too many positions to tell. Play goes on past the clock and repetitions."""
    waiting, seen = [referee.start()], {_identity(referee.start())}
    for state in waiting:
        outcome = referee.outcome(state)
        if (outcome and outcome.winner) or len(seen) > MAX_POSITIONS:
            return False
        for after in (referee.play(state, move) for move in referee.legal_moves(state)):
            if (identity := _identity(after)) not in seen:
                seen.add(identity)
                waiting.append(after)
    return True


def _identity(state: Position) -> object:
    rights = state.castling, state.en_passant, state.gates, state.checks
    return state.board, state.turn, "".join(sorted(state.hand)), rights
