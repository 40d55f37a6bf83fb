"""The log-likelihood ratios of the sequential test, from the counts of the five pair scores."""

import math
from collections.abc import Sequence

from harness.analysis.likelihood import bisect, misfit, multiplier
from harness.analysis.statistics import PAIR_SCORES, Pairs, score_of

#: The chance of each kind of error.
ERROR_RATE = 0.05
SPRT_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)

#: How far each pair score lies above a half.
_LEADS = tuple(score - 0.5 for score in PAIR_SCORES)
#: One normalised Elo, in standard deviations of a pair's score.
_NORMALISED_ELO = math.sqrt(2) * math.log(10) / 800


def log_likelihood_ratio(pairs: Pairs, elo0: float, elo1: float) -> float:
    """How much better a difference of `elo1` explains the pairs than one of `elo0` does."""
    return _logistic_misfit(pairs, elo0) - _logistic_misfit(pairs, elo1)


def normalised_likelihood_ratio(pairs: Pairs, elo0: float, elo1: float) -> float:
    """The same for normalised Elo, which measures a lead in standard deviations of a game's score."""
    counts = [max(count, 1e-3) for count in pairs]  # A score that no pair has had stays possible.
    return _normalised_misfit(counts, elo0) - _normalised_misfit(counts, elo1)


def _logistic_misfit(pairs: Pairs, elo: float) -> float:
    mean = score_of(elo)
    seen = [(count, score - mean) for count, score in zip(pairs, PAIR_SCORES, strict=True) if count]
    return misfit(seen, multiplier(seen, -mean, 1 - mean))


def _normalised_misfit(counts: Sequence[float], elo: float) -> float:
    """How far the log-likelihood falls when the pairs' normalised Elo is held to `elo`.

    That holds the mean lead to `ratio` times the leads' root mean square. The constraint is not linear, but
    its tangent at any one root mean square is. What is left is to find the tangent that touches the answer.
    """
    if elo < 0:
        return _normalised_misfit(counts[::-1], -elo)
    ratio = elo * _NORMALISED_ELO / math.hypot(1, elo * _NORMALISED_ELO)
    is_ahead = _mean(counts, 1) > ratio * math.sqrt(_mean(counts, 2))

    def fit(tangent: float) -> tuple[float, float]:
        """The misfit, and the root mean square, of the likeliest distribution beyond that tangent."""
        gaps = [lead - ratio * (tangent + lead * lead / tangent) / 2 for lead in _LEADS]
        seen = list(zip(counts, gaps, strict=True))
        is_beyond = (sum(count * gap for count, gap in seen) > 0) != is_ahead
        t = 0.0 if is_beyond else multiplier(seen, min(gaps), max(gaps))
        return misfit(seen, t), math.sqrt(_mean([count / (1 + t * gap) for count, gap in seen], 2))

    def descend(tangent: float) -> float:
        least = math.inf
        for _ in range(200):
            found, tangent = fit(tangent)
            if found > least - 1e-7:
                break
            least = found
        return least

    if is_ahead:  # The distributions with a smaller lead are a convex set, so there is one answer.
        return fit(bisect(lambda tangent: fit(tangent)[1] > tangent, 0, max(_LEADS), steps=18))[0]
    # A large lead needs most pairs to have one winning score, and either of the two may fit better.
    return min(descend(lead) for lead in _LEADS if lead > 0)


def _mean(weights: Sequence[float], power: int) -> float:
    """Of the leads, raised to that power."""
    return sum(weight * lead**power for weight, lead in zip(weights, _LEADS, strict=True)) / sum(weights)
