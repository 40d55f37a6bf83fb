"""Goals and fingerprints."""

from dataclasses import replace

import pytest

from harness.engine.agreement import DisagreementError
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.vetting import check_goal, identify, vet
from harness.rules.catalog import load_variant
from tests.scripting import old_engine, scripted_engine
from tests.sweeps import sampled

pytestmark = pytest.mark.usefixtures("trusted_stanzas")

# antixiangqi passes in the tests of the fingerprint.
VARIANTS = ["codrusxiangqi", "losersxiangqi", "freexiangqi", "plainxiangqi", "xiangqi"]


@pytest.mark.parametrize("name", sampled(VARIANTS, 5))
def test_the_default_engine_passes(name):
    assert vet(EngineSpec(), load_variant(name)).name.startswith("Fairy-Stockfish")


@pytest.mark.parametrize("name", sampled(["codrusxiangqi", "losersxiangqi", "freexiangqi"], 3))
def test_the_old_release_passes(name):
    assert "11.1" in vet(EngineSpec(old_engine()), load_variant(name)).name


@pytest.mark.parametrize("name", sampled(["antixiangqi", "plainxiangqi"], 2))
def test_the_opposite_goal_is_a_disagreement(tmp_path, name):
    with pytest.raises(DisagreementError, match="disagree on who wins") as caught:
        vet(EngineSpec(scripted_engine(tmp_path, "opposite-goal").path), load_variant(name))
    assert caught.value.disagreement.kind == "result"


def test_a_draw_in_place_of_a_win_is_a_disagreement(anti):
    drawish = replace(anti, stanza=anti.stanza.replace("extinctionValue = win", "extinctionValue = draw"))
    with Engine(EngineSpec(), drawish) as engine, pytest.raises(DisagreementError, match="who wins"):
        check_goal(engine, anti)


def test_other_moves_are_reported_as_such(anti, tmp_path):
    with pytest.raises(DisagreementError) as caught:
        vet(EngineSpec(scripted_engine(tmp_path, "extra-move").path), anti)
    assert caught.value.disagreement.kind == "moves"


def test_the_fingerprint_follows_the_search_and_not_the_file(engine, anti, tmp_path):
    same, other = (vet(EngineSpec(scripted_engine(tmp_path, b).path), anti) for b in ("honest", "shallow"))
    assert same.fingerprint == identify(engine).fingerprint
    assert other.name == same.name
    assert other.fingerprint != same.fingerprint


def test_the_stall_rule_is_no_concern_of_the_engine(engine):
    vetted = vet(EngineSpec(), load_variant("antixiangqi", stall="fewer-pieces"))
    assert vetted.fingerprint == identify(engine).fingerprint
