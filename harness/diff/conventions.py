"""Known differences over when a game ends, which are no fault of either party. Each excuses one case."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from harness.diff.editing import unmarked
from harness.diff.probe import Probe
from harness.rules import DRAW, Reason, Value
from harness.rules.general.endings.material import favoured
from harness.rules.general.endings.stalls import ENDLESS_PLIES
from harness.rules.stanza.pieces import PAWN


@dataclass(frozen=True)
class Convention:
    name: str
    description: str
    #: Asked only where the referee's result is not this one.
    explains: Callable[[Probe, Value], bool]


def _ends_as_the_clock_runs_out(probe: Probe, result: Value) -> bool:
    """The engine lets a mate of a true king come first, and a variant's own goal."""
    referee, state = probe.referee, probe.state
    if probe.moves or referee.endings.at_once(state) or referee.maker.kings.in_check(state):
        return False
    is_counted_out = state.count and state.count.plies > state.count.limit
    is_late = 0 < 2 * referee.rules.n_move_rule <= state.clock
    return bool(is_late or is_counted_out) and result == (favoured(referee.movement, state) or DRAW)


def _plays_on(reason: Reason, probe: Probe, result: Value) -> bool:
    return result is None and probe.outcome is not None and probe.outcome.reason is reason


def _en_passant_square(probe: Probe, result: Value, *, attacked: bool) -> bool:
    """Whether the result is the referee's without the first occurrence, which has a square of no use."""
    referee = probe.referee
    passing = referee.maker.en_passant
    capturers = set().union(*referee.rules.en_passant_types.values())
    has_fairy_pawns = passing.long_steppers != referee.pieces.both([PAWN]) or capturers - {PAWN}
    if not (probe.moves and (passing.long_steppers if attacked else has_fairy_pawns)):
        return False
    for plies, state in enumerate(probe.state.history()):
        if (
            plies
            and state.en_passant
            and state.board == probe.state.board
            and bool(passing.moves(state)) == attacked
            and not referee.legality.captures_en_passant(state)
        ):
            return result == Probe.at(probe.variant, probe.last(plies - 1)).result
    return False


def _promoted_lookalike(probe: Probe, result: Value) -> bool:
    """Whether the result is the referee's once no piece is marked as promoted."""
    if probe.outcome or not probe.referee.rules.captures_to_hand:
        return False
    twin = probe.state
    for ply, state in enumerate(reversed(list(probe.state.history()))):
        twin = replace(state, board=unmarked(probe.referee, state.board), earlier=twin if ply else None)
    return result == replace(probe, state=twin).result


CONVENTIONS = (
    Convention(
        "stalemate-on-the-clock",
        "The side to move has no move just as the clock runs out. The referee judges the board first, "
        "and the engine the clock.",
        _ends_as_the_clock_runs_out,
    ),
    Convention(
        "insufficient-material",
        "The referee draws a game that neither side can win, and the engine plays on.",
        partial(_plays_on, Reason.INSUFFICIENT_MATERIAL),
    ),
    Convention(
        "idle-en-passant",
        "The engine tells positions apart by an en passant square that no piece attacks, "
        "and so sees a repetition later.",
        partial(_en_passant_square, attacked=False),
    ),
    Convention(
        "unusable-en-passant",
        "The engine tells positions apart by an illegal en passant capture, and so sees a repetition later.",
        partial(_en_passant_square, attacked=True),
    ),
    Convention(
        "promoted-lookalike",
        "The engine counts a repetition when a promoted piece and an original one have changed places.",
        _promoted_lookalike,
    ),
    Convention(
        "turn-limit",
        f"The rules set no limit to a game, so the harness draws it after {ENDLESS_PLIES:,} plies.",
        partial(_plays_on, Reason.TURN_LIMIT),
    ),
)
