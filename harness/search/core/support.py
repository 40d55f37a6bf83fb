"""Which rules the compiled code can take. This much needs no Numba."""

from harness.proof.support import PLAIN_KEYS, require_known
from harness.rules import Variant, general_referee, refuse_chance
from harness.rules.general.geometry import WALL
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import JANGGI_CANNON, KING, PAWN

MAX_KINDS = 15


def core_referee(variant: Variant, who: str = "the solver") -> GeneralReferee:
    """The referee whose rules the compiled code is to follow. Refuses, by name, each that it lacks."""
    refuse_chance(variant, who)
    rules, referee = variant.rules, general_referee(variant)
    known = PLAIN_KEYS if KING in rules.letters else (*PLAIN_KEYS, "perpetualCheckIllegal")
    passing = referee.maker.en_passant
    is_open = any(passing.regions.values())
    lacking = {
        JANGGI_CANNON: JANGGI_CANNON in rules.letters,
        "en passant for pieces other than pawns": is_open
        and not set(passing.long_steppers + "".join(passing.capturers.values()))
        <= set(referee.pieces.both([PAWN])),
        "promotion to a king": bool(referee.maker.promotion.like_pawns)
        and any(KING in kinds for kinds in rules.promotion_piece_types.values()),
        "castling with flyingGeneral": rules.castling and rules.flying_general,
        "walls": WALL in referee.start().board,
        f"more than {MAX_KINDS} kinds of piece": len(referee.pieces) > 2 * MAX_KINDS,
    }
    require_known(variant, who, known, *(name for name, is_used in lacking.items() if is_used))
    return referee
