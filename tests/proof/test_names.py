"""A certificate cannot pass its own rules off under a name that a reader knows."""

import json

import pytest

from harness import load_variant
from tests.cli import CASES, ROOT, run, run_json, write

FORGED = json.loads((CASES / "forged-alias.json").read_text())
RELEASED = ROOT / "tests/proof/49c4b11"


def certificate(name, stanza=None, **changes):
    """Of a stalemate, which it claims as a win."""
    stanza = stanza or f"[{name}:chess]\nstalemateValue = loss\n"
    variant = {"name": name, "stanza": stanza, "stall": "draw"}
    return write("certificate.json", json.dumps({**FORGED, "variant": variant, **changes}))


@pytest.mark.parametrize(
    "name",
    ["chess960", "standard", "Chess", "koth", "Three-check", "King_of_the_Hill", "AntiXiangqi", "atomic960"],
)
def test_no_name_of_a_known_variant_can_be_redefined(name):
    path = certificate(name)
    assert "It redefines" in run("verify", path, code=1).stdout
    assert "It redefines" in run("verify", path, "--variant", name, code=1).stdout


@pytest.mark.parametrize("name", ["ch\N{CYRILLIC SMALL LETTER IE}ss", "chess (official)", "chess\x1b"])
def test_a_name_that_no_stanza_could_have_is_refused(name):
    stanza = "[mine]\nking = k\nqueen = q\nstartFen = k7/8/8/8/8/8/8/K7 w - - 0 1\nstalemateValue = loss\n"
    stanza = load_variant("mine", write("my.ini", stanza)).stanza.replace("mine", name)
    assert "no stanza can be called" in run("verify", certificate(name, stanza), code=1).stdout


def test_a_new_name_is_shown_to_be_new():
    assert "White wins in chess96O (a user's own rules)" in run("verify", certificate("chess96O")).stdout


def test_another_parent_makes_other_rules():
    path = certificate(
        "chess", "[chess:kingofthehill]\n", start="k7/8/8/8/8/3K4/8/8 w - - 0 1", nodes=["d3d4"]
    )
    assert "another parent" in run("verify", path, code=1).stdout


@pytest.mark.parametrize("name", ["Chess", "koth", "Mine"])
def test_a_users_own_released_certificate_still_verifies(name):
    path, ini = RELEASED / f"{name}.json.gz", ("--ini", RELEASED / "own.ini")
    assert (
        run_json("verify", path, *ini)["valid"]
        == run_json("verify", path, *ini, "--variant", name)["valid"]
        == 1
    )
    run("verify", path, code=0 if name == "Mine" else 1)
