"""95% intervals for shares and for Elo. docs/statistics.md gives the method and its coverage.

Games from one opening are not independent, so the sample is the group of games, such as a pair.

>>> red = share({(2, 2): 30, (1, 2): 10, (0, 2): 20}, largest=2)
>>> [round(each, 3) for each in (red.low, red.value, red.high)]
[0.468, 0.583, 0.692]
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from harness.analysis.likelihood import bisect, misfit, multiplier

Z = NormalDist().inv_cdf(0.975)
#: An SPRT stops on a run of luck, so the interval of a match that it has stopped needs more room.
Z_AFTER_SPRT = NormalDist().inv_cdf(0.9875)
PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)

#: How many pairs had each of PAIR_SCORES.
Pairs = Sequence[int]
#: How many groups of games scored so many points out of so many.
Groups = Mapping[tuple[float, int], int]


@dataclass(frozen=True)
class Estimate:
    """With a 95% interval, which may be open at an end."""

    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Share(Estimate):
    """An estimate from 0 to 1, whose interval always has both ends."""

    low: float
    high: float


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def share(groups: Groups, largest: int, z: float = Z) -> Share:
    """The share of the points, of which there must be some to score. A group has `largest` at most.

    A share is ruled out only if the likelihood ratio test and the score test both rule it out. Each alone is
    too bold where one result is rare. For single games that are won or lost, the score test is Wilson's.
    """

    def is_plausible(truth: float) -> bool:
        seen = [(count, points - truth * size) for (points, size), count in groups.items() if count]
        t = multiplier(seen, -truth * largest, (1 - truth) * largest)
        return min(2 * misfit(seen, t), t * sum(count * gap for count, gap in seen)) < z * z

    value = sum(points * count for (points, _), count in groups.items()) / _size(groups)
    low, high = (edge if value == edge else bisect(is_plausible, value, edge) for edge in (0.0, 1.0))
    return Share(value, low, high)


def elo(pairs: Pairs, z: float = Z) -> Estimate:
    """There must be a pair."""
    return elo_of_groups({(2 * score, 2): count for score, count in zip(PAIR_SCORES, pairs, strict=True)}, z)


def elo_of_groups(groups: Groups, z: float = Z) -> Estimate:
    """A perfect score is valued as if half a point had been dropped, and has no upper bound."""
    score, half_a_point = share(groups, max(size for _, size in groups), z), 0.5 / _size(groups)
    bounds = (elo_of(bound) if 0 < bound < 1 else None for bound in (score.low, score.high))
    return Estimate(elo_of(min(max(score.value, half_a_point), 1 - half_a_point)), *bounds)


def z_for(comparisons: int, risk: float = 0.05) -> float:
    """The standard errors that luck passes, in any of so many comparisons, with that chance at most."""
    return NormalDist().inv_cdf(1 - risk / 2 / max(comparisons, 1))


def weighted_sum(terms: Sequence[tuple[float, Estimate]]) -> Estimate:
    """Of independent estimates. Their margins add as squares, on each side apart, as in Newcombe's method."""
    value = sum(weight * each.value for weight, each in terms)

    def end(direction: int) -> float | None:
        margins = []
        for weight, each in terms:
            if (bound := each.high if weight * direction > 0 else each.low) is None:
                return None
            margins.append(weight * (bound - each.value))
        return value + direction * math.hypot(*margins)

    return Estimate(value, end(-1), end(1))


def _size(groups: Groups) -> int:
    return sum(size * count for (_, size), count in groups.items())
