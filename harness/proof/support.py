"""Which rules a certificate can be checked under."""

from collections.abc import Collection

from harness.errors import UnsupportedError
from harness.rules import Variant, refuse_chance
from harness.rules.stanza.pieces import KINDS
from harness.rules.stanza.resolve import built_in_rules
from harness.rules.stanza.support import keys_beyond
from harness.rules.variant import FEWER_PIECES

_KEYS = """
    maxFile maxRank startFen mobilityRegion soldierPromotionRank mustCapture flyingGeneral
    doubleStep doubleStepRegion enPassantRegion enPassantTypes
    promotionRegion promotionPawnTypes promotionPieceTypes mandatoryPawnPromotion promotionLimit
    checkmateValue stalemateValue nMoveRule nMoveRuleTypes nFoldRule nFoldValue nFoldValueAbsolute
    extinctionValue extinctionPieceTypes extinctionPieceCount extinctionOpponentPieceCount extinctionClaim
    flagRegion flagPiece flagPieceCount flagPieceBlockedWin
    castling chess960 castlingRank castlingKingsideFile castlingQueensideFile castlingKingFile
    castlingRookKingsideFile castlingRookQueensideFile castlingKingPiece castlingRookPieces blastImmuneTypes
    promotedPieceType mandatoryPiecePromotion piecePromotionOnCapture pieceDemotion immobilityIllegal
    pieceDrops capturesToHand twoBoards dropLoop dropRegion dropPromoted dropChecks mustDrop mustDropType
    firstRankPawnDrops promotionZonePawnDrops dropNoDoubled dropNoDoubledCount shogiPawnDropMateIllegal
    enclosingDrop connectN collinearN connectPieceTypes connectHorizontal connectVertical connectDiagonal
    connectValue blastOnCapture mutuallyImmuneTypes extinctionPseudoRoyal dupleCheck makpongRule checking
    flagMove flagPieceSafe checkCounting stalematePieceCount materialCounting
    perpetualCheckIllegal chasingRule countingRule
"""
#: The allow-list. Under these keys a position is its board, its turn, the hands, the checks to give, the
#: rights to castle and any capture en passant. Only the clock, repetition, the count and a want of material
#: end a game that has moves left.
PROVABLE_KEYS = (*KINDS, *_KEYS.split())


def require_provable(variant: Variant) -> None:
    refuse_chance(variant, "the prover")
    require_known(variant, "the prover", PROVABLE_KEYS)
    if variant.stall == FEWER_PIECES:
        raise UnsupportedError(f"neither the solver nor the checker knows --stall {FEWER_PIECES}")


def require_known(variant: Variant, who: str, known: Collection[str], *lacking: str) -> None:
    """Refuse by name what is `lacking`, and each key, other than the `known`, that differs from chess."""
    keys = keys_beyond(variant.rules, built_in_rules("chess"), known)
    if unknown := [*keys, *variant.missing_keys, *lacking]:
        raise UnsupportedError(f"{who} cannot take {variant.name}: it does not know {' or '.join(unknown)}")
