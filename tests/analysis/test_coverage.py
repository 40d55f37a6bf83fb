"""Every printed interval holds the truth about 95 times in 100, or more. The limits allow for brief runs."""

import pytest

from tests.analysis import survey_coverage as surveys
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


@pytest.mark.parametrize("army", ["ordinary", "large values"])
def test_piece_values_in_pawns(army):
    coverage, intervals = surveys.relative_values(army, 40, trials=30)
    assert coverage > 0.9 and intervals > 30


@pytest.mark.parametrize("kind", surveys.GAMES)
def test_a_surveys_measure_ranks_and_dropping(kind):
    assert surveys.measure(kind, 40, trials=300) > 0.92
    assert surveys.false_ranks(kind, 3, 40, trials=60) <= 0.05
    assert surveys.false_drops(kind, 2, 160, trials=40) <= 0.025


def test_the_figures_of_a_rule_set_that_may_be_dropped():
    dropped, rates, _ = surveys.after_dropping("ordinary", 320, trials=150)
    assert dropped > 0.3 and min(rates) > 0.87, rates


@pytest.mark.parametrize("design", surveys.DESIGNS)
def test_the_effects_of_keys(design):
    rates, clear = surveys.effects(design, 40, trials=60)
    assert min(rates) > 0.87 and sum(rates) / len(rates) > 0.93, rates
    assert clear > 0.9 if design == "keys that act together" else clear < 0.12
