"""A rule set in words.

>>> describe(Switches(must_capture=True))[0]
'Captures are compulsory, among the legal moves.'
"""

from collections.abc import Iterable, Iterator, Sequence

from harness.counts import plural
from harness.rules.protocol import Side
from harness.rules.xiangqi.board import (
    EVERYWHERE,
    GENERAL,
    KIND_NAMES,
    KINDS,
    NAMES,
    OWN_HALF,
    PALACE,
    letter,
)
from harness.rules.xiangqi.fen import START_FEN, parse_fen
from harness.rules.xiangqi.switches import ALL_PIECES, Switches, Value

_VERBS = {Value.WIN: "wins", Value.LOSS: "loses", Value.DRAW: "draws"}


def describe(rules: Switches, *, fewer_pieces: bool = False) -> list[str]:
    """A sentence for each rule. Whatever is not said of the pieces' moves is as in xiangqi."""
    stalls = _stalls(rules, fewer_pieces)
    return [*_captures(rules), *_general(rules), *_regions(rules), *_endings(rules), *stalls]


def _listed(words: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else words[0]


def _plurals(kinds: Iterable[str]) -> list[str]:
    return [f"{KIND_NAMES[kind]}s" for kind in kinds]


def _captures(rules: Switches) -> Iterator[str]:
    if rules.must_capture:
        yield f"Captures are compulsory{', among the legal moves' if rules.royal else ''}."
    else:
        yield "Captures are optional."
    if rules.blast:
        spared = f", except {_listed(_plurals(rules.blast_immune))}" if rules.blast_immune else ""
        yield f"A capture also removes the capturer and the pieces on the eight squares around{spared}."


def _general(rules: Switches) -> Iterator[str]:
    board = parse_fen(rules.start_fen).board
    led = [side for side in Side if letter(side, GENERAL) in board]
    if rules.start_fen != START_FEN:
        yield f"Play starts from {rules.start_fen}."
    if not led:
        yield "There are no generals, and no check."
    elif not rules.royal:
        yield "The general is an ordinary piece: there is no check, and no facing rule."
    elif len(led) == 1:
        yield f"Only {led[0].title()} has a general, which is royal."
    else:
        yield f"The general is royal, and {'may not' if rules.flying_general else 'may'} face the other one."


def _regions(rules: Switches) -> Iterator[str]:
    usual = Switches()
    groups: dict[tuple[str, str], list[str]] = {}
    for kind in KINDS:
        pieces = {side: letter(side, kind) for side in Side}
        changed = {
            side: _whereabouts(side, rules.region(piece))
            for side, piece in pieces.items()
            if rules.region(piece) != usual.region(piece)
        }
        if len(changed) == len(Side) and changed[Side.RED] == changed[Side.BLACK]:
            groups.setdefault(("", changed[Side.RED]), []).append(kind)
        else:
            for side, where in changed.items():
                groups.setdefault((f"{side}'s ", where), []).append(kind)
    for (whose, where), kinds in groups.items():
        yield f"{whose}{_listed(_plurals(kinds))} {where}.".capitalize()


def _whereabouts(side: Side, region: frozenset[int]) -> str:
    named = {
        EVERYWHERE: "may go anywhere",
        PALACE[side]: "keep to the palace",
        OWN_HALF[side]: "keep to their own side of the river",
    }
    if region in named:
        return named[region]
    verb, squares = min(("keep to", region), ("keep off", EVERYWHERE - region), key=lambda way: len(way[1]))
    return f"{verb} {' '.join(NAMES[square] for square in sorted(squares))}"


def _endings(rules: Switches) -> Iterator[str]:
    if rules.extinction_value and rules.extinction_kinds:
        shortages = [_shortage(rules, kind) for kind in rules.extinction_kinds]
        yield f"A side {_VERBS[rules.extinction_value]} when it has {_listed(shortages, 'or')}."
    if rules.royal:
        yield f"A side that is mated {_VERBS[rules.checkmate_value]}."
    verb = _VERBS[rules.stalemate_value]
    if rules.stalemate_by_count and rules.stalemate_value is not Value.DRAW:
        yield f"At a stalemate the side with fewer pieces {verb}, and equal armies draw."
    else:
        yield f"A side that {'is stalemated' if rules.royal else 'has no move'} {verb}."


def _shortage(rules: Switches, kind: str) -> str:
    noun = "piece" if kind == ALL_PIECES else KIND_NAMES[kind]
    if not rules.extinction_count:
        return f"no {noun} left"
    return f"at most {plural(rules.extinction_count, noun)} left"


def _stalls(rules: Switches, fewer_pieces: bool) -> Iterator[str]:
    stalls = "stalls" if fewer_pieces else "is drawn"
    if rules.move_limit:
        yield f"The game {stalls} after {2 * rules.move_limit} plies without a capture."
    if rules.repetition_limit:
        # The value is that of the side to move, and it is the other side that has just repeated.
        result = {
            Value.WIN: "the side that has just moved loses",
            Value.LOSS: "the side that has just moved wins",
            Value.DRAW: f"the game {stalls}",
        }[Value.DRAW if fewer_pieces else rules.repetition_value]
        yield f"When a position has occurred {rules.repetition_limit} times, {result}."
        if rules.perpetual_check_loses and rules.royal:
            both = "it stalls" if fewer_pieces else "they draw"
            yield f"But a side that has checked throughout the repetition loses; if both have, {both}."
    if fewer_pieces:
        if rules.guards_stay_home:
            yield "The game stalls at once when no chariot, horse, cannon or soldier is left."
        yield "A stalled game goes to the side with fewer pieces, and equal armies draw."
    if rules.chasing:
        yield "The referee does not apply the engine's chasing rule, and marks each result it could change."
