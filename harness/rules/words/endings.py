"""How a game ends, in words."""

from collections.abc import Iterator

from harness.counts import plural
from harness.rules.general.endings.stalls import ENDLESS_PLIES, FREE_CHECKS
from harness.rules.protocol import Reason, Side
from harness.rules.stanza.pieces import ANY, KING
from harness.rules.stanza.values import Value
from harness.rules.words.phrases import VERBS, Phrases, listed

_FAVOURED = {
    "janggi": "the side with more of janggi's points, of which {black} is given 1.5",
    "unweighted": "the side with more pieces",
    "whitedrawodds": "{red}",
    "blackdrawodds": "{black}",
}
_WINGS = {"K": "{red} kingside", "Q": "{red} queenside", "k": "{black} kingside", "q": "{black} queenside"}
_NO_LIMIT = f"The rules set no limit to a game, so the harness draws it after {ENDLESS_PLIES:,} plies."
_FEWER_PIECES = "A stalled game goes to the side with fewer pieces, and equal armies draw."
#: These have a winner only by a count of material.
COUNTED_OUT = (Reason.BIKJANG, Reason.DOUBLE_PASS, Reason.FULL_BOARD)


def on_the_board(say: Phrases) -> Iterator[str]:
    for rule in (_extinction, _flags, _connections, _checks, _castling, _mate, _stalemate):
        yield from rule(say)


def behind(say: Phrases, reason: str, *, fewer_pieces: bool, has_winner: bool) -> Iterator[str]:
    """The rules by which a game has ended. There are none to quote where the reason says it all."""
    match reason:
        case Reason.EXTINCTION | Reason.GENERAL_LOST | Reason.BARE_GENERAL:
            yield from _extinction(say)
        case Reason.KING_EXPLODED:
            yield "A side loses when its king is caught in the blast of a capture."
        case Reason.FLAG | Reason.KING_ON_HILL | Reason.RACE:
            yield from _flags(say)
        case Reason.CONNECTION:
            yield from _connections(say)
        case Reason.CHECK_COUNT | Reason.THIRD_CHECK:
            yield from _checks(say)
        case Reason.CASTLING:
            yield from _castling(say)
        case Reason.CHECKMATE:
            yield from _mate(say)
        case Reason.STALEMATE:
            yield from _stalemate(say)
        case Reason.PROGRESS_CLOCK:
            yield from _clock(say, fewer_pieces=fewer_pieces)
        case Reason.REPETITION | Reason.PERPETUAL_CHECK | Reason.PERPETUAL_CHASE:
            yield from _repetition(say, fewer_pieces=fewer_pieces)
        case Reason.TURN_LIMIT:
            yield _NO_LIMIT
        case Reason.COUNTING:
            yield from _count(say)
    is_a_stall = reason in (Reason.PROGRESS_CLOCK, Reason.REPETITION, Reason.DEAD_POSITION)
    is_a_stalemate = reason == Reason.STALEMATE and say.rules.stalemate_value is Value.DRAW
    if fewer_pieces and is_a_stall:
        yield _FEWER_PIECES
    elif has_winner and (is_a_stall or is_a_stalemate or reason in COUNTED_OUT):
        yield from _tie_break(say)


def _flags(say: Phrases) -> Iterator[str]:
    return say.for_each_side(lambda side: _flag(say, side))


def _checks(say: Phrases) -> Iterator[str]:
    if (rules := say.rules).check_counting:
        red, black = say.referee.start().checks
        uneven = f"{red} checks as {rules.sides.red}, or {black} as {rules.sides.black}"
        due = plural(red, "check") if red == black else uneven
        yield f"A side wins by giving {due}."


def _castling(say: Phrases) -> Iterator[str]:
    if say.rules.castling_wins:
        ways = listed([say.named(_WINGS[right]) for right in say.rules.castling_wins])
        yield f"Castling wins for {ways}, and a side that can no longer castle so loses."


def _has_check(say: Phrases) -> bool:
    return say.royal or say.rules.extinction_pseudo_royal


def _mate(say: Phrases) -> Iterator[str]:
    if _has_check(say):
        yield f"A side that is mated {VERBS[say.rules.checkmate_value]}."


def _stalemate(say: Phrases) -> Iterator[str]:
    rules, verb = say.rules, VERBS[say.rules.stalemate_value]
    if rules.stalemate_piece_count and rules.stalemate_value is not Value.DRAW:
        yield f"At a stalemate the side with fewer pieces {verb}, and equal armies draw."
    else:
        yield f"A side that {'is stalemated' if _has_check(say) else 'has no move'} {verb}."


def _extinction(say: Phrases) -> Iterator[str]:
    rules, most = say.rules, say.rules.extinction_piece_count
    kinds = say.in_order(rules.extinction_piece_types)
    if ANY in rules.extinction_piece_types:
        kinds.append(ANY)
    if not (rules.extinction_value and rules.can_run_out and kinds):
        return
    shortages = [
        f"at most {say.so_many(most, kind)} left" if most else f"no {say.name(kind)} left" for kind in kinds
    ]
    needed = rules.extinction_opponent_piece_count
    proviso = f", if the other side has at least {needed}" if needed else ""
    yield f"A side {VERBS[rules.extinction_value]} when it has {listed(shortages, 'or')}{proviso}."
    if rules.extinction_claim:
        yield "It may first make one move, if that could bring the other side down too."


def _flag(say: Phrases, side: Side) -> str:
    rules, kind = say.rules, say.rules.flag_piece[side]
    if not say.geometry.area(rules.flag_region[side]):
        return ""
    number = rules.flag_piece_count
    runners = say.one_of([kind]) if number == 1 else f"{number} {say.plural(kind)}"
    # In a race of kings only the side that starts second may still draw level.
    is_a_race = rules.flag_piece[side.other] == KING
    has_a_reply = rules.flag_move and (side is Side.RED if is_a_race else not rules.flag_piece_safe)
    provisos = [
        ", out of attack" if rules.flag_piece_safe else "",
        ", or one if other pieces fill the rest" if rules.flag_piece_blocked_win else "",
        ", after which the other side has a last move" if has_a_reply else "",
    ]
    return f"a side wins by bringing {runners} to {_goal(say, side)}{''.join(provisos)}"


def _goal(say: Phrases, side: Side) -> str:
    """Ranks that both sides make for go by their numbers, since one's last rank is the other's first."""
    geometry, regions = say.geometry, say.rules.flag_region
    area = geometry.area(regions[side])
    ranks = sorted({geometry.rank(Side.RED, square) for square in area})
    if area == geometry.area(regions[side.other]) and len(area) == len(ranks) * geometry.files:
        return f"{'ranks' if len(ranks) > 1 else 'rank'} {listed(list(map(str, ranks)))}"
    return say.squares(side, regions[side])


def _connections(say: Phrases) -> Iterator[str]:
    rules, verb = say.rules, VERBS[say.rules.connect_value]
    pieces = say.plurals(rules.connect_piece_types or [ANY])
    ways = {
        "rank": rules.connect_horizontal,
        "file": rules.connect_vertical,
        "diagonal": rules.connect_diagonal,
    }
    line = f"a {listed([name for name, counts in ways.items() if counts], 'or')}"
    if rules.connect_n:
        yield f"A side {verb} with {rules.connect_n} {pieces} in a row along {line}."
    if rules.collinear_n:
        yield f"A side {verb} with {rules.collinear_n} {pieces} on {line}, with any gaps."
    if rules.connect_nxn:
        yield f"A side {verb} with a solid square of {rules.connect_nxn} by {rules.connect_nxn} {pieces}."

    def chain(side: Side) -> str:
        ends = [
            say.squares(side, regions[side]) for regions in (rules.connect_region1, rules.connect_region2)
        ]
        words = f"a chain of {pieces} from {ends[0]} to {ends[1]} {verb}"
        return words if rules.connect_region1[side] else ""

    yield from say.for_each_side(chain)


def stalls(say: Phrases, *, fewer_pieces: bool) -> Iterator[str]:
    yield from _clock(say, fewer_pieces=fewer_pieces)
    if say.rules.n_fold_rule:
        yield from _repetition(say, fewer_pieces=fewer_pieces)
    elif not say.rules.n_move_rule:
        yield _NO_LIMIT
    if say.referee.endings.stalls.drawn_as:
        yield "The game is drawn once neither side has the pieces to win."
    yield from _count(say)
    if fewer_pieces:
        if say.referee.endings.stalls.guards_stay_home:
            yield "The game stalls at once when no chariot, horse, cannon or soldier is left."
        yield _FEWER_PIECES
    else:
        yield from _tie_break(say)


def _clock(say: Phrases, *, fewer_pieces: bool) -> Iterator[str]:
    rules, stalls = say.rules, "stalls" if fewer_pieces else "is drawn"
    if rules.n_move_rule:
        movers = say.in_order(rules.n_move_rule_types[Side.RED] | rules.n_move_rule_types[Side.BLACK])
        progress = ["a capture", "a drop"] if rules.piece_drops else ["a capture"]
        if movers:
            progress.append(f"a move of {say.one_of(movers)}")
        yield f"The game {stalls} after {2 * rules.n_move_rule} plies without {listed(progress, 'or')}."
        if rules.chasing_rule:
            yield f"Of a side's checks in that time, only the first {FREE_CHECKS} count."


def _count(say: Phrases) -> Iterator[str]:
    if counting := say.rules.counting_rule:
        yield f"An endgame is drawn unless it is won within the {counting} count for its material."


def _tie_break(say: Phrases) -> Iterator[str]:
    if counting := say.rules.material_counting:
        yield f"A game that would be drawn goes to {say.named(_FAVOURED[counting])}."


def _repetition(say: Phrases, *, fewer_pieces: bool) -> Iterator[str]:
    rules, value = say.rules, Value.DRAW if fewer_pieces else say.rules.n_fold_value
    if value is Value.DRAW:
        result = f"the game {'stalls' if fewer_pieces else 'is drawn'}"
    elif rules.n_fold_value_absolute:
        result = f"{rules.sides.red} {VERBS[value]}"
    else:  # The value is that of the side to move, and it is the other side that has just repeated.
        result = f"the side that has just moved {'loses' if value is Value.WIN else 'wins'}"
    yield f"When a position has occurred {rules.n_fold_rule} times, {result}."
    both = "it stalls" if fewer_pieces else "they draw"
    if rules.perpetual_check_illegal and say.royal:
        yield f"But a side that has checked throughout the repetition loses; if both have, {both}."
    if rules.chasing_rule:
        yield f"A side that chases one piece throughout it loses, by the Asian rules; if both do, {both}."
