"""The referee against honest and dishonest engines."""

import json
import pickle
import random

import pytest

from harness.diff.summary import case_json
from harness.engine.agreement import DisagreementError, compare, require_agreement
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.game import Game
from tests.scripting import old_engine, scripted_engine
from tests.sweeps import sampled

pytestmark = pytest.mark.usefixtures("trusted_stanzas")


@pytest.mark.parametrize("release", ["default", "11.1"])
@pytest.mark.parametrize("variant", sampled(["antixiangqi", "losersxiangqi"], 2))
def test_real_engines_agree_at_every_ply_of_a_game(variant, release):
    game, rng = Game(variant), random.Random(0)
    with Engine(EngineSpec(old_engine() if release == "11.1" else None), game.variant) as engine:
        while not game.outcome():
            game.push(rng.choice(game.legal_moves()))
            assert compare(game, engine) is None


@pytest.mark.parametrize(
    ("behaviour", "kind", "only_referee", "only_engine"),
    [
        ("extra-move", "moves", (), ("a1i9",)),
        ("missing-move", "moves", ("a10b10",), ()),
        ("doubled-move", "moves", (), ("a10b10",)),
        ("drop-move", "board", (), ()),
        ("wrong-clock", "board", (), ()),
    ],
)
def test_a_difference_is_found(anti, tmp_path, behaviour, kind, only_referee, only_engine):
    game = Game(anti, "rC2k4/9/9/9/9/9/9/9/9/3K5 w - - 0 1")
    game.push("d1d2")
    with Engine(EngineSpec(scripted_engine(tmp_path, behaviour).path), anti) as engine:
        found = compare(game, engine)
    assert (found.kind, found.only_referee, found.only_engine) == (kind, only_referee, only_engine)


def test_a_move_that_the_engine_drops_in_silence_shows_on_its_board(engine):
    game = Game("plainxiangqi")
    game.push("a1a2")
    found = compare(game, engine)
    assert found.kind == "board"
    assert game.start_fen in found.detail


def test_the_error_tells_the_whole_story_and_crosses_processes(engine):
    game = Game("plainxiangqi")
    game.push("b3b10")
    with pytest.raises(DisagreementError) as caught:
        require_agreement(game, engine)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.disagreement, error.exit_code) == (caught.value.disagreement, 1)
    for part in (game.diagram(), game.fen(), "b3b10", "Only the referee: a10a8", "Only the engine:  (none)"):
        assert part in str(error)
    record = json.loads(json.dumps(case_json(error.disagreement)))
    assert (record["kind"], record["fen"]) == ("moves", game.fen())
    assert (record["start"], record["moves"]) == (game.start_fen, ["b3b10"])
    assert set(record["only_referee"]) == set(game.legal_moves()) - {"a10b10", "h8h1"}
