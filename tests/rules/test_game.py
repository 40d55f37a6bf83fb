import doctest
import pickle
import pkgutil
from importlib import import_module

import pytest

import harness.rules
from harness.errors import IllegalMoveError, InputError, MalformedMoveError
from harness.game import Game
from harness.rules.catalog import load_variant
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.rules.xiangqi import START_FEN


def test_push_and_pop():
    game = Game()
    assert (game.turn, game.legal_moves(), game.outcome()) == (Side.RED, ["b3b10", "h3h10"], None)
    game.push("b3b10")
    game.push("a10b10")
    assert game.fen() == "1rbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/7C1/9/RNBAKABNR w - - 0 2"
    assert game.line() == Line(START_FEN, ("b3b10", "a10b10"))
    assert [game.pop(), game.pop()] == ["a10b10", "b3b10"]
    assert (game.fen(), game.moves) == (START_FEN, ())


def test_pop_at_the_start_changes_nothing():
    game = Game()
    with pytest.raises(IndexError):
        game.pop()
    assert game.fen() == START_FEN


@pytest.mark.parametrize("typed", ["B3B10", "b3-b10", " b3b10\n"])
def test_a_move_is_stored_in_uci_form(typed):
    game = Game()
    game.push(typed)
    assert game.moves == ("b3b10",)


@pytest.mark.parametrize("typed", ["", "0000", "b3", "b3b11", "b0b9", "j1j2", "b3b10q", "Cxb10"])
def test_a_malformed_move(typed):
    game = Game()
    with pytest.raises(MalformedMoveError, match="is not a move"):
        game.push(typed)
    assert game.moves == ()


def test_an_illegal_move_shows_the_position_and_the_choices():
    game = Game()
    with pytest.raises(IllegalMoveError) as caught:
        game.push("a1a2")
    assert str(caught.value) == f"a1a2 is illegal at ply 1, in {START_FEN}. Legal: b3b10 h3h10"
    assert (game.fen(), game.moves) == (START_FEN, ())


def test_no_move_follows_a_draw_though_the_list_is_not_empty():
    game = Game("antixiangqi", "5k3/9/9/9/9/9/9/9/9/3K5 w - - 60 40")
    assert "d1d2" in game.legal_moves()
    with pytest.raises(IllegalMoveError, match=r"The game is over: draw \(progress-clock\)"):
        game.push("d1d2")


def test_pop_takes_back_an_occurrence():
    game = Game.from_line(
        load_variant("plainxiangqi"), Line(START_FEN, ("a1a2", "a10a9", "a2a1", "a9a10") * 2)
    )
    assert str(game.outcome()) == "draw (repetition)"
    game.pop()
    game.push("a9a8")
    assert game.outcome() is None


def test_an_unknown_variant():
    with pytest.raises(InputError, match="Did you mean antixiangqi"):
        Game("antixianqi")


def test_diagram():
    lines = Game().diagram().splitlines()
    assert lines[0] == "10  r n b a k a b n r"
    assert lines[5] == "    ~~~~~~~~~~~~~~~~~"
    assert lines[-2:] == [" 1  R N B A K A B N R", "    a b c d e f g h i"]


def test_a_variant_can_be_sent_to_a_worker():
    variant = load_variant("losersxiangqi", stall="fewer-pieces")
    assert pickle.loads(pickle.dumps(variant)) == variant


def test_the_examples_in_the_docstrings():
    names = [module.name for module in pkgutil.walk_packages(harness.rules.__path__, "harness.rules.")]
    results = [doctest.testmod(import_module(name)) for name in [*names, "harness.notation.san"]]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
