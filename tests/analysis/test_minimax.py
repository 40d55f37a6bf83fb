"""Backing values up through the chain. Expected figures are from brianhliou/anti-xiangqi, CC BY 4.0."""

import pytest

from harness import Side, load_variant
from harness.analysis.chain import walk_chain
from harness.analysis.evidence import load_table
from harness.analysis.minimax import minimax
from harness.analysis.tally import Tally
from harness.store.folders import stored_games
from tests.cli import REPORTS


def committed(variant):
    return load_table(walk_chain(load_variant(variant)), [REPORTS / variant / "sweep-100k"])


@pytest.mark.parametrize(
    ("variant", "tally", "value"),
    [
        ("antixiangqi", (53, 17, 13), "draw"),
        ("codrusxiangqi", (15, 10, 3), "draw"),
        ("losersxiangqi", (7, 6, 3), "black"),
    ],
)
def test_the_committed_sweeps_give_the_published_verdicts(variant, tally, value):
    assert Tally.of(stored_games(REPORTS / variant / "sweep-100k")) == Tally(*tally)
    assert committed(variant).value == value


def test_two_endpoints_survive_in_antixiangqi():
    assert [" ".join(node.opening) for node in committed("antixiangqi").survivors] == [
        "b3b10 h8h1 i1h1 a10b10",
        "b3b10 h8h1 b10d10 e10d10 i1h1",
    ]


def test_one_winning_capture_settles_a_fork_and_anything_less_does_not():
    chain = walk_chain(load_variant("antixiangqi"))
    [fork] = [node for node in chain.nodes if node.opening == ("b3b10", "h8h1")]
    [twin] = [node for node in chain.nodes if node.opening == ("h3h10", "b8b1")]
    endpoint = ("b3b10", "h8h1", "i1h1", "a10b10")
    assert fork.turn is Side.RED
    won = minimax(chain, {endpoint: Side.RED})
    assert (won[fork], won[twin], won[chain.root]) == (Side.RED, Side.RED, None)
    assert minimax(chain, {endpoint: "draw"})[fork] is None


def test_games_that_end_within_the_chain_are_not_called_proofs():
    table = committed("codrusxiangqi")
    assert {table.basis(node) for node in table.chain.nodes} == {"engine at 100k", "the rules"}
