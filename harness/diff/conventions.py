"""Known differences over when a game ends, which are no fault of either party. Each excuses one case."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from harness.diff.probe import Probe
from harness.rules.general.endings.material import favoured
from harness.rules.general.endings.stalls import ENDLESS_PLIES
from harness.rules.general.position import Position
from harness.rules.protocol import DRAW, Reason, Value
from harness.rules.stanza.pieces import PAWN
from harness.rules.variant import Variant, general_referee


@dataclass(frozen=True)
class Convention:
    name: str
    description: str
    #: Asked only where the referee's result is not this one.
    explains: Callable[[Probe, Value], bool]


@lru_cache(maxsize=64)
def conventions_for(variant: Variant) -> list[Convention]:
    rules, referee = variant.rules, general_referee(variant)
    fairy_pawns = referee.maker.en_passant.long_steppers != referee.pieces.both([PAWN]) or any(
        kinds - {PAWN} for kinds in rules.en_passant_types.values()
    )
    applies = [
        (STALEMATE_ON_THE_CLOCK, True),
        (INSUFFICIENT_MATERIAL, referee.endings.stalls.drawn_as),
        (IDLE_EN_PASSANT, fairy_pawns),
        (UNUSABLE_EN_PASSANT, referee.maker.en_passant.long_steppers),
        (PROMOTED_LOOKALIKE, rules.captures_to_hand),
        (TURN_LIMIT, not (rules.n_move_rule or rules.n_fold_rule)),
    ]
    return [convention for convention, wanted in applies if wanted]


def _result(probe: Probe, state: Position) -> Value:
    outcome = probe.referee.outcome(state)
    return outcome.value if outcome else None


def _ends_by(probe: Probe, reason: Reason) -> bool:
    outcome = probe.referee.outcome(probe.state)
    return bool(outcome and outcome.reason is reason)


def _ends_as_the_clock_runs_out(probe: Probe, result: Value) -> bool:
    """The engine lets a mate of a true king come first, and a variant's own goal."""
    referee, state = probe.referee, probe.state
    if probe.moves or referee.endings.at_once(state) or referee.maker.kings.in_check(state):
        return False
    is_counted_out = state.count and state.count.plies > state.count.limit
    is_late = 0 < 2 * referee.rules.n_move_rule <= state.clock
    return bool(is_late or is_counted_out) and result == (favoured(referee.movement, state) or DRAW)


def _plays_on(reason: Reason, probe: Probe, result: Value) -> bool:
    return result is None and _ends_by(probe, reason)


def _en_passant_square(probe: Probe, result: Value, *, attacked: bool) -> bool:
    """Whether the result is the referee's without the first occurrence, which has a square of no use."""
    referee = probe.referee
    for plies, state in enumerate(probe.state.history()):
        if (
            plies
            and probe.moves
            and state.en_passant
            and state.board == probe.state.board
            and bool(referee.maker.en_passant.moves(state)) == attacked
            and not referee.legality.captures_en_passant(state)
        ):
            return result == _result(probe, Probe.at(probe.variant, probe.last(plies - 1)).state)
    return False


def _promoted_lookalike(probe: Probe, result: Value) -> bool:
    """Whether the result is the referee's once no piece is marked as promoted."""
    pieces, unmarked = probe.referee.pieces, None
    plain = {ord(code): pieces.plain(code) for code in pieces if not code.isascii()}
    for state in reversed(list(probe.state.history())):
        unmarked = replace(state, board=state.board.translate(plain), earlier=unmarked)
    return unmarked is not None and _result(probe, probe.state) is None and result == _result(probe, unmarked)


STALEMATE_ON_THE_CLOCK = Convention(
    "stalemate-on-the-clock",
    "The side to move has no move just as the clock runs out. The referee judges the board first, "
    "and the engine the clock.",
    _ends_as_the_clock_runs_out,
)
IDLE_EN_PASSANT = Convention(
    "idle-en-passant",
    "The engine tells positions apart by an en passant square that no piece attacks, "
    "and so sees a repetition later.",
    partial(_en_passant_square, attacked=False),
)
UNUSABLE_EN_PASSANT = Convention(
    "unusable-en-passant",
    "The engine tells positions apart by an illegal en passant capture, and so sees a repetition later.",
    partial(_en_passant_square, attacked=True),
)
INSUFFICIENT_MATERIAL = Convention(
    "insufficient-material",
    "The referee draws a game that neither side can win, and the engine plays on.",
    partial(_plays_on, Reason.INSUFFICIENT_MATERIAL),
)
PROMOTED_LOOKALIKE = Convention(
    "promoted-lookalike",
    "The engine counts a repetition when a promoted piece and an original one have changed places.",
    _promoted_lookalike,
)
TURN_LIMIT = Convention(
    "turn-limit",
    f"The rules set no limit to a game, so the harness draws it after {ENDLESS_PLIES:,} plies.",
    partial(_plays_on, Reason.TURN_LIMIT),
)
