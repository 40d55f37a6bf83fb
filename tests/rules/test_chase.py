"""Perpetual check and chase, and the clock that goes with them."""

from pathlib import Path

import pyffish
import pytest

from harness import Game, load_variant
from harness.rules.lines import Line
from harness.store.linefile import read_lines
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


def test_generated_repetitions_are_ruled_as_pyffish_rules_them_but_for_its_known_faults():
    rulings, _, differing = compare("test", 200)
    assert differing == []
    assert min(rulings[reason] for reason in ("perpetual-chase", "perpetual-check", "repetition")) >= 10


#: For each rule, a position, four moves that are played twice, and the side that is chased.
BY_THE_BOOK = {
    "a general that would face the other protects nothing": (
        "9/4k4/4r4/5C3/4r4/9/9/3KA4/9/9 b", "e6f6 f7i7 f6e6 i7f7", "red"),
    "a cannon that is pinned between the generals chases nothing": (
        "5ab2/6c2/3k5/b3cb3/9/1B7/3Cn4/3K5/9/9 w", "d4d7 f7d9 d7d4 d9f7", None),
    "an elephant cannot chase across the river": (
        "9/9/3k5/4b4/1r6P/2C6/9/3n5/9/3K5 b", "b6d6 i6h6 d6b6 h6i6", None),
    "a protector with another piece between the generals is free": (
        "9/4k4/4n2b1/9/9/9/9/5R3/4B4/4K4 w", "f3h3 h8f6 h3f3 f6h8", None),
    "a piece that keeps one of two protectors is not chased": (
        "4k4/9/b2nb4/9/2c6/2R6/9/9/3R5/5K3 w", "d2e2 e10d10 e2d2 d10e10", None),
    "a pinned horse is offered no exchange": (
        "4k4/9/C1N1n4/9/9/2P6/8p/9/9/3KR4 w", "c8d6 i4h4 d6c8 h4i4", "black"),
    "a free horse is": ("4k4/9/C1N1n4/9/9/2P6/8p/9/9/3K5 w", "c8d6 i4h4 d6c8 h4i4", None),
    "an unprotected cannon is chased": ("4k4/9/9/9/2c6/5R3/9/9/9/3K5 w", "f5f6 c6c5 f6f5 c5c6", "black"),
    "a protected cannon is not": ("4k4/9/4b4/9/2c6/5R3/9/9/9/3K5 w", "f5f6 c6c5 f6f5 c5c6", None),
    "a soldier may chase": ("4k4/9/3c5/4P4/9/9/9/9/9/5K3 w", "e7d7 d8e8 d7e7 e8d8", None),
}  # fmt: skip


@pytest.mark.parametrize("rule", BY_THE_BOOK)
def test_a_rule_of_the_book(rule):
    fen, moves, chased = BY_THE_BOOK[rule]
    outcome = Game.from_line(XIANGQI, Line(fen, tuple(moves.split() * 2))).outcome()
    assert (outcome.winner, outcome.reason) == (chased, "perpetual-chase" if chased else "repetition")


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
