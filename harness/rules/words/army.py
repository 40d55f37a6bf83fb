"""The board, the pieces and where they may go, in words."""

from collections.abc import Iterator

from harness.rules.family import has_xiangqi_army
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import BISHOP, KING, KNIGHT, PAWN, ROOK, SOLDIER
from harness.rules.stanza.resolve import built_in_rules
from harness.rules.stanza.ruleset import CHESS_FEN
from harness.rules.stanza.values import EVERYWHERE
from harness.rules.words.phrases import Phrases, listed, sentence
from harness.rules.words.strides import in_words
from harness.rules.xiangqi import START_FEN, XIANGQI

STARTS_FROM = "Play starts from"
_OF_CHESS = {PAWN: "fmWfcF", KNIGHT: "N", BISHOP: "B", ROOK: "R", "queen": "Q", KING: "K"}


def sentences(say: Phrases) -> Iterator[str]:
    rules, start = say.rules, say.referee.fen(say.referee.start())
    familiar = has_xiangqi_army(rules)
    if not familiar:
        yield f"The board has {rules.files} files and {rules.ranks} ranks."
    if start != (START_FEN if familiar else CHESS_FEN):
        yield f"{STARTS_FROM} {start}."
    yield from ["The board and the pieces are xiangqi's."] if familiar else _pieces(say)
    usual_rank = built_in_rules(XIANGQI).soldier_promotion_rank if familiar else 1
    if SOLDIER in rules.letters and rules.soldier_promotion_rank != usual_rank:
        yield f"A soldier steps sideways only from its rank {rules.soldier_promotion_rank} on."
    if say.geometry.area(rules.diagonal_lines):
        lines = say.squares(Side.RED, rules.diagonal_lines)
        yield (
            "Generals, wazirs, soldiers, chariots and cannons also follow the diagonal lines "
            f"through {lines}."
        )
    yield from _leader(say)
    yield from _regions(say, familiar=familiar)


def _pieces(say: Phrases) -> Iterator[str]:
    rules = say.rules
    kinds = say.in_order(rules.letters)
    if orthodox := [kind for kind in kinds if _OF_CHESS.get(kind) == rules.moves_of(kind)]:
        names = listed([f"{say.plural(kind)} ({rules.letters[kind].upper()})" for kind in orthodox])
        yield sentence(f"{names} move as in chess")
    for kind in kinds:
        if kind not in orthodox:
            name, letter, moves = say.name(kind), _mark(say, kind), rules.moves_of(kind)
            called = name if name.endswith(letter) else f"{name} ({letter})"
            notation = f" (Betza: {moves})" if kind in rules.betza and moves else ""
            yield f"The {called} {in_words(moves)}{notation}."


def _mark(say: Phrases, kind: str) -> str:
    """As on the board, where a kind that only arises by promotion goes by the piece that it was: `+R`."""
    rules, start = say.rules, say.referee.start()
    lower = [each for each in say.in_order(rules.letters) if rules.promoted_types.get(each) == kind]
    is_in_the_set = rules.letters[kind] in (start.board + start.hand).lower()
    marks = (
        [f"+{rules.letters[each]}" for each in lower]
        if lower and not is_in_the_set
        else [rules.letters[kind]]
    )
    return ", ".join(marks).upper()


def _leader(say: Phrases) -> Iterator[str]:
    rules, start, leader = say.rules, say.referee.start(), say.leader
    codes = {side: say.referee.pieces.of(side, list(filter(say.is_leader, rules.letters))) for side in Side}
    led = [side for side in Side if any(code in start.board + start.hand for code in codes[side])]
    if not led and rules.has_generals:
        yield "There are no generals, and no check."
    elif not (say.royal and led):
        if rules.has_generals and not rules.extinction_pseudo_royal:
            yield "The general is an ordinary piece: there is no check, and no facing rule."
        elif not rules.extinction_pseudo_royal:
            yield "No piece is royal, so there is no check."
    elif len(led) == 1:
        yield f"Only {rules.sides[led[0]]} has a {leader}, which is royal."
    elif rules.flying_general or rules.has_generals:
        yield f"The {leader} is royal, and {'may not' if rules.flying_general else 'may'} face the other one."
    else:
        yield f"The {leader} is royal."


def _regions(say: Phrases, *, familiar: bool) -> Iterator[str]:
    """For xiangqi's pieces, only what differs from xiangqi."""
    rules, usual, area = say.rules, built_in_rules(XIANGQI), say.geometry.area
    groups: dict[tuple[str, str], list[str]] = {}
    for kind in say.in_order(rules.letters):
        changed = {}
        for side in Side:
            region = rules.regions.get((side, kind), EVERYWHERE)
            due = usual.regions.get((side, usual.scope.kind(rules.letters[kind]))) if familiar else None
            if area(region) != area(due or EVERYWHERE):
                where = say.squares(side, region).replace("its own", "their")
                changed[side] = f"keep to {where}".replace("keep to the whole board", "may go anywhere")
        if len(changed) == len(Side) and changed[Side.RED] == changed[Side.BLACK]:
            groups.setdefault(("", changed[Side.RED]), []).append(kind)
        else:
            for side, where in changed.items():
                groups.setdefault((f"{rules.sides[side]}'s ", where), []).append(kind)
    for (whose, where), kinds in groups.items():
        yield sentence(f"{whose}{say.plurals(kinds)} {where.replace('to all but', 'off')}")
