"""The fewer-pieces rule for games that stall."""

import pytest

from harness.errors import InputError
from harness.game import Game
from harness.rules.catalog import load_variant
from harness.store.linefile import parse_line

TWICE_AROUND = "moves" + " d1d2 f10f9 d2d1 f9f10" * 2


def result(entry, name="antixiangqi", stall="fewer-pieces"):
    variant = load_variant(name, stall=stall)
    outcome = Game.from_line(variant, parse_line(entry, variant)).outcome()
    return outcome and str(outcome)


@pytest.mark.parametrize(
    ("entry", "standard", "fewer_pieces"),
    [
        ("5k3/4a4/9/9/9/9/9/9/9/3K5 w", None, "Red wins (dead-position)"),
        ("5k3/4a4/9/9/9/9/9/9/9/3K5 b", None, "Red wins (dead-position)"),
        ("5k3/9/9/9/9/9/9/4B4/9/3K5 w", None, "Black wins (dead-position)"),
        ("5k3/4a4/9/9/9/9/9/4B4/9/3K5 w", None, "draw (dead-position)"),
        ("5k3/4a4/9/9/9/9/9/9/3p5/3K5 w moves d1d2", None, "Red wins (dead-position)"),
        ("5k3/4a4/9/9/9/9/9/9/9/3K5 w - - 60 40", "draw (progress-clock)", "Red wins (dead-position)"),
        ("5k3/9/9/p8/9/9/9/9/9/3K5 w - - 59 40", None, None),
        ("5k3/9/9/p8/9/9/9/9/9/3K5 w - - 60 40", "draw (progress-clock)", "Red wins (progress-clock)"),
        ("5k3/9/9/p8/9/9/8P/9/9/3K5 w - - 60 40", "draw (progress-clock)", "draw (progress-clock)"),
        (f"5k3/9/9/9/9/9/8P/9/9/3K5 w {TWICE_AROUND}", "draw (repetition)", "Black wins (repetition)"),
        (f"5k3/9/9/p8/9/9/8P/9/9/3K5 w {TWICE_AROUND}", "draw (repetition)", "draw (repetition)"),
        ("5k3/9/9/9/9/9/9/9/9/9 w", "Red wins (extinction)", "Red wins (extinction)"),
    ],
)
def test_result_under_each_rule(entry, standard, fewer_pieces):
    assert result(entry, stall="draw") == standard
    assert result(entry) == fewer_pieces


@pytest.mark.parametrize("piece", "rncpRNCP")
def test_one_piece_that_can_cross_the_river_keeps_the_position_alive(piece):
    assert result(f"5k3/9/9/9/{piece}8/9/9/9/9/3K5 w") is None


def test_freed_pieces_can_always_meet():
    assert result("5k3/4a4/9/9/9/9/9/9/9/3K5 w", "freexiangqi") is None


def test_a_win_on_the_board_stands_even_for_the_larger_army():
    assert result("5k3/9/9/9/9/9/9/4B4/4A4/9 w", "codrusxiangqi") == "Red wins (general-lost)"


def test_an_unknown_rule_is_refused():
    with pytest.raises(InputError, match="Did you mean fewer-pieces"):
        load_variant(stall="fewer_pieces")
