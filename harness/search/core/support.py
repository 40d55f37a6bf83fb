"""Which rules the compiled code can take. This much needs no Numba."""

from collections.abc import Iterator
from functools import lru_cache

from harness.proof.support import PROVABLE_KEYS, require_known
from harness.rules import Side, Variant, general_referee, refuse_chance
from harness.rules.general.position import Move
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import ANY, JANGGI_CANNON, KING, PAWN
from harness.rules.stanza.support import heirs

MAX_KINDS = 30
#: For Red: what a drawn game counts as, by the value of `materialCounting`.
DRAW_ODDS = {None: 0, "whitedrawodds": 1, "blackdrawodds": -1}


@lru_cache(maxsize=16)
def core_referee(variant: Variant, who: str = "the solver") -> GeneralReferee:
    """The referee whose rules the compiled code is to follow. Refuses, by name, each that it lacks."""
    refuse_chance(variant, who)
    referee = general_referee(variant)
    require_known(variant, who, PROVABLE_KEYS, *(name for name, is_used in _gaps(referee) if is_used))
    return referee


def red_codes(referee: GeneralReferee) -> list[str]:
    """Red's pieces, the ordinary ones first. One that was a pawn is listed only if a pawn can become it."""
    pieces, promotion = referee.pieces, referee.maker.promotion
    choices = set().union(*referee.rules.promotion_piece_types.values()) if promotion.like_pawns else set()
    can_arise = [
        code for code in pieces.army[Side.RED] if pieces[code].kind in choices or not pieces[code].once_a_pawn
    ]
    return sorted(can_arise)


def long_steps(referee: GeneralReferee, code: str) -> Iterator[tuple[int, int, list[int], bool]]:
    """Each move that allows a capture en passant: its ends, the squares passed, and if it is the victim."""
    passing, piece = referee.maker.en_passant, referee.pieces[code]
    enemy_pawn = referee.pieces.code(piece.side.other, PAWN) or code
    for origin in referee.geometry.all if code in passing.long_steppers else ():
        # Among enemy pawns, every square that could be recorded is.
        board = enemy_pawn * origin + code + enemy_pawn * (len(referee.geometry.all) - origin - 1)
        for target in referee.movement.reaches[origin][code].quiet:
            marked = passing.squares_after(board, piece.side, Move(origin, target))
            if passed := [square for square in marked if square != target]:
                yield origin, target, passed, piece.kind == PAWN or target in marked


def _gaps(referee: GeneralReferee) -> Iterator[tuple[str, object]]:
    """The values and mixtures of allowed keys that it does not know, each with whether the rules have it."""
    rules = referee.rules
    steps = [step for code in referee.pieces for step in long_steps(referee, code)]
    castlers = set().union(*rules.castling_rooks.values()) if referee.start().castling else set()
    runners = set(rules.flag_piece.values())
    yield JANGGI_CANNON, JANGGI_CANNON in rules.letters
    yield "promotion to a king", KING in rules.letters and any(heirs(rules).values())
    yield "a king in hand", KING in rules.letters and rules.letters[KING] in referee.start().hand.lower()
    yield "castling with flyingGeneral", rules.castling and rules.flying_general
    yield "en passant on several squares", any(len(passed) > 1 for _, _, passed, _ in steps)
    yield "a long step that leaves enPassantRegion", not all(is_victim for *_, is_victim in steps)
    yield f"enclosingDrop = {rules.enclosing_drop}", rules.enclosing_drop not in (None, "top")
    yield f"materialCounting = {rules.material_counting}", rules.material_counting not in DRAW_ODDS
    yield "mustDrop with mustCapture", rules.must_drop and rules.must_capture
    yield "blastOnCapture with hands", rules.blast_on_capture and rules.has_hands
    if rules.extinction_pseudo_royal:
        yield "extinctionPseudoRoyal with hands", rules.has_hands
        yield "pseudo-royal pawns or rooks that castle", rules.extinction_piece_types & {ANY, PAWN, *castlers}
    if rules.flag_move and KING in rules.letters:
        has_duties = rules.must_capture or rules.must_drop or rules.flying_general or castlers
        yield "flagMove with these rules for a king", ANY in runners or (KING in runners and has_duties)
    yield f"more than {MAX_KINDS} kinds of piece", len(red_codes(referee)) > MAX_KINDS
