"""Weighted logistic regression that stays sound where one column foretells every result."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit

Floats = NDArray[np.float64]

#: It keeps the equations solvable where columns move together, and is too weak to move a value.
RIDGE = 1e-6
#: An interval that reaches this many logits from its estimate is open.
FARTHEST = 40.0


@dataclass(frozen=True)
class Regression:
    x: Floats
    #: For each row, from 0 to 1.
    scores: Floats
    weights: Floats

    def deviance(self, values: Floats) -> float:
        logits = self.x @ values
        misfit = self.weights @ (np.logaddexp(0, logits) - self.scores * logits)
        return float(2 * misfit + RIDGE * values @ values)

    def information(self, values: Floats) -> Floats:
        expected = expit(self.x @ values)
        curvatures = self.weights * expected * (1 - expected)
        information: Floats = (self.x.T * curvatures) @ self.x + RIDGE * np.eye(len(values))
        return information

    def firth_estimate(self) -> Floats:
        """With Firth's penalty, since the likeliest values overstate and may be infinite."""
        values = np.zeros(self.x.shape[1])
        for _ in range(200):
            expected, covariance = expit(self.x @ values), np.linalg.inv(self.information(values))
            leverages = ((self.x @ covariance) * self.x).sum(axis=1) * expected * (1 - expected)
            residuals = self.scores - expected + leverages * (0.5 - expected)
            step = covariance @ (self.x.T @ (self.weights * residuals) - RIDGE * values)
            longest = np.abs(step).max()
            values += step / (1 + longest) / 2  # Whole steps overshoot where a row has much leverage.
            if longest < 1e-5:
                break
        return values

    def interval(self, column: int, estimate: Floats, deviance: float) -> tuple[float | None, ...]:
        """The two ends of the range in which a column's value raises the deviance by no more than that.

        That range lies about the likeliest value, which overstates. So it is widened, where need be, to hold
        Wald's interval about the estimate.
        """
        free, start = np.arange(len(estimate)) != column, float(estimate[column])
        margin = math.sqrt(deviance * np.linalg.inv(self.information(estimate))[column, column])

        @cache
        def excess(value: float) -> float:
            rise = self._least_deviance(np.where(free, estimate, value), free) - self._best
            return math.sqrt(max(rise, 0)) - math.sqrt(deviance)

        def end(direction: int) -> float | None:
            near, reach = None, min(margin, FARTHEST)
            while excess(far := start + direction * reach) < 0:
                if reach >= FARTHEST:
                    return None
                near, reach = far, 2 * reach
            return far if near is None else float(brentq(excess, near, far, xtol=1e-3))

        return end(-1), end(1)

    @cached_property
    def _best(self) -> float:
        columns = self.x.shape[1]
        return self._least_deviance(np.zeros(columns), np.ones(columns, bool))

    def _least_deviance(self, values: Floats, free: NDArray[np.bool_]) -> float:
        """By Newton's method on the free values, with each step halved until it helps."""
        least = self.deviance(values)
        for _ in range(200):
            slope = self.x.T @ (self.weights * (self.scores - expit(self.x @ values))) - RIDGE * values
            step = np.zeros(len(values))
            step[free] = np.linalg.solve(self.information(values)[free][:, free], slope[free])
            if slope @ step < 1e-6:
                break
            while (found := self.deviance(values + step)) > least:
                step /= 2
            values, least = values + step, found
        return least
