"""The commands on the 8x8 variants."""

import pytest

from harness.rules.general.orthodox import ORTHODOX_GAMES
from tests.cli import refused, run, run_json, write

#: A position of each variant in which its own rules matter.
POSITIONS = {
    "chess": "r3k2r/8/8/3pP3/8/8/1p6/R3K2R w KQkq d6 0 1",
    "antichess": "8/1P6/8/3pP3/8/8/k7/4K2R w - d6 0 1",
    "giveaway": "8/P7/8/2p5/8/8/8/4K2R w K - 0 1 moves a7a8k c5c4",
    "suicide": "4k3/8/8/8/8/8/8/4K2R w - - 0 1",
    "atomic": "8/8/8/8/8/8/3nk3/R3K2R w KQ - 0 1",
    "crazyhouse": "r3k3/1P6/8/8/8/8/8/Q~3K3[Pn] w q - 0 1 moves a1a7 a8a7",
    "horde": "4k3/8/8/8/8/1p6/8/P7 w - - 0 1 moves a1a3",
    "3check": "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 +1+0 moves a1a8",
    "kingofthehill": "4k3/8/8/8/8/4K3/8/8 w - - 0 1 moves e3e4",
    "racingkings": "8/k6K/8/8/8/8/8/8 w - - 0 1 moves h7h8",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ORTHODOX_GAMES)
def test_diff_finds_the_same_moves_and_the_same_goal(name):
    path = write("positions.txt", f"startpos\n{POSITIONS[name]}\n")
    result = run_json("diff", "--variant", name, "--positions", path, "--jobs", 1)
    assert (result["positions"], result["disagreements"]) == (2, [])


@pytest.mark.parametrize("counter", ["referee", "engine"])
def test_perft(counter):
    assert run_json("perft", 3, "--variant", "antichess", "--with", counter)["nodes"] == 8067


def test_a_sweep_of_openings_is_stored_and_replayed_in_san():
    path = write("openings.txt", "Scholar: e2e4 e7e5 f1c4 b8c6 d1h5 g8f6\n")
    result = run_json(
        "sweep", "--variant", "three-check", "--nodes", 500, "--openings", path, "--out", "run", "--jobs", 1
    )
    assert (result["variant"], result["red"], result["value"]) == ("3check", 1, None)
    shown = run("replay", "run").stdout
    assert "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#" in shown
    assert "White wins (checkmate)" in shown
    assert " 7  p p p p . Q p p" in shown
    assert "Checks still to give: White 2, Black 3" in shown


def test_selfplay_reaches_an_ending():
    (game,) = run_json("selfplay", "--variant", "antichess", "--nodes", 100, "--out", "run", "--jobs", 1)[
        "games"
    ]
    assert game["reason"] in {"extinction", "stalemate"}
    assert run_json("replay", "run")["games"][0]["fen"] == game["fen"]


@pytest.mark.parametrize("command", [["endpoints"], ["sweep", "--nodes", 1]])
def test_there_is_no_opening_chain(command):
    assert "antichess has no opening chain" in refused(*command, "--variant", "antichess")
