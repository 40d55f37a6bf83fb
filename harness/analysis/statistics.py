"""Intervals and tests for match results.

Two games from one opening are not independent, so Elo is worked out from pairs. A pair scores 0, 1/4,
1/2, 3/4 or 1, and the interval and the SPRT both come from the likelihood of those five counts.

>>> [round(bound, 4) for bound in wilson(81, 263)]
[0.2553, 0.3662]
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import mul
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
#: The SPRT's chance of each kind of error.
ERROR_RATE = 0.05
SPRT_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)

#: How many pairs had each of PAIR_SCORES.
Pairs = Sequence[int]


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share. There must be a trial."""
    centre = (successes + Z * Z / 2) / (trials + Z * Z)
    radius = Z * math.sqrt(successes * (trials - successes) / trials + Z * Z / 4) / (trials + Z * Z)
    return max(centre - radius, 0.0), min(centre + radius, 1.0)


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


@dataclass(frozen=True)
class Estimate:
    """With a 95% interval, which may be open at an end."""

    value: float
    low: float | None
    high: float | None


def mean_score(pairs: Pairs) -> Estimate:
    """With its profile likelihood interval. There must be a pair."""
    mean = sum(n * score for n, score in zip(pairs, PAIR_SCORES, strict=True)) / sum(pairs)
    bounds = (
        edge if mean == edge else _bisect(lambda score: _misfit(pairs, score) < Z * Z / 2, mean, edge)
        for edge in (0, 1)
    )
    return Estimate(mean, *bounds)


def elo(pairs: Pairs) -> Estimate:
    """A perfect score is valued as if half a point had been dropped, and has no upper bound."""
    score, half_a_point = mean_score(pairs), 1 / (4 * sum(pairs))
    bounds = (elo_of(bound) if bound and bound < 1 else None for bound in (score.low, score.high))
    return Estimate(elo_of(min(max(score.value, half_a_point), 1 - half_a_point)), *bounds)


def log_likelihood_ratio(pairs: Pairs, elo0: float, elo1: float) -> float:
    """How much better a difference of `elo1` explains the pairs than one of `elo0` does."""
    return _misfit(pairs, score_of(elo0)) - _misfit(pairs, score_of(elo1))


def normalised_likelihood_ratio(pairs: Pairs, elo0: float, elo1: float) -> float:
    """The same for normalised Elo, which measures a lead in standard deviations of a game's score."""
    counts = [max(count, 1e-3) for count in pairs]  # A score that no pair has had stays possible.
    low, high = (_likeliest(counts, elo * math.sqrt(2) * math.log(10) / 800) for elo in (elo0, elo1))
    return sum(count * math.log(one / other) for count, one, other in zip(counts, high, low, strict=True))


def _likeliest(counts: Sequence[float], lead: float) -> list[float]:
    """The likeliest distribution of pair scores whose mean is `lead` standard deviations above a half.

    The constraint is made linear about the last answer, until that stops moving.
    """
    chances = [1 / len(counts)] * len(counts)
    for _ in range(20):
        mean = sum(map(mul, chances, PAIR_SCORES))
        deviation = math.sqrt(sum(map(mul, chances, ((score - mean) ** 2 for score in PAIR_SCORES))))
        gaps = [
            score - 0.5 - lead * (deviation + (score - mean) ** 2 / deviation) / 2 for score in PAIR_SCORES
        ]
        if not min(gaps) < 0 < max(gaps):
            break
        t = _multiplier(list(zip(counts, gaps, strict=True)), -1 / max(gaps), -1 / min(gaps))
        earlier, chances = (
            chances,
            [n / sum(counts) / (1 + t * gap) for n, gap in zip(counts, gaps, strict=True)],
        )
        if math.dist(earlier, chances) < 1e-7:
            break
    return chances


def _multiplier(seen: Sequence[tuple[float, float]], least: float, most: float) -> float:
    """Lagrange's, for counts with their gaps, whose mean is to be 0."""
    return _bisect(lambda t: sum(n * gap / (1 + t * gap) for n, gap in seen) > 0, least, most)


def _misfit(pairs: Pairs, mean: float) -> float:
    """How far the log-likelihood falls when the pairs' true mean is held to `mean`.

    The likeliest such distribution weighs a score x by 1 / (1 + t (x - mean)), for the t that maximises
    the sum below. At the ends of t's range it gives weight to a score that no pair has had.
    """
    seen = [(n, score - mean) for n, score in zip(pairs, PAIR_SCORES, strict=True) if n]
    t = _multiplier(seen, -1 / (1 - mean), 1 / mean)
    return sum(n * math.log(1 + t * gap) for n, gap in seen)


def _bisect(holds: Callable[[float], bool], start: float, end: float) -> float:
    """Where `holds` stops being true on the way from `start` to `end`, neither of which is tried."""
    for _ in range(40):
        middle = (start + end) / 2
        start, end = (middle, end) if holds(middle) else (start, middle)
    return (start + end) / 2
