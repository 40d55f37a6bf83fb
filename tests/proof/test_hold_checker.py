"""Forged certificates that a side cannot win."""

import gzip
import json
from dataclasses import replace
from random import Random

import pytest

from harness import Game, Side, load_variant
from harness.proof import native
from harness.proof.certificate import Certificate
from harness.proof.checker import check
from harness.proof.walking import HistoryError, InvalidProofError
from harness.rules import Line
from tests.cli import CASES, write

#: Black has one move, there and back. Red's answer is a check, unless the wazir is kept to its rank.
PERPETUAL = """
[shuttle]
maxFile = c
maxRank = 2
king = k
wazir = w
mobilityRegionBlackKing = a2 b2
startFen = 1k1/W2 w - - 0 1
{}
"""
CIRCLE = [[("a1b1", 1)], [("b2a2", 2)], [("b1a1", 3)], [("a2b2", 0)]]


@pytest.fixture(scope="module")
def real():
    """That Black cannot win tic-tac-toe."""
    return native.read_certificate(CASES / "format-2/cannot-win.json.gz")


def fault(certificate, kind=InvalidProofError):
    with pytest.raises(kind) as caught:
        check(certificate)
    return str(caught.value)


def with_node(certificate, number, links):
    return replace(certificate, nodes=[*certificate.nodes[:number], links, *certificate.nodes[number + 1 :]])


def test_it_holds_and_is_stored_in_format_2(real):
    check(real)
    assert real.claim.startswith("Black cannot win") and native.from_bytes(native.to_bytes(real)) == real
    formats = [
        json.loads(gzip.decompress(native.to_bytes(replace(real, wins=wins))))["format"]
        for wins in (True, False)
    ]
    assert formats == [1, 2]


def test_it_proves_no_other_claim(real):
    assert "has no answer" in fault(replace(real, attacker=Side.RED))
    fault(replace(real, wins=True, attacker=Side.RED))
    fault(replace(real, wins=True))
    assert "has not ended" in fault(replace(real, nodes=[]))


def test_every_small_change_is_caught(real):
    rng = Random(0)
    for number in rng.sample(range(len(real.nodes)), 30):
        (move, child), *rest = real.nodes[number]
        other = rng.choice([each for each in (None, *range(len(real.nodes))) if each != child])
        for links in (
            rest,
            [(move, other), *rest],
            [(move, len(real.nodes)), *rest],
            [(move, child), *real.nodes[number]],
        ):
            fault(with_node(real, number, links))


def test_a_win_for_the_attacker_is_no_leaf(real):
    line = Line(real.line.fen, ("P@a1", "P@b1", "P@a2", "P@b2", "P@c3", "P@c1", "P@c2"))
    forged = Certificate(real.variant, line, Side.BLACK, [[("P@b3", None), ("P@a3", None)]], wins=False)
    assert "after P@b3: the attacker is said not to win" in fault(forged)
    over = Line(line.fen, (*line.moves, "P@b3"))
    assert "the game is over" in fault(replace(forged, line=over, nodes=[]))
    check(replace(forged, line=over, nodes=[], attacker=Side.RED))


def shuttle(extra, attacker):
    extra += "\nmobilityRegionWhiteWazir = a1 b1" if attacker is Side.RED else ""
    variant = load_variant("shuttle", write("my.ini", PERPETUAL.format(extra)))
    return Certificate(variant, Game(variant).line(), attacker, CIRCLE, wins=False)


def test_a_circle_holds_only_where_repeating_it_cannot_lose():
    check(shuttle("", Side.BLACK))
    check(shuttle("perpetualCheckIllegal = true", Side.RED))
    assert "lose by perpetual-check" in fault(
        shuttle("perpetualCheckIllegal = true", Side.BLACK), HistoryError
    )
    assert "lose by repetition" in fault(shuttle("nFoldValue = loss", Side.RED), HistoryError)
    assert "materialCounting" in fault(shuttle("materialCounting = whitedrawodds", Side.RED), HistoryError)


def test_a_circle_cannot_hide_in_copies_or_in_the_opening():
    plain = shuttle("nFoldValue = loss", Side.RED)
    assert "the same position" in fault(replace(plain, nodes=[*CIRCLE[:3], [("a2b2", 4)], [("a1b1", 1)]]))
    held = shuttle("perpetualCheckIllegal = true", Side.RED)
    line = Line(held.line.fen, ("a1b1", "b2a2", "b1a1", "a2b2", "a1b1", "b2a2", "b1a1"))
    turned = [[("a2b2", 1)], [("a1b1", 2)], [("b2a2", 3)], [("b1a1", 0)]]
    assert "the opening is repeated" in fault(replace(held, line=line, nodes=turned), HistoryError)
