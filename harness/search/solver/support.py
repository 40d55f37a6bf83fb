"""Which rules the solver can take. This much needs no Numba."""

from harness.errors import UnsupportedError
from harness.proof.support import keys_beyond_xiangqi
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import KING
from harness.rules.variant import Variant, general_referee, refuse_chance

#: The allow-list: the keys in which a variant may differ from xiangqi.
_KNOWN = {"king", "wazir", "mobilityRegion", "startFen", "flyingGeneral", "mustCapture", "blastImmuneTypes"}
_KNOWN |= {
    "extinctionValue",
    "extinctionPieceTypes",
    "extinctionPieceCount",
    "checkmateValue",
    "stalemateValue",
}
_KNOWN |= {"nMoveRule", "nFoldRule", "nFoldValue", "perpetualCheckIllegal", "chasingRule"}


def solver_referee(variant: Variant) -> GeneralReferee:
    """The referee whose rules the solver is to follow. Refuses, by name, each that the solver lacks."""
    refuse_chance(variant, "the solver")
    rules = variant.rules
    unknown = keys_beyond_xiangqi(variant, _KNOWN, "the solver plays")
    # These two may differ from xiangqi's only by being off.
    unknown += ["perpetualCheckIllegal"] * (rules.perpetual_check_illegal and KING in rules.letters)
    unknown += ["chasingRule"] * bool(rules.chasing_rule)
    if unknown:
        raise UnsupportedError(
            f"the solver cannot take {variant.name}: it does not know {' or '.join(unknown)}"
        )
    return general_referee(variant)
