"""Stanzas for the engine alone, which may hold keys that the harness does not know."""

import pytest

from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.errors import InputError
from harness.rules.catalog import Catalog
from harness.rules.lines import Line
from harness.rules.stanza.ini import parse_ini
from tests.sweeps import sampled


def load(text, name="antixiangqi"):
    return Catalog(parse_ini(text, "engine.ini")).load_for_engine(name)


@pytest.mark.parametrize(
    ("text", "stanza"),
    [
        ("[a:xiangqi]", "[a:xiangqi]\n"),
        ("[a:xiangqi]\nchecking = False # no\nking = k", "[a:xiangqi]\nking = k\nchecking = false\n"),
        (
            "[a:xiangqi]\nchasingRule = axf\nmustCapture = Yes",
            "[a:xiangqi]\nmustCapture = true\nchasingRule = axf\n",
        ),
        ("[a:xiangqi]\nflagRegionWhite = E9,e10", "[a:xiangqi]\nflagRegionWhite = e9 e10\n"),
        ("[a:chess]\nextinctionPieceTypes = q", "[a:chess]\nextinctionPieceTypes = q\n"),
    ],
)
def test_the_only_stanza_passes_through_cleaned(text, stanza):
    assert load(text).stanza == stanza


def test_the_stanza_of_the_variants_name_is_chosen_and_flattened():
    variant = load("[other:xiangqi]\n[antixiangqi:antixiangqi]\nsoldierPromotionRank = 5")
    assert variant.stanza == Catalog({}).load("antixiangqi").stanza + "soldierPromotionRank = 5\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a stanza called 'antixiangqi', or just one. It has none"),
        ("[a:xiangqi]\n[b:xiangqi]", "It has 'a, b'"),
        ("[a:xianqi]", "line 1: .*Did you mean xiangqi"),
        ("[a:xiangqi]\nmobilityRegionWhiteKing = dx", "line 2: .*'dx' is not a square"),
        ("[a:xiangqi]\npromotionRegionWhite = dx", "line 2: .*'dx' is not a square"),
        ("[a:xiangqi]\nmustCapture = maybe", "line 2: .*neither true nor false"),
        ("[a:xiangqi]\nnewKey = é", "line 2: .*printable ASCII"),
        ("[a:xiangqi]\nmust capture = true", "line 2: .*is not a key"),
    ],
)
def test_a_bad_file_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


def test_the_engine_plays_by_its_own_stanza():
    with Engine(EngineSpec(), load("[a:antixiangqi]\nsoldierPromotionRank = 5")) as engine:
        assert sorted(engine.view(Line("4k4/9/9/9/9/P8/9/9/9/9 w - - 0 1")).moves) == ["a5a6", "a5b5"]


@pytest.mark.parametrize(
    ("line", "cause"),
    sampled(
        [
            ("mustCaptur = true", "does not know mustCaptur = true.*Did you mean mustCapture"),
            ("mobilityRegionWhiteKng = -", "Did you mean mobilityRegionWhiteKing"),
            ("entirelyNew = x", "does not know entirelyNew = x.*Check the spelling"),
        ],
        3,
    ),
)
def test_the_default_engine_checks_such_a_stanza(line, cause):
    with pytest.raises(InputError, match=cause):
        Engine(EngineSpec(), load(f"[a:plainxiangqi]\n{line}"))
