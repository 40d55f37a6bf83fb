"""From a value that knows no history to the one under the rules, with the clock, repetition and the count."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from harness.proof.harassment import harassment
from harness.rules import DRAW, Reason, Side, Value, Variant
from harness.rules.general.endings.material import favoured
from harness.rules.general.endings.stalls import ENDLESS_PLIES
from harness.rules.general.pieces import count
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import PAWN
from harness.search.core.cursor import Cursor
from harness.search.core.encoder import Encoder
from harness.search.exact.layout import DECISIVE, MATE, MISSING, RUN_BITS, RUN_LIMIT
from harness.search.exact.probing import Oracle, TableOracle, best_move
from harness.search.exact.shelf import Shelf
from harness.store.tables import StoredTables

DRAW_ODDS = "draw-odds"


@dataclass(frozen=True)
class ExactValue:
    #: None where it is not known.
    value: Value
    #: To the end of a win.
    plies: int | None = None
    #: The rule that has changed the value, or that leaves it unknown: a `Reason`, or DRAW_ODDS.
    rule: str | None = None
    #: The win that there would be without that rule.
    otherwise: tuple[Side, int] | None = None

    def one_ply_earlier(self) -> Self:
        """As the value of the move that has led here."""
        otherwise = self.otherwise and (self.otherwise[0], self.otherwise[1] + 1)
        return replace(self, plies=None if self.plies is None else self.plies + 1, otherwise=otherwise)

    @property
    def awaits_the_clock(self) -> bool:
        return self.value is None and self.rule is Reason.PROGRESS_CLOCK


def _win(state: Position, stored: int) -> tuple[Side, int] | None:
    if abs(stored) < DECISIVE:
        return None
    return state.turn if stored > 0 else state.turn.other, MATE - abs(stored)


def _stalled(referee: GeneralReferee, state: Position, draw: ExactValue) -> ExactValue:
    """What a draw comes to, if the rules give draws to one side. They do not give it those by a count."""
    rules = referee.rules
    if not rules.material_counting:
        return draw
    is_sure = not rules.counting_rule and (rules.n_move_rule or rules.n_fold_rule)
    return replace(draw, value=favoured(referee.movement, state) if is_sure else None, rule=DRAW_ODDS)


def _plies_left(referee: GeneralReferee, state: Position) -> dict[Reason, float]:
    """By rule: the longest win that it is sure to allow."""
    rules, counting = referee.rules, referee.maker.counting
    counted = state.count.limit - state.count.plies + 1 if state.count else math.inf
    return {
        Reason.COUNTING: min(counted, counting.shortest(state.board)) if counting else math.inf,
        Reason.TURN_LIMIT: math.inf if rules.n_move_rule or rules.n_fold_rule else ENDLESS_PLIES - state.ply,
        Reason.PROGRESS_CLOCK: 2 * rules.n_move_rule - state.clock if rules.n_move_rule else math.inf,
    }


def safe_plies(referee: GeneralReferee, state: Position) -> float:
    """A win in no more plies is over before any clock or count."""
    return min(_plies_left(referee, state).values())


def _plies_of_a_fixed_count(referee: GeneralReferee, state: Position, winner: Side) -> int | None:
    """Against a bare king and with no pawns, nothing can change the count, and it is a plain limit."""
    pieces = referee.pieces
    if count(state.board, pieces.army[winner.other]) > 1 or count(state.board, pieces.both([PAWN])):
        return None
    if not state.count and state.turn is winner:
        after = referee.play(state, referee.legal_moves(state)[0]).count
        return after.limit - after.plies + 2 if after else None
    return state.count.limit - state.count.plies + 1 if state.count else None


def judge(encoder: Encoder, oracle: Oracle, state: Position) -> ExactValue:
    """Where it `awaits_the_clock`, `judge_by_the_clock` can say more."""
    referee = encoder.referee
    if (outcome := referee.outcome(state)) and (outcome.winner or not referee.legal_moves(state)):
        return ExactValue(outcome.value, 0 if outcome.winner else None)
    stored = oracle.value(encoder.position(state).base)
    win, barred = _win(state, stored), encoder.barred_states(state)
    if outcome:
        return ExactValue(DRAW, rule=outcome.reason if win else None, otherwise=win)
    if stored == MISSING:
        return ExactValue(None)
    if not win:
        is_doubted = barred or RUN_LIMIT in (stored & RUN_LIMIT, stored >> RUN_BITS)
        rule = harassment(referee.rules) if is_doubted else None
        return ExactValue(None, rule=rule) if rule else _stalled(referee, state, ExactValue(DRAW))
    (winner, plies), left = win, _plies_left(referee, state)
    if referee.maker.counting and (fixed := _plies_of_a_fixed_count(referee, state, winner)) is not None:
        if plies > fixed and not harassment(referee.rules):
            return ExactValue(DRAW, rule=Reason.COUNTING, otherwise=win)
        left[Reason.COUNTING] = fixed
    # The quickest win passes only through quicker ones. The clock may call for one that passes through any.
    wins = filter(None, (_win(each, oracle.value(encoder.position(each).base)) for each in barred))
    is_late = plies > left[Reason.PROGRESS_CLOCK]
    if any(side is winner and (length < plies or is_late) for side, length in wins):
        return ExactValue(None, rule=Reason.REPETITION, otherwise=win)
    for rule, most in left.items():
        if plies > most:
            return ExactValue(None, rule=rule, otherwise=win)
    return ExactValue(*win)


def judge_by_the_clock(encoder: Encoder, state: Position, before: ExactValue, stored: int) -> ExactValue:
    """`stored` is the value that a graph gives at the position's clock."""
    referee, rules = encoder.referee, encoder.referee.rules
    if not (win := _win(state, stored)):
        # To hold out, the loser may need moves that it must not repeat.
        if doubt := harassment(rules):
            return replace(before, rule=doubt)
        return _stalled(referee, state, replace(before, value=DRAW))
    if (
        rules.captures_to_hand and rules.n_fold_rule
    ):  # To reset the clock, the winner may go round in circles.
        return replace(before, rule=Reason.REPETITION)
    if win[1] > _plies_left(referee, state)[Reason.COUNTING]:
        return replace(before, rule=Reason.COUNTING)
    # Under the chasing rule, many checks hold the clock, and so may allow a quicker win.
    return ExactValue(win[0]) if rules.chasing_rule and win != before.otherwise else ExactValue(*win)


def best_line(encoder: Encoder, oracle: Oracle, state: Position) -> list[str]:
    """The quickest win against the longest defence, where the history has no part in it."""
    cursor, line = Cursor(encoder, encoder.position(state).base), list[str]()
    for _ in range(judge(encoder, oracle, state).plies or 0):
        if not (move := best_move(cursor, oracle)):
            break
        line.append(encoder.text(move))
        cursor.push(move, 0)
    return line


@lru_cache(maxsize=2)
def _reader(variant: Variant, stored: StoredTables) -> tuple[Shelf, TableOracle]:
    return (shelf := Shelf(variant)), TableOracle(shelf)


def by_stored_tables(variant: Variant, stored: StoredTables, state: Position) -> ExactValue:
    shelf, oracle = _reader(variant, stored)
    return judge(shelf.materials.encoder, oracle, state) if shelf.cover(stored, state) else ExactValue(None)
