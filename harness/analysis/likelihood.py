"""The likeliest distribution under one linear constraint, on which the intervals and both SPRTs rest.

Each outcome has a count and a gap, and the constraint is that the mean gap is 0. The likeliest distribution
then weighs an outcome by count / (1 + t * gap), where t is Lagrange's multiplier.
"""

import math
from collections.abc import Callable, Sequence

#: Each outcome's count and gap.
Outcomes = Sequence[tuple[float, float]]


def multiplier(seen: Outcomes, least_gap: float, most_gap: float) -> float:
    """By Newton's method. The two gaps are the extremes that are possible, one on each side of 0.

    At either end of its range, the multiplier gives weight to an extreme that was never seen.
    """
    low, high, t = -1 / most_gap, -1 / least_gap, 0.0
    for _ in range(45):
        slope = curvature = 0.0
        for count, gap in seen:
            term = gap / (1 + t * gap)
            slope += count * term
            curvature += count * term * term
        if slope * slope <= 1e-16 * curvature:
            break
        low, high = (t, high) if slope > 0 else (low, t)
        t += slope / curvature
        if not low < t < high:
            t = (low + high) / 2
    return t


def misfit(seen: Outcomes, t: float) -> float:
    """How far the constraint with this multiplier lowers the log-likelihood."""
    return sum(count * math.log1p(t * gap) for count, gap in seen)


def bisect(holds: Callable[[float], bool], start: float, end: float, steps: int = 32) -> float:
    """Where `holds` stops being true on the way from `start` to `end`, neither of which is tried."""
    for _ in range(steps):
        middle = (start + end) / 2
        start, end = (middle, end) if holds(middle) else (start, middle)
    return (start + end) / 2
