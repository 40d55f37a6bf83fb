"""Which rules the solver can take. This much needs no Numba."""

from harness.errors import UnsupportedError
from harness.rules.variant import Variant, referee_for, refuse_chance
from harness.rules.xiangqi.referee import XiangqiReferee
from harness.rules.xiangqi.switches import Switches


def solver_switches(variant: Variant) -> Switches:
    """The variant's switches. Refuses, by name, each rule that the solver does not have."""
    refuse_chance(variant, "the solver")
    referee = referee_for(variant)
    if not isinstance(referee, XiangqiReferee):
        raise UnsupportedError(f"the solver plays on the xiangqi board only, and {variant.name} does not")
    switches = referee.switches
    rules = {
        "blastOnCapture": switches.blast,
        "stalematePieceCount": switches.stalemate_by_count,
        "perpetualCheckIllegal": switches.perpetual_check_loses and switches.royal,
        "chasingRule": switches.chasing,
    }
    if unknown := [name for name, in_force in rules.items() if in_force]:
        raise UnsupportedError(
            f"the solver cannot take {variant.name}: it does not know {' or '.join(unknown)}"
        )
    return switches
