"""Perpetual check and chase, and the clock that goes with them."""

from pathlib import Path

import pyffish
import pytest

from harness import Game, load_variant
from harness.notation.linefile import read_lines
from harness.rules.lines import Line
from tools.chases import compare

XIANGQI = load_variant("xiangqi")
CASES = read_lines(Path(__file__).with_name("chase_cases.txt"), XIANGQI, play_on=True)
#: Red checks thirteen times without repeating a position three times.
CHECKS = [
    "a2d2",
    "d10e10",
    "d2e2",
    "e10d10",
    "e2d2",
    "d10e10",
    "d2d3",
    "e10e9",
    "d3e3",
    "e9d9",
    "e3d3",
    "d9e9",
    "d3d4",
    "e9e8",
    "d4e4",
    "e8d8",
    "e4d4",
    "d8e8",
    "d4d5",
    "e8e9",
    "d5e5",
    "e9d9",
    "e5d5",
    "d9e9",
    "d5d6",
    "e9e10",
    "d6e6",
    "e10d10",
    "e6d6",
    "d10e10",
    "d6d7",
    "e10e9",
    "d7e7",
    "e9d9",
    "e7d7",
    "d9e9",
]


@pytest.mark.parametrize("line", CASES, ids=lambda line: line.fen.split()[0])
def test_the_cases_of_pyffish(line):
    outcome = Game.from_line(XIANGQI, line, play_on=True).outcome()
    assert outcome
    assert line.name in (outcome.value, "ended")


def test_generated_repetitions_are_ruled_as_pyffish_rules_them():
    rulings, differing = compare("test", 200)
    assert differing == []
    assert min(rulings[reason] for reason in ("perpetual-chase", "perpetual-check", "repetition")) >= 10


def test_a_general_protects_the_piece_behind_it_as_in_the_engine():
    fen, moves = "5ab2/6c2/3k5/b3cb3/9/1B7/3Cn4/3K5/9/9 w - - 0 1", ["d4d7", "f7d9", "d7d4", "d9f7"] * 2
    assert str(Game.from_line(XIANGQI, Line(fen, tuple(moves))).outcome()) == "draw (repetition)"
    assert pyffish.is_optional_game_end("xiangqi", fen, moves) == (True, 0)


def test_a_chase_has_its_own_reason_and_no_caveat():
    game = Game("xiangqi", "4k4/9/9/9/9/r1r6/3C5/4B4/9/5K3 w")
    for move in ["d4f4", "c5g5", "f4d4", "g5c5"] * 2:
        game.push(move)
    assert (str(game.outcome()), game.outcome().caveat) == ("Black wins (perpetual-chase)", "")


@pytest.mark.parametrize("clock", range(62, 74))
def test_checks_beyond_ten_hold_the_clock(clock):
    fen = f"3k5/9/9/9/9/9/9/9/R8/5K3 w - - {clock} 60"
    game = Game("xiangqi", fen, play_on=True)
    for move in CHECKS:
        game.push(move)
        assert bool(game.outcome()) == pyffish.is_optional_game_end("xiangqi", fen, list(game.moves))[0]


def test_perpetual_check_outranks_chasing():
    game = Game("xiangqi", "5k3/7R1/9/p8/9/9/8P/9/9/3K5 w")
    for move in ["h9h10", "f10f9", "h10h9", "f9f10"] * 2:
        game.push(move)
    assert str(game.outcome()) == "Black wins (perpetual-check)"
