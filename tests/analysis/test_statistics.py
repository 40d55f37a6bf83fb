"""The statistics against values that are known, or that have a closed form."""

import math

import pytest
from scipy.optimize import brentq
from scipy.stats import binom, binomtest

from harness.analysis.sprt import SPRT_BOUND, log_likelihood_ratio
from harness.analysis.statistics import Z, elo, elo_of, score_of, share


@pytest.mark.parametrize(("wins", "games"), [(81, 263), (15, 148), (1, 29), (3, 5)])
def test_single_games_get_the_wider_of_wilsons_and_the_likelihood_ratio_ends(wins, games):
    def excess(chance):
        return binom.logpmf(wins, games, wins / games) - binom.logpmf(wins, games, chance) - Z * Z / 2

    low, high = (brentq(excess, wins / games, edge) for edge in (1e-9, 1 - 1e-9))
    wilson = binomtest(wins, games).proportion_ci(method="wilson")
    found = share({(1, 1): wins, (0, 1): games - wins}, 1)
    assert (found.low, found.high) == pytest.approx((min(low, wilson.low), max(high, wilson.high)), abs=1e-6)


def test_pairs_that_one_colour_wins_twice_are_worth_one_game_each():
    pairs, games = share({(2, 2): 30, (0, 2): 20}, 2), share({(1, 1): 30, (0, 1): 20}, 1)
    assert vars(pairs) == pytest.approx(vars(games))


def test_the_elo_scale():
    assert (elo_of(0.75), score_of(400), SPRT_BOUND) == pytest.approx((190.849, 10 / 11, 2.9444), abs=1e-3)


def test_a_clean_sweep_has_one_finite_bound():
    """It is Wilson's, for ten successes in ten trials."""
    won, lost = elo([0, 0, 0, 0, 10]), elo([10, 0, 0, 0, 0])
    assert (won.value, won.low) == pytest.approx((elo_of(19.5 / 20), elo_of(10 / (10 + Z * Z))), abs=0.01)
    assert (won.high, lost.low) == (None, None)
    assert (lost.value, lost.high) == pytest.approx((-won.value, -won.low))


def test_level_pairs_alone_still_leave_doubt():
    result = elo([0, 0, 10, 0, 0])
    high = elo_of(0.5 + Z * Z / (10 + Z * Z) / 2)
    assert (result.value, result.low, result.high) == pytest.approx((0, -high, high), abs=0.01)


def test_with_many_pairs_the_interval_is_the_normal_one():
    pairs = [300, 2200, 4700, 2400, 400]
    mean = sum(n * x / 4 for x, n in enumerate(pairs)) / 10_000
    error = math.sqrt(sum(n * (x / 4 - mean) ** 2 for x, n in enumerate(pairs))) / 10_000
    result = elo(pairs)
    assert (result.low, result.high) == pytest.approx(
        (elo_of(mean - 1.96 * error), elo_of(mean + 1.96 * error)), abs=0.02
    )


def test_with_two_outcomes_the_ratio_is_walds():
    p = score_of(50)
    expected = 60 * math.log(p / 0.5) + 40 * math.log((1 - p) / 0.5)
    assert log_likelihood_ratio([40, 0, 0, 0, 60], 0, 50) == pytest.approx(expected)


def test_the_interval_covers_the_truth_at_least_95_times_in_100():
    """Exactly, over every result of 20 pairs that each score 1/4, 1/2 or 3/4 as two coins fall."""
    covered = 0.0
    for lost in range(21):
        for won in range(21 - lost):
            result = elo([0, lost, 20 - lost - won, won, 0])
            chance = (
                math.comb(20, lost) * math.comb(20 - lost, won) / 4 ** (lost + won) / 2 ** (20 - lost - won)
            )
            covered += chance * (result.low <= 0 <= result.high)
    assert 0.95 < covered < 0.99
