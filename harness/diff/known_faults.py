"""Telling whether a disagreement is one of the engine's documented faults."""

from harness.engine.agreement import USUAL_NAMES, Disagreement
from harness.engine.faults import KnownFault, fault_in_moves, fault_in_result
from harness.rules.game import Game


def known_fault(found: Disagreement) -> KnownFault | None:
    if found.names != USUAL_NAMES or found.kind not in ("moves", "result"):
        return None
    game = Game.from_line(found.variant, found.line, play_on=True)
    if found.kind == "moves":
        return fault_in_moves(game, found.only_referee, found.only_engine)
    return fault_in_result(game, found.engine_result)
