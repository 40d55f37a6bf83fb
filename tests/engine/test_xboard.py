"""Results from the engine's XBoard mode."""

from contextlib import closing

import pytest

from harness.engine.spec import EngineSpec
from harness.engine.xboard import XBoardEngine
from harness.game import Game
from harness.rules.catalog import load_variant
from harness.rules.lines import Line
from tests.scripting import old_engine


@pytest.mark.parametrize(
    ("name", "fen", "moves", "result"),
    [
        ("chess", None, "f2f3 e7e5 g2g4 d8h4", "black"),
        ("xiangqi", None, "b1c3 b10c8 c3b1 c8b10 " * 2, "draw"),
        ("duck", "7k/P7/8/8/8/8/8/K7 w - - 0 1", "a7a8q,a8d4 h8g8,g8d5 a8g8,g8d4", "red"),
    ],
)
def test_a_game_goes_on_until_its_last_move(name, fen, moves, result):
    variant, moves = load_variant(name), tuple(moves.split())
    start = Game(variant, fen).fen()
    with closing(XBoardEngine(EngineSpec(), variant)) as judge:
        found = [judge.result(Line(start, moves[:plies])) for plies in range(len(moves) + 1)]
    assert found == [None] * len(moves) + [result]


def test_only_an_old_release_may_fail_to_answer():
    for path, answers in ((None, True), (old_engine(), False)):
        with closing(XBoardEngine(EngineSpec(path), load_variant("xiangqi"))) as judge:
            assert judge.answers == answers
