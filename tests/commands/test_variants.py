"""`harness variants`, and the warnings about stanzas."""

import json

import pytest

from harness.rules.catalog import Catalog
from tests.cli import refused, run, run_json, write

WAZIR = "king = -\nwazir = k\n"
PALACES = "mobilityRegionWhiteWazir = d1 e1 f1\nmobilityRegionBlackWazir = d10 e10 f10\n"
ORDINARY = f"{WAZIR}{PALACES}flyingGeneral = false\n"


def mine(parent, lines):
    ini = write("my.ini", f"[mine:{parent}xiangqi]\n{lines}")
    (found,) = run_json("variants", "mine", "--ini", ini)["variants"]
    return found


def test_every_variant_is_described_and_none_has_a_warning():
    listed = run_json("variants")["variants"]
    assert [each["name"] for each in listed] == Catalog({}).names()
    assert all(each["rules"] and not each["warnings"] and not each["error"] for each in listed)
    words = {each["name"]: tuple(each["rules"]) for each in listed}
    alike = [name for name in words if list(words.values()).count(words[name]) > 1]
    assert alike == ["chess", "normal", "minishogi", "mini"]


@pytest.mark.parametrize(("variant", "words"), [("duck", "king (K)"), ("dobutsu", "commoner (L)")])
def test_a_king_that_is_not_royal_is_still_called_a_king(variant, words):
    assert words in " ".join(run("variants", variant).stdout.split())


def test_one_variant_is_shown_with_its_stanza():
    text = run("variants", "codrusxiangqi").stdout
    assert text.startswith("codrusxiangqi (shipped, from antixiangqi)\n  Captures are compulsory.")
    assert "\nextinctionPieceTypes = k\n" in text
    assert "Did you mean codrusxiangqi" in refused("variants", "codrusxianqi")


@pytest.mark.parametrize(
    ("parent", "lines", "sentence"),
    [
        ("anti", "", "A side wins when it has no piece left."),
        ("losers", "", "A side wins when it has at most 1 piece left."),
        ("anti", "extinctionPieceTypes = rc", "A side wins when it has no chariot left or no cannon left."),
        ("free", "", "Generals, advisors and elephants may go anywhere."),
        ("river", "", "Generals, advisors and chariots keep to their own side of the river."),
        ("plain", "mobilityRegionBlackHorse = b10 h10", "Black's horses keep to b10 h10."),
        ("horde", "", "Only Black has a general, which is royal."),
        ("suicide", "", "At a stalemate the side with fewer pieces wins, and equal armies draw."),
        ("norepeat", "", "When a position has occurred 2 times, the side that has just moved loses."),
        ("plain", "nMoveRule = 7", "The game is drawn after 14 plies without a capture."),
    ],
)
def test_the_words_follow_the_stanza(parent, lines, sentence):
    assert sentence in mine(parent, lines)["rules"]


@pytest.mark.parametrize(
    ("parent", "lines", "number", "warning"),
    [
        ("anti", "flyingGeneral = true", 2, "flyingGeneral does nothing"),
        ("plain", WAZIR + PALACES, 1, "flyingGeneral does nothing"),
        ("horde", "flyingGeneral = true", 2, "flyingGeneral does nothing"),
        ("anti", "mobilityRegionWhiteKing = e1", 2, "Write mobilityRegionWhiteWazir"),
        ("plain", "mobilityRegionBlackWazir = e10", 2, "Write mobilityRegionBlackKing"),
        ("horde", "mobilityRegionWhiteRook = *1", 2, "Red starts with no chariot"),
        ("plain", f"{WAZIR}flyingGeneral = no\nmobilityRegionWhiteWazir = -", 3, "Black's general may leave"),
        ("plain", "extinctionPieceTypes = r", 2, "without an extinctionValue"),
        ("plain", "extinctionPieceCount = 2", 2, "without an extinctionValue"),
        ("plain", "extinctionValue = win", 2, "without extinctionPieceTypes"),
        ("plain", "extinctionValue = win\nextinctionPieceTypes = k", 3, "never captured"),
        ("anti", "checkmateValue = loss", 2, "checkmateValue does nothing"),
        ("losers", ORDINARY, 1, "checkmateValue does nothing"),
        ("anti", "perpetualCheckIllegal = true", 2, "there is no check"),
        ("anti", "blastImmuneTypes = p", 2, "without `blastOnCapture = true`"),
        ("suicide", "stalemateValue = draw", 1, "stalematePieceCount does nothing"),
        ("plain", "nFoldValue = win\nnFoldRule = 0", 2, "nFoldValue does nothing"),
        ("plain", "flagRegionWhite = k1", 2, "lies off the board, which ends at i10"),
        ("plain", "nFoldRule = 16", 2, "nFoldRule never ends a game"),
        ("anti", "extinctionPieceCount = 16", 1, "over before the first move: Black wins (extinction)"),
    ],
)
def test_a_misleading_stanza_gets_one_warning_at_its_line(parent, lines, number, warning):
    (found,) = mine(parent, lines)["warnings"]
    assert found.startswith(f"my.ini, line {number}: [mine]: ")
    assert warning in found


@pytest.mark.parametrize(
    ("parent", "lines"),
    [
        ("plain", ORDINARY),
        ("plain", "nFoldRule = 15"),
        ("anti", "extinctionValue = none"),
        ("atomic", "blastOnCapture = false"),
        ("norepeat", "nFoldRule = 0"),
    ],
)
def test_a_stanza_that_does_what_it_says_gets_none(parent, lines):
    assert mine(parent, lines)["warnings"] == []


def test_any_command_warns_once_on_stderr_of_the_stanzas_in_force():
    ini = write("my.ini", "[base:antixiangqi]\nflyingGeneral = true\n[mine:base]\n")
    result = run("perft", 1, "--ini", ini, "--variant", "mine", "--json")
    assert json.loads(result.stdout)["nodes"] == 2
    assert result.stderr.count("Warning: my.ini, line 2: [mine]: flyingGeneral does nothing") == 1
    assert "Warning" not in run("perft", 1, "--ini", ini).stderr


@pytest.mark.slow
def test_a_stanza_that_cannot_be_loaded_does_not_end_the_list():
    ini = write("my.ini", "[bad:antixiangqi]\nmustCaptur = true\n[good:antixiangqi]\n")
    bad, good = run_json("variants", "--ini", ini, code=2)["variants"][-2:]
    assert "line 2: 'mustCaptur'" in bad["error"]
    assert (good["source"], good["error"]) == ("own", None)
    result = run("variants", "--ini", ini, code=2)
    assert "Cannot be loaded: my.ini, line 2" in result.stdout
    assert "good (yours, from antixiangqi)" in result.stdout
    assert "cannot load bad" in result.stderr
