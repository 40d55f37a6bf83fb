"""Which rules a certificate can be checked under."""

from collections.abc import Collection

from harness.errors import UnsupportedError
from harness.rules.stanza.pieces import KING, WAZIR
from harness.rules.stanza.resolve import built_in_rules
from harness.rules.stanza.support import keys_beyond
from harness.rules.variant import FEWER_PIECES, Variant, refuse_chance
from harness.rules.xiangqi import FILES, GENERAL, RANKS, XIANGQI

#: The allow-list. Under these keys a position is its board and its turn, and only a capture resets the clock.
_KNOWN = {"king", "wazir", "mobilityRegion", "startFen", "flyingGeneral", "mustCapture"}
_KNOWN |= {
    "blastOnCapture",
    "blastImmuneTypes",
    "extinctionValue",
    "extinctionPieceTypes",
    "extinctionPieceCount",
}
_KNOWN |= {"checkmateValue", "stalemateValue", "stalematePieceCount"}
_KNOWN |= {"nMoveRule", "nFoldRule", "nFoldValue", "perpetualCheckIllegal", "chasingRule"}


def require_provable(variant: Variant) -> None:
    refuse_chance(variant, "the prover")
    if unknown := keys_beyond_xiangqi(variant, _KNOWN, "proofs are for play"):
        raise UnsupportedError(
            f"the prover cannot take {variant.name}: it does not know {' or '.join(unknown)}"
        )
    if variant.stall == FEWER_PIECES:
        raise UnsupportedError(f"neither the solver nor the checker knows --stall {FEWER_PIECES}")


def keys_beyond_xiangqi(variant: Variant, known: Collection[str], subject: str) -> list[str]:
    """The keys, other than the `known`, in which the variant differs from xiangqi. Refuses another board."""
    rules = variant.rules
    if (rules.files, rules.ranks) != (FILES, RANKS):
        raise UnsupportedError(
            f"{subject} on the xiangqi board only, and {variant.name} has another (maxFile, maxRank)"
        )
    generals = {
        (rules.letters[kind], rules.moves_of(kind)) for kind in (KING, WAZIR) if kind in rules.letters
    }
    strange = (
        []
        if generals == {(GENERAL, "W")}
        else [kind for kind in (KING, WAZIR) if kind in rules.letters] or [KING]
    )
    return strange + keys_beyond(rules, built_in_rules(XIANGQI), known)
