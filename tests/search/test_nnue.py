"""The engine's net: its inputs and its file are checked against the engine's own evaluation."""

from dataclasses import replace

import numpy as np
import pytest

from harness import Game, Side, load_variant
from harness.analysis.calibration import Calibration
from harness.experiments.nnue.teaching import Teacher
from harness.experiments.setup import Setup
from harness.players.nets import Net
from harness.players.nnue import SMALL_TABLE, TOLERANCE, TrainedEngine, largest_difference
from harness.players.processes import engines_kept
from harness.search.nnue.inputs import nnue_inputs
from harness.search.nnue.lessons import lesson
from harness.search.nnue.weights import nnue_parameters, nnue_weights, random_weights
from harness.store.records import Evaluation, GameRecord
from tests.cli import ROOT
from tests.sweeps import sampled

KINDS = ["antichess", "wizards", "euroshogi", "xiangqi", "racingkings", "horde", "minishogi", "ataxx"]


@pytest.mark.parametrize("name", sampled(KINDS, 2))
def test_the_engine_evaluates_as_we_do(name):
    variant = load_variant(name, ROOT / "examples/wizards.ini")
    net = Net(random_weights(nnue_inputs(variant), seed=1))
    engine = TrainedEngine.of(replace(Setup().vetted_engine(variant), settings=SMALL_TABLE), net)
    with engines_kept():
        gap, compared = largest_difference(engine, variant, 30)
    assert gap <= TOLERANCE and compared == 30


def test_weights_survive_floating_point():
    inputs = nnue_inputs(load_variant("minishogi"))
    weights = random_weights(inputs, seed=2)
    assert nnue_weights(nnue_parameters(weights, inputs), inputs) == weights


def test_calibration_finds_what_a_centipawn_is_worth():
    rng, calibration = np.random.default_rng(0), Calibration()
    centipawns, fullness = rng.normal(0, 600, 20_000), rng.random(20_000)
    truth = 1 / (1 + np.exp(-centipawns / (300 + 300 * fullness)))
    calibration.note(centipawns, fullness, (rng.random(20_000) < truth).astype(float))
    assert np.abs(calibration.expected(centipawns, fullness) - truth).max() < 0.05
    assert list(calibration.expected(np.array([np.inf, -np.inf]), np.ones(2))) == [1, 0]


def test_targets_favour_the_side_that_mates():
    game, moves = Game("chess"), ("f2f3", "e7e5", "g2g4", "d8h4")
    searches = (Evaluation(2, "cp 0"), Evaluation(4, "mate 1"))
    players = {"red": "a", "black": "b"}
    record = GameRecord(0, game.fen(), players, moves[:1], moves, Side.BLACK, "checkmate", searches)
    samples = Teacher().samples([lesson(record, game.variant)])
    assert list(samples["turn"]) == [1, 0, 1]
    assert 0.5 < samples["target"][0] < 1 - samples["target"][1] < samples["target"][2] <= 1
