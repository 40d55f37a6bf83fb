"""Both SPRTs against their definitions, which are fastchess's, solved here by a general optimiser."""

import math
from itertools import combinations
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize

from harness.analysis.scoring import SPRT_MODELS
from tests.analysis.coverage import BOUNDS, pair_chances, sprt_errors

SCORES = np.linspace(0, 1, 5)


def logistic(chances, elo):
    return chances @ SCORES - 1 / (1 + 10 ** (-elo / 400))


def normalised(chances, elo):
    mean = chances @ SCORES
    per_game = math.sqrt(2 * chances @ (SCORES - mean) ** 2)
    return (mean - 0.5) / per_game - elo * math.log(10) / 800


def best_likelihood(pairs, gap, elo, start=None):
    shares = np.array(pairs) / sum(pairs)
    constraints = [{"type": "eq", "fun": each} for each in (lambda p: p.sum() - 1, lambda p: gap(p, elo))]
    options = {"bounds": [(1e-9, 1)] * 5, "constraints": constraints, "tol": 1e-14}
    first = np.array(start or pairs) / sum(start or pairs)
    found = minimize(lambda p: -shares @ np.log(p), first, method="SLSQP", **options)
    return -sum(pairs) * found.fun if abs(gap(found.x, elo)) < 1e-7 else -math.inf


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


STEPS = [-1000, -600, -300, -240, -100, -5, 0, 5, 100, 232, 240, 300, 600, 1000]


@pytest.mark.parametrize("model", SPRT_MODELS)
@pytest.mark.parametrize("shape", [(1, 4, 6, 4, 1), (1, 1, 50, 1, 1), (5, 1, 1, 1, 5)])
def test_pairs_that_fit_one_bound_favour_it_over_any_other(model, shape):
    for truth in STEPS:
        pairs = [round(1e6 * chance) for chance in pair_chances(model, truth, shape)]
        for other in set(STEPS) - {truth}:
            assert (SPRT_MODELS[model](pairs, *sorted([truth, other])) > 0) == (truth > other)


@pytest.mark.parametrize("model", SPRT_MODELS.values())
def test_a_sweep_favours_the_nearer_bound(model):
    for bounds in combinations(STEPS, 2):
        assert model([0, 0, 0, 0, 9], *bounds) > 0 > model([9, 0, 0, 0, 0], *bounds)
        assert model([0, 0, 0, 9, 9], *bounds) == pytest.approx(
            -model([9, 9, 0, 0, 0], -bounds[1], -bounds[0])
        )


@pytest.mark.parametrize("model", SPRT_MODELS.values())
@pytest.mark.parametrize("pairs", [[0, 0, 9, 0, 0], [9, 0, 0, 0, 9], [0, 9, 0, 9, 0]])
def test_level_pairs_favour_no_difference(model, pairs):
    for bound in (step for step in STEPS if step > 0):
        assert model(pairs, 0, bound) < 0 < model(pairs, -bound, 0)


@pytest.mark.parametrize("elo", [100, 240, 500, 1000])
@pytest.mark.parametrize("pairs", [[3, 9, 20, 9, 3], [1, 1, 2, 30, 25], [1, 1, 1, 20, 40], [9, 1, 1, 1, 30]])
def test_a_large_normalised_bound_gets_the_best_of_several_optima(pairs, elo):
    starts = [pairs, [1, 1, 1, 50, 1], [1, 1, 1, 1, 50]]
    best = max(best_likelihood(pairs, normalised, elo, start) for start in starts)
    expected = best - best_likelihood(pairs, normalised, 0)
    assert SPRT_MODELS["normalised"](pairs, 0, elo) == pytest.approx(expected, abs=0.005)


@pytest.mark.slow
@pytest.mark.parametrize("model", SPRT_MODELS)
@pytest.mark.parametrize("shape", ["level", "drawish"])
def test_the_error_rates_are_kept(model, shape):
    errors = [each for bounds in BOUNDS[1:] for each in sprt_errors(model, bounds, shape, trials=60)]
    assert max(errors) < 0.12 and sum(errors) / len(errors) < 0.05
