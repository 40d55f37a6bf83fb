"""A training's curve, and what it has come to."""

from collections.abc import Sequence

from harness.analysis.statistics import Estimate
from harness.counts import plural
from harness.players.checkpoint import Margin, Point, Trial
from harness.report.text.layout import table
from harness.report.text.match import elo_words

BAR = 20


def estimate(margin: Margin) -> Estimate:
    return Estimate(margin.value, margin.low, margin.high)


def point_text(point: Point) -> str:
    scores = [f"{score:.0%} against {name}" for name, score in point.scores.items()]
    if point.trial and point.trial.over_best:
        scores.append(f"{elo_words(estimate(point.trial.over_best))} Elo against the best net")
    verdict = "" if not point.trial else " It is kept." if point.trial.kept else " It is not kept."
    return f"After {plural(point.games, 'game')}: {', '.join(scores)}.{verdict}"


def curve_text(curve: Sequence[Point]) -> str:
    headings = ["Games", "Minutes", *(f"Score against {name}" for name in curve[-1].scores)]
    rows = []
    for point in curve:
        bars = (f"{each:>4.0%} {'#' * round(BAR * each):<{BAR}}" for each in point.scores.values())
        rows.append([point.games, f"{point.seconds / 60:.1f}", *bars, *_trial_cells(point.trial)])
    return table(headings + (["Elo", "Elo against the best", "Kept"] if curve[-1].trial else []), rows)


def _trial_cells(trial: Trial | None) -> list[str]:
    if not trial:
        return []
    over_best = elo_words(estimate(trial.over_best)) if trial.over_best else ""
    return [elo_words(estimate(trial.elo)), over_best, "yes" if trial.kept else "no"]
