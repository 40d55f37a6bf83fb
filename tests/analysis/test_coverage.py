"""Every printed interval holds the truth about 95 times in 100, or more. The limits allow for brief runs."""

import pytest

from tests.analysis.coverage import ARMIES, FIGURES, MEANS, RESULTS, elo_after_sprt, piece_values, survey_mean


@pytest.mark.parametrize("figure", FIGURES)
@pytest.mark.parametrize("openings", [5, 20, 100])
def test_shares_and_elo(figure, openings):
    rates = [figure(results, openings, trials=80) for results in RESULTS]
    assert min(rates) > 0.87 and sum(rates) / len(rates) > 0.93, rates


@pytest.mark.parametrize("truth", [0, 25, 50])
def test_the_elo_of_a_match_that_the_sprt_stopped(truth):
    assert elo_after_sprt(truth, trials=150) > 0.92


@pytest.mark.parametrize("figure", MEANS)
@pytest.mark.parametrize("games", [10, 40, 200])
def test_a_surveys_means(figure, games):
    assert survey_mean(figure, games, trials=500) > 0.92


@pytest.mark.parametrize("army", ARMIES)
@pytest.mark.parametrize("openings", [10, 40])
def test_piece_values(army, openings):
    rates = piece_values(army, openings, trials=50).values()
    assert min(rates) > 0.87 and sum(rates) / len(rates) > 0.93, rates
