"""The survey's estimators, on results whose truth is known."""

import json
from dataclasses import replace
from random import Random

import pytest

from harness.analysis.piece_values import Sample, fit_piece_values
from harness.analysis.survey import EQUAL, survey_of
from harness.commands.survey_json import figures_json
from harness.report.survey.findings import favoured_side, findings
from harness.report.survey.tables import details
from harness.report.surveys import Surveyed
from harness.rules.catalog import load_variant
from harness.rules.protocol import Side
from harness.store.records import Evaluation, GameRecord
from harness.store.surveys import SurveyEntry
from tests.analysis.coverage import PLANTED, planted_games

CHESS = load_variant("chess")


def test_the_fit_recovers_planted_values():
    fitted = fit_piece_values(list(planted_games(Random(1), "ordinary", 2000)))
    assert {piece: each.value for piece, each in fitted.elo.items()} == pytest.approx(PLANTED, abs=15)


def test_a_piece_that_was_seldom_unequal_or_in_one_opening_gets_no_value():
    seldom = [Sample(1.0, [{"q": 1}], opening) for opening in range(9)]
    once = [Sample(1.0, [{"b": 1}], 0)] * 12
    games = [*planted_games(Random(3), "ordinary", 20), *seldom, *once]
    assert fit_piece_values(games).elo.keys() == PLANTED.keys()


def test_pieces_that_are_only_ever_missing_together_get_no_value():
    games = [
        replace(game, surpluses=[{**row, "twin": row["r"]} for row in game.surpluses])
        for game in planted_games(Random(3), "ordinary", 20)
    ]
    assert fit_piece_values(games).elo.keys() == PLANTED.keys() - {"r"}


def test_a_piece_that_wins_every_game_has_no_upper_bound():
    values = fit_piece_values(list(planted_games(Random(1), "a piece that always wins", 30)))
    assert 300 < values.elo["q"].low < values.elo["q"].value and values.elo["q"].high is None
    survey = replace(survey_of(CHESS, 1000, {}), piece_values=values, piece_names={"p": "pawn", "q": "queen"})
    assert (
        json.loads(json.dumps(figures_json(survey), allow_nan=False))["piece_values_interval"]["q"][1] is None
    )
    _, queen = details(Surveyed("chess", survey, {}, 0, SurveyEntry())).pieces["Piece values in Elo"]
    assert queen.label == "queen" and queen.text.endswith(" to ...)")


def test_copies_of_an_openings_game_do_not_narrow_an_interval():
    games = [replace(game, opening=n) for n, game in enumerate(planted_games(Random(1), "ordinary", 50))]
    once, copied = fit_piece_values(games).elo["n"], fit_piece_values(games * 6).elo["n"]
    assert (copied.low, copied.high) == pytest.approx((once.low, once.high), abs=8)


def record(moves="", winner=None, reason="checkmate", scores=(), number=0):
    searches = tuple(Evaluation(ply, score) for ply, score in enumerate(scores, 1))
    return GameRecord(number, CHESS.rules.start_fen, {}, (), tuple(moves.split()), winner, reason, searches)


def test_the_figures_of_one_known_game_which_counts_once():
    scores = ["cp 150", "cp 150", "cp -400", "mate 1"]
    games = [record("f2f3 e7e5 g2g4 d8h4", Side.BLACK, scores=scores, number=n) for n in range(3)]
    survey = survey_of(CHESS, 1000, {EQUAL: games})
    data = figures_json(survey)
    expected = {"games": 1, "repeated_games": 2, "red_score": 0, "draw_rate": 0, "plies": 4, "skill": None}
    expected |= {"branching": (20 + 20 + 19 + 30) / 4, "forced_share": 0, "decided_at": 0.75, "comebacks": 1}
    assert {key: data[key] for key in expected} == expected
    assert {"red_score", "piece_values"} <= set(data["too_few_games"])
    assert favoured_side(survey) is None and "only 1 different game" in " ".join(findings(survey))
