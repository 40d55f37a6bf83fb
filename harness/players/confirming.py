"""Having a playing engine confirm a position. A known fault of the engine is noted, and the game goes on."""

import logging

from harness.engine.agreement import DisagreementError, difference
from harness.engine.faults import fault_in_moves, fault_in_result, line_for_engine
from harness.engine.known_fault import KnownFault
from harness.engine.replies import View
from harness.engine.uci import Engine
from harness.engine.xboard import XBoardEngine
from harness.errors import EngineError
from harness.game import Game
from harness.players.processes import kept_running
from harness.rules import DRAW, Reason, Side

log = logging.getLogger(__name__)

_REPETITIONS = (Reason.REPETITION, Reason.PERPETUAL_CHECK, Reason.PERPETUAL_CHASE, Reason.MOVE_REPETITION)


def confirm_moves(game: Game, engine: Engine) -> KnownFault | None:
    """An engine that is its own referee is not asked."""
    return None if game.variant.missing_keys else confirm_view(game, engine.view(line_for_engine(game)))


def confirm_view(game: Game, view: View) -> KnownFault | None:
    """Raises DisagreementError if the engine has another board, or other moves for no known cause."""
    found = difference(game, game.referee.legal_moves(game.state), view)
    if not found:
        return None
    if fault := fault_in_moves(game, found.only_referee, found.only_engine):
        return fault
    raise DisagreementError(found)


def confirm_ending(game: Game, engine: Engine) -> KnownFault | None:
    """Why the engine would have given another result, if it would. A build that cannot say is not asked."""
    outcome = game.outcome()
    if not outcome or game.variant.missing_keys or not _is_open_to_dispute(game, outcome.reason):
        return None
    spec, variant = engine.spec, game.variant
    try:
        judge = kept_running((XBoardEngine, spec, variant), lambda: XBoardEngine(spec, variant))
        value = judge.result(line_for_engine(game)) if judge.answers else outcome.value
    except EngineError as error:
        log.warning("The engine could not be asked how a game ends: %s", error)
        return None
    return None if value == outcome.value else fault_in_result(game, value) or KnownFault.OTHER_RULING


def _is_open_to_dispute(game: Game, reason: Reason) -> bool:
    """Asking takes a second process, which a plain draw by repetition is not worth."""
    rules = game.variant.rules
    if reason in _REPETITIONS:
        return bool(rules.chasing_rule or rules.perpetual_check_illegal or rules.move_repetition_illegal)
    return any(fault_in_result(game, value) for value in (*Side, DRAW))
