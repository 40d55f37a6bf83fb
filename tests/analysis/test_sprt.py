"""Both SPRTs against their definitions, which are fastchess's, solved here by a general optimiser."""

import math
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize

from harness.analysis.scoring import SPRT_MODELS

SCORES = np.linspace(0, 1, 5)


def logistic(chances, elo):
    return chances @ SCORES - 1 / (1 + 10 ** (-elo / 400))


def normalised(chances, elo):
    mean = chances @ SCORES
    per_game = math.sqrt(2 * chances @ (SCORES - mean) ** 2)
    return (mean - 0.5) / per_game - elo * math.log(10) / 800


def best_likelihood(pairs, gap, elo):
    shares = np.array(pairs) / sum(pairs)
    constraints = [{"type": "eq", "fun": each} for each in (lambda p: p.sum() - 1, lambda p: gap(p, elo))]
    options = {"bounds": [(1e-9, 1)] * 5, "constraints": constraints, "tol": 1e-14}
    return -sum(pairs) * minimize(lambda p: -shares @ np.log(p), shares, method="SLSQP", **options).fun


@pytest.mark.parametrize("gap", [logistic, normalised])
def test_the_ratio_is_that_of_the_constrained_likelihoods(gap):
    rng = Random(1)
    for _ in range(30):
        pairs = [rng.randint(1, most) for most in (20, 200, 400, 200, 20)]
        elo0, elo1 = rng.choice([(0, 2), (-1.75, 0.25), (0, 5), (0, 50)])
        expected = best_likelihood(pairs, gap, elo1) - best_likelihood(pairs, gap, elo0)
        assert SPRT_MODELS[gap.__name__](pairs, elo0, elo1) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("model", SPRT_MODELS.values())
@pytest.mark.parametrize("bounds", [(0, 5), (-1000, 1000), (900, 1000)])
def test_lopsided_counts_give_a_finite_ratio(model, bounds):
    for place in range(5):
        assert math.isfinite(model([7 * (each == place) for each in range(5)], *bounds))
    assert model([0, 0, 0, 0, 50], 0, 5) > 0 > model([50, 0, 0, 0, 0], 0, 5)
