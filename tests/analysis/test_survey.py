"""The survey's estimators, on results whose truth is known."""

import math
from random import Random

import pytest

from harness.analysis.piece_values import ELO_PER_LOGIT, Sample, fit_piece_values
from harness.analysis.survey import EQUAL, _ratio, _results, survey_of
from harness.report.surveys import favoured_side, findings
from harness.rules.catalog import load_variant
from harness.rules.protocol import Side
from harness.store.records import Evaluation, GameRecord

PLANTED = {"p": 60, "n": 170, "r": 280, "x": -120}
CHESS = load_variant("chess")


def planted_games(rng, count):
    for _ in range(count):
        surplus = {piece: rng.choice([-1, 0, 0, 1]) for piece in PLANTED}
        expected = 1 / (1 + math.exp(-(30 + sum(PLANTED[p] * surplus[p] for p in surplus)) / ELO_PER_LOGIT))
        score = 0.5 if rng.random() < min(expected, 1 - expected) / 2 else None
        draws = min(expected, 1 - expected) / 2
        score = score or float(rng.random() < (expected - draws / 2) / (1 - draws))
        yield Sample(score, [surplus] * rng.randint(1, 6))


def test_the_fit_recovers_planted_values():
    fitted = fit_piece_values(list(planted_games(Random(1), 8000)))
    assert {piece: each.value for piece, each in fitted.items()} == pytest.approx(PLANTED, abs=15)


def test_the_intervals_of_piece_values_cover_the_truth():
    rng = Random(2)
    fits = [fit_piece_values(list(planted_games(rng, 200))) for _ in range(200)]
    covered = [each.low <= PLANTED[piece] <= each.high for fit in fits for piece, each in fit.items()]
    assert len(covered) == 800 and 0.925 < sum(covered) / 800 < 0.975


def test_a_piece_that_was_seldom_unequal_gets_no_value():
    games = [*planted_games(Random(3), 100), *[Sample(1.0, [{"q": 1}])] * 9]
    assert fit_piece_values(games).keys() == PLANTED.keys()


def record(moves="", winner=None, reason="checkmate", scores=(), number=0):
    searches = tuple(Evaluation(ply, score) for ply, score in enumerate(scores, 1))
    return GameRecord(number, CHESS.rules.start_fen, {}, (), tuple(moves.split()), winner, reason, searches)


def test_the_intervals_of_plain_figures_cover_the_truth():
    rng, covered = Random(4), {"draw_rate": 0, "red_score": 0, "ratio": 0}
    for _ in range(1000):
        winners = rng.choices([Side.RED, None, Side.BLACK], [0.45, 0.3, 0.25], k=40)
        figures = _results([record(winner=winner) for winner in winners], "")
        lengths = [rng.randint(20, 200) for _ in range(40)]
        figures["ratio"] = _ratio([(plies * rng.uniform(20, 40), plies) for plies in lengths])
        for key, truth in {"draw_rate": 0.3, "red_score": 0.6, "ratio": 30}.items():
            covered[key] += figures[key].estimate.low <= truth <= figures[key].estimate.high
    assert all(0.92 < count / 1000 < 0.98 for count in covered.values()), covered


def test_the_figures_of_one_known_game_which_counts_once():
    scores = ["cp 150", "cp 150", "cp -400", "mate 1"]
    games = [record("f2f3 e7e5 g2g4 d8h4", Side.BLACK, scores=scores, number=n) for n in range(3)]
    survey = survey_of(CHESS, 1000, {EQUAL: games})
    data = survey.to_json()
    expected = {"games": 1, "repeated_games": 2, "red_score": 0, "draw_rate": 0, "plies": 4, "skill": None}
    expected |= {"branching": (20 + 20 + 19 + 30) / 4, "forced_share": 0, "decided_at": 0.75, "comebacks": 1}
    assert {key: data[key] for key in expected} == expected
    assert {"red_score", "piece_values"} <= set(data["too_few_games"])
    assert favoured_side(survey) is None and "only 1 different game" in " ".join(findings(survey))
