"""What keeps a rule set from being playable: a solved start, or a figure whose whole interval is bad."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from harness.analysis.run import Run
from harness.analysis.short_wins import short_win
from harness.analysis.statistics import Estimate
from harness.analysis.unwinnable import BY_THE_RULES, why_unwinnable
from harness.game import Game
from harness.proof.outcomes import COMPUTED, solutions
from harness.rules import DRAW, Value, Variant
from harness.store.specs import Spec

#: A playable rule set is not surely beyond any of these: a side's score, the draws, the mean length in
#: plies, and the Elo for ten times the nodes.
HIGHEST_SCORE, MOST_DRAWS, FEWEST_PLIES, LEAST_SKILL = 0.6, 0.7, 16, 50
#: Nor do its games come down to so few different ones, each played so often on average.
FEW_GAMES, MANY_REPEATS = 10, 4


class Fault(StrEnum):
    """From the worst."""

    UNWINNABLE = "unwinnable"
    WON_BY_FORCE = "won-by-force"
    SOLVED_DRAW = "solved-draw"
    NEVER_WON = "never-won"
    FEW_LINES = "few-lines"
    UNBALANCED = "unbalanced"
    DRAWISH = "drawish"
    SHORT = "short"
    NO_SKILL = "no-skill"


#: These owe nothing to the games, so no number of games changes them.
SETTLED = (Fault.UNWINNABLE, Fault.WON_BY_FORCE, Fault.SOLVED_DRAW)


@dataclass(frozen=True)
class SolvedStart:
    value: Value
    #: `proof`, `computed`, `solver's word` or `the rules`.
    basis: str
    #: A win against the longest defence, or best play in a draw.
    line: Sequence[str] = ()
    #: Whether neither side can win, even with the other's help.
    is_unwinnable: bool = False

    @property
    def fault(self) -> Fault:
        if self.is_unwinnable:
            return Fault.UNWINNABLE
        return Fault.SOLVED_DRAW if self.value == DRAW else Fault.WON_BY_FORCE


def solved_start(variant: Variant, runs: Iterable[Run[Spec]], line: Sequence[str] = ()) -> SolvedStart | None:
    """By the runs' outcomes, with every certificate checked. `line` is best play, if the survey found it."""
    game, runs = Game(variant), list(runs)
    if outcome := game.outcome():
        return SolvedStart(outcome.value, BY_THE_RULES, is_unwinnable=not outcome.winner)
    start = game.line()
    known = solutions(outcome for run in runs for outcome in run.checked_outcomes(start.__eq__))
    if start not in known:
        # No run holds what the referee found alone, so it looks again.
        won = short_win(variant) if line else None
        return SolvedStart(won[0], COMPUTED, won[1]) if won else None
    wins = [certificate.main_line() for run in runs for _, certificate in run.proofs(start.__eq__)]
    return SolvedStart(*known[start], min(wins, key=len, default=line))


def unwinnable_start(variant: Variant) -> SolvedStart | None:
    basis = why_unwinnable(variant)
    return SolvedStart(DRAW, basis, is_unwinnable=True) if basis else None


def find_faults(
    solved: SolvedStart | None,
    estimates: Mapping[str, Estimate | None],
    different_games: int,
    played: int,
    *,
    never_won: bool = False,
) -> list[Fault]:
    """The worst first. Little that the games show of a solved rule set is to the point."""
    if solved:
        is_lifeless = never_won and solved.fault is Fault.SOLVED_DRAW
        return [solved.fault, Fault.NEVER_WON] if is_lifeless else [solved.fault]

    def is_above(key: str, limit: float) -> bool:
        return (found := estimates.get(key)) is not None and found.low is not None and found.low > limit

    def is_below(key: str, limit: float) -> bool:
        return (found := estimates.get(key)) is not None and found.high is not None and found.high < limit

    shown = {
        Fault.NEVER_WON: never_won,
        Fault.FEW_LINES: different_games <= FEW_GAMES and played >= MANY_REPEATS * max(different_games, 2),
        Fault.UNBALANCED: is_above("red_score", HIGHEST_SCORE) or is_below("red_score", 1 - HIGHEST_SCORE),
        Fault.DRAWISH: is_above("draw_rate", MOST_DRAWS) and not never_won,
        Fault.SHORT: is_below("plies", FEWEST_PLIES),
        Fault.NO_SKILL: is_below("skill", LEAST_SKILL) and not never_won,
    }
    return [fault for fault, is_shown in shown.items() if is_shown]
