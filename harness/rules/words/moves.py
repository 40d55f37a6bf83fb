"""Captures, promotion, castling, drops and walls, in words."""

from collections.abc import Iterator
from functools import partial

from harness.rules.protocol import Side
from harness.rules.stanza import betza
from harness.rules.stanza.pieces import ANY, PAWN
from harness.rules.stanza.values import EVERYWHERE, FILE_LETTERS
from harness.rules.words.phrases import Phrases, listed, sentence

_FLIPS = {
    "reversi": "Enemy pieces change sides when they are enclosed in a line by the piece that arrives.",
    "ataxx": "Enemy pieces change sides when a piece arrives next to them.",
    "quadwrangle": "Enemy pieces change sides when a piece moves next to them, "
    "or is dropped there beside a friend.",
}
_DROPS = {
    "reversi": "must enclose an enemy piece",
    "ataxx": "must land next to a friend",
    "quadwrangle": "must land next to a friend",
    "snort": "may not land orthogonally next to an enemy",
    "anyside": "slides in from any edge, as far as it can",
    "top": "falls down its file",
}
_WALLS = {
    "arrow": "a wall, where the piece that has moved could go next",
    "duck": "the duck, which blocks its square until it is moved again",
    "edge": "a wall, at an edge or next to another wall",
    "past": "a wall, on the square just left",
    "static": "a wall, on any empty square",
}


def captures(say: Phrases) -> Iterator[str]:
    rules = say.rules
    if rules.must_capture:
        yield f"Captures are compulsory{', among the legal moves' if say.royal else ''}."
    elif any(stride.captures for kind in rules.letters for stride in betza.parse(rules.moves_of(kind))):
        yield "Captures are optional."
    if rules.blast_on_capture:
        spared = say.plurals(rules.blast_immune_types | {PAWN})
        but = spared and f", except {spared}"
        yield f"A capture also removes the capturer and the pieces on the eight squares around{but}."
    if immune := say.plurals(rules.mutually_immune_types):
        yield sentence(f"{immune} cannot capture their own kind")
    if petrified := say.plurals(rules.petrify_on_capture_types):
        yield sentence(f"{petrified} turn into walls as they capture")
    if rules.flip_enclosed_pieces:
        yield _FLIPS[rules.flip_enclosed_pieces]


def sentences(say: Phrases) -> Iterator[str]:
    rules = say.rules
    if not rules.checking and say.royal:
        yield "No move may give check."
    for clause in (_long_steps, _en_passant, _promotion, _turning, _castling, _drops, _walls, _passing):
        yield from say.for_each_side(partial(clause, say))
    limited = [kind for kind, most in rules.promotion_limit.items() if most and kind in rules.letters]
    if limits := [say.so_many(rules.promotion_limit[kind], kind) for kind in limited]:
        yield f"No promotion may give a side more than {listed(limits, 'or')}."
    if rules.seirawan_gating:
        yield "When a piece first leaves the back rank, a piece from the hand may enter on its square."
    yield from _drop_rules(say) if rules.piece_drops else ()


def _long_steps(say: Phrases, side: Side) -> str:
    regions = {"two": say.rules.double_step_region[side], "three": say.rules.triple_step_region[side]}
    steps = [
        f"{n} squares from {say.squares(side, at)}" for n, at in regions.items() if say.geometry.area(at)
    ]
    if PAWN not in say.rules.letters:
        return ""
    return f"a pawn may step {listed(steps)}" if steps else "a pawn has no double step"


def _en_passant(say: Phrases, side: Side) -> str:
    rules, en_passant = say.rules, say.referee.maker.en_passant
    regions = (rules.double_step_region[side.other], rules.triple_step_region[side.other])
    if not (en_passant.long_steppers and any(regions)):
        return ""
    if not (en_passant.capturers[side] and en_passant.regions[side]):
        return "there is no capture en passant"
    region = rules.en_passant_region[side]
    where = "" if region == EVERYWHERE else f" on {say.squares(side, region)}"
    return f"{say.plurals({PAWN, *rules.en_passant_types[side]} - {ANY})} capture en passant{where}"


def _promotion(say: Phrases, side: Side) -> str:
    rules = say.rules
    pawns, choices = {PAWN, *rules.promotion_pawn_types[side]} - {ANY}, rules.promotion_piece_types[side]
    if not (
        say.in_order(pawns) and say.in_order(choices) and say.geometry.area(rules.promotion_region[side])
    ):
        return ""
    verb = "promotes" if rules.mandatory_pawn_promotion and not rules.sittuyin_promotion else "may promote"
    zone = say.squares(side, rules.promotion_region[side])
    return f"{say.one_of(pawns)} {verb} to {say.one_of(choices)} on {zone}"


def _turning(say: Phrases, side: Side) -> str:
    rules = say.rules
    higher = {kind: rules.promoted_types.get(kind) for kind in say.in_order(rules.letters)}
    pairs = [
        f"{say.name(kind)} to {say.name(new)}" for kind, new in higher.items() if new and new in rules.letters
    ]
    zone = say.squares(side, rules.promotion_region[side])
    return f"a move into, within or out of {zone} may promote: {listed(pairs)}" if pairs else ""


def _castling(say: Phrases, side: Side) -> str:
    rules, start = say.rules, say.referee.start()
    if not (any(right.side is side for right in start.castling) or rules.castling_dropped_piece):
        return "there is no castling" if PAWN in rules.letters else ""
    files = (FILE_LETTERS[file - 1] for file in (rules.castling_queenside_file, rules.castling_kingside_file))
    king, rook = say.name(rules.castling_king[side]), say.one_of(rules.castling_rooks[side])
    return f"the {king} may castle with {rook}, to file {' or '.join(files)}"


def _drops(say: Phrases, side: Side) -> str:
    region = say.rules.drop_region[side]
    where = "an empty square" if region == EVERYWHERE else say.squares(side, region)
    return f"a piece in hand may be dropped on {where}, in place of a move" if say.rules.piece_drops else ""


def _drop_rules(say: Phrases) -> Iterator[str]:
    rules = say.rules
    if rules.must_drop:
        yield f"A side that can drop {say.one_of([rules.must_drop_type])} must."
    if not rules.drop_checks:
        yield "No drop may give check."
    if rules.drop_no_doubled in rules.letters:
        many = "one" if rules.drop_no_doubled_count == 1 else rules.drop_no_doubled_count
        yield f"No {say.name(rules.drop_no_doubled)} may be dropped on a file where the side has {many}."
    if rules.enclosing_drop:
        yield f"A dropped piece {_DROPS[rules.enclosing_drop]}."
    if rules.enclosing_drop and rules.enclosing_drop_start:
        yield f"The first drops fill {say.squares(Side.RED, rules.enclosing_drop_start)}."


def _walls(say: Phrases, side: Side) -> str:
    rule, region = say.rules.walling_rule, say.rules.walling_region[side]
    if not rule:
        return ""
    who = "a side may place" if say.rules.wall_or_move else "each move also places"
    where = "" if region == EVERYWHERE else f", within {say.squares(side, region)}"
    return f"{who} {_WALLS[rule]}{where}"


def _passing(say: Phrases, side: Side) -> str:
    if say.rules.pass_on_stalemate[side]:
        return "a side with no move passes, and two passes running end the game"
    return "a side may pass, and two passes running end the game" if say.rules.passing[side] else ""
