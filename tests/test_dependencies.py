"""One use of each library that the harness depends on. CI also runs this on other versions of them."""

import numpy as np
import pytest

from harness import Game
from harness.search.jit import inlined, popcount
from tests.cli import journal, run, run_json, write
from tests.play.serving import LAST_CAPTURE, Server


def test_every_command_has_its_options():
    assert "--variant" in run("perft", "--help").stdout
    assert run_json("perft", 2, "--variant", "chess")["nodes"] == 400


@pytest.mark.slow
def test_a_plan_plays_on_workers_and_writes_a_report():
    plan = write("plan.yaml", "variant: gardner\nsteps:\n- survey: {nodes: 20, games: 4}\n- report")
    run("study", plan, "--out", "study", "--jobs", 2)
    assert len(journal(next(write("study/x", "").parent.rglob("*-equal")))) == 4


def test_code_is_compiled():
    import numba

    bits = inlined(lambda number: popcount(number))
    assert numba.njit(lambda numbers: bits(numbers[0]))(np.array([0b1011])) == 3


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_friends_play_over_a_socket():
    server = Server()
    try:
        red, _ = server.friends("antixiangqi", fen=LAST_CAPTURE)
        assert red.move()["ending"]["winner"] == "black"
    finally:
        server.stop()


def test_a_game_is_drawn():
    assert Game("shogi").gif().startswith(b"GIF8")
