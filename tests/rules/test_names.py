"""A variant's other names, its Chess960 form, and stanzas that the engine plays after all."""

import pytest

from harness import Game, InputError, load_variant
from harness.rules.catalog import known_as, with_chess960
from tests.cli import CASES, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

STANZAS = CASES / "wrong-answers.ini"


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("chess960", "fischerandom"),
        ("standard", "chess"),
        ("Chess", "chess"),
        ("koth", "kingofthehill"),
        ("Anti-Xiangqi", "antixiangqi"),
        ("Atomic_960", "atomic960"),
        ("xiangqi960", None),
        ("mine", None),
    ],
)
def test_a_stanza_under_another_name_of_a_known_variant_redefines_it(name, meant):
    assert known_as(name) == meant
    variant = load_variant(name, write("my.ini", f"[{name}:chess]\nstalemateValue = loss"))
    assert variant.is_redefined == bool(meant)
    if meant:
        assert load_variant(name).name == meant and not load_variant(name).is_redefined


@pytest.mark.parametrize("name", ["atomic", "crazyhouse", "3check", "giveaway", "mychess"])
def test_any_variant_that_castles_has_a_chess960_form(name):
    variant = load_variant(f"{name}960", STANZAS)
    assert variant == with_chess960(load_variant(name, STANZAS)) == with_chess960(variant)
    checks = "3+3 " if variant.rules.check_counting else ""
    assert "f1g1" in Game(variant, f"4k3/p7/8/8/8/8/8/5KR1 w G - {checks}0 1").legal_moves()


def test_a_variant_without_castling_has_none():
    with pytest.raises(InputError, match="no castling"):
        load_variant("shogi960")


def test_pseudo_royal_pieces_use_the_extinction_types():
    assert run("perft", 1, "--ini", STANZAS, "--variant", "pseudo").stderr == ""


@pytest.mark.slow
def test_compulsory_drops_and_captures_may_go_together_if_they_never_meet():
    options = ("--ini", STANZAS, "--variant", "greedyplacement")
    assert run_json("perft", 1, *options)["nodes"] == 40
    assert run_json("diff", *options, "--fuzz", 400, "--jobs", 1)["disagreements"] == []
    contact = "8/pppp1ppp/8/4p3/3P4/8/PPP1PPPP/8[KQRRBBNNkqrrbbnn] w - - 0 1"
    assert "crashes the engine" in refused("perft", 1, *options, "--fen", contact)


@pytest.mark.parametrize(
    "line",
    [
        "capturesToHand = true",
        "dropRegionWhite = *1 *6",
        "startFen = 8/1ppppppp/8/8/8/8/1PPPPPPP/8[KRkr] w - - 0 1",
        "startFen = 8/pppppppp/8/8/8/8/PPPPPPPP/8[KQRRBBNNk] w - - 0 1",
    ],
)
def test_they_are_refused_where_they_could(line):
    with pytest.raises(InputError, match="mustDrop with mustCapture"):
        load_variant("mine", write("my.ini", f"[mine:placement]\nmustCapture = true\n{line}"))


def test_an_unknown_key_is_left_to_an_engine_that_referees(caplog):
    variant = load_variant("newer", STANZAS)
    assert variant.foreign_keys == ["aKeyOfANewerBuild"] and "aKeyOfANewerBuild = true" in variant.stanza
    assert "aKeyOfANewerBuild is not a key that the harness knows" in caplog.text
    with pytest.raises(InputError, match="is not a key of Fairy-Stockfish"):
        load_variant("mine", write("my.ini", "[mine:chess]\naKeyOfANewerBuild = true"))


def test_a_varied_key_gets_the_warnings_of_a_stanza():
    plan = write("plan.yaml", "variant: gardner\nsteps:\n- survey: {vary: ['blastImmuneTypes=p,n']}")
    assert "blastImmuneTypes does nothing" in run("study", plan, "--dry-run").stderr
