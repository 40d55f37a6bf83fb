"""The rules of flip xiangqi, by name and as properties of random games."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import Game, IllegalMoveError, InputError, MalformedMoveError, load_variant
from harness.notation.flip import turns_text
from harness.rules.flip.board import FULL_SET, SQUARES
from harness.rules.flip.referee import FLIP_RULES


def game(fen=None, moves="", rule="place", **settings):
    played = Game(load_variant("flipxiangqi", flip_rule=rule, **settings), fen)
    for move in moves.split():
        played.push(move)
    return played


@pytest.mark.parametrize(
    ("board", "side", "reached"),
    [
        pytest.param("8/8/3K4/8", "w", "c2 d1 d3 e2", id="the general steps straight, with no palace"),
        pytest.param("8/8/3A4/8", "w", "c1 c3 e1 e3", id="the advisor steps diagonally"),
        pytest.param("8/8/2p1p3/3B4", "w", "b3 f3", id="the elephant is never blocked"),
        pytest.param("8/8/pp6/Np6", "w", "b3 c2", id="the horse is never blocked"),
        pytest.param("8/p7/8/R2p2p1", "w", "a2 a3 b1 c1 d1", id="the chariot stops at what it takes"),
        pytest.param("8/p7/8/C1p1p1p1", "w", "a2 b1 e1", id="the cannon takes over exactly one piece"),
        pytest.param("8/8/3P4/8", "w", "c2 d3 e2", id="Red's soldier goes up or sideways from the start"),
        pytest.param("8/3p4/8/8", "b", "c3 d2 e3", id="Black's soldier goes down or sideways"),
        pytest.param("3P4/8/8/8", "w", "c4 e4", id="a soldier at the far edge goes only sideways"),
        pytest.param("r7/8/8/K7", "w", "a2 b1", id="there is no check"),
        pytest.param("1k6/8/8/K7", "w", "a2 b1", id="the generals may face"),
    ],
)
def test_how_a_piece_moves(board, side, reached):
    pool = "".join(general for general in "Kk" if general not in board) or "P"
    moves = game(f"{board} {side} {pool}").legal_moves()
    assert sorted(move[2:] for move in moves if move != "flip") == reached.split()


def test_a_flip_is_a_choice_a_draw_and_a_placement():
    played = game()
    assert (played.turn, played.legal_moves()) == ("red", ["flip"])
    played.push("flip")
    assert (played.turn, len(played.legal_moves())) == ("chance", 14)
    assert Counter(played.referee.chances(played.state))["p"] == 5
    played.push("r")
    assert (played.turn, len(played.legal_moves())) == ("red", 32)
    played.push("r@c2")
    assert (played.turn, played.state.turns, len(played.state.pool)) == ("black", 1, 31)
    assert "c2c1" in played.legal_moves()


def test_a_soldier_heads_away_from_its_own_edge_whoever_placed_it():
    assert "d3d2" in game(moves="flip p p@d3").legal_moves()


@pytest.mark.parametrize(
    ("rule", "follow_ups"),
    [("place", None), ("step", ["a1b1", "pass"]), ("strike", ["a1a2", "a1b1", "pass"])],
)
def test_what_may_follow_a_placement(rule, follow_ups):
    own = game("8/8/k7/7K w PPp", "flip P P@a1", rule)
    assert (own.legal_moves() if own.turn == "red" else None) == follow_ups
    assert game("8/8/k7/7K w PPp", "flip p p@h2", rule).turn == "black"


def test_a_placed_piece_with_no_move_ends_the_turn():
    assert game("8/8/kr6/1K6 w AP", "flip A A@a1", "step").turn == "black"


def test_capturing_the_general_wins_even_on_the_last_turn():
    played = game("8/8/k7/R6K w P - 79 0", "a1a2")
    assert (str(played.outcome()), played.legal_moves()) == ("Red wins (general-lost)", [])


def test_no_move_loses_only_once_the_pool_is_empty():
    """Red's general is shut in by two cannons, which have screens but nothing to take."""
    board = "KCp5/Cp6/p7/7k"
    assert game(f"{board} w P").legal_moves() == ["flip"]
    assert str(game(f"{board} w -").outcome()) == "Black wins (stalemate)"


def test_the_turn_limit_counts_each_players_turn_and_is_a_setting():
    assert str(game("8/8/k7/7K w P - 79 0", "h1h2").outcome()) == "draw (turn-limit)"
    assert game(moves="flip P P@a1 flip p", turn_limit=2).outcome() is None
    assert str(game(moves="flip P P@a1 flip p p@h4", turn_limit=2).outcome()) == "draw (turn-limit)"


def test_bad_moves_and_positions():
    with pytest.raises(IllegalMoveError):
        game(moves="flip K K@a1 flip K")
    with pytest.raises(MalformedMoveError):
        game(moves="a1a9")
    for fen in (
        "8/8/8 w Kk",
        "8/8/8/9 w Kk",
        "8/8/8/K7 w Kk",
        "8/8/8/8 w P",
        "8/8/k7/K7 w - ?",
        "8/8/8/8 w Kk a1",
    ):
        with pytest.raises(InputError, match="position"):
            game(fen)


def test_a_game_is_written_by_the_turn():
    played = game(moves="flip k k@a3 flip P P@h1 flip R R@a1 pass a3b3 flip C C@h3 h3h2", rule="strike")
    assert turns_text(played.states, played.moves) == "1. k@a3 P@h1 2. R@a1 ka3-b3 3. C@h3-h2"


@given(st.integers(0, 10**6), st.sampled_from(FLIP_RULES))
def test_every_game_ends_with_all_32_pieces_accounted_for(seed, rule):
    rng, played, captured = Random(seed), game(rule=rule), ""
    while not played.outcome():
        move = rng.choice(played.legal_moves())
        if played.referee.is_capture(played.state, move):
            captured += played.state.board[SQUARES[move[2:]]]
        played.push(move)
        assert sorted(played.state.pieces + captured) == sorted(FULL_SET)
        assert played.referee.parse_fen(played.fen()) == played.state
    assert played.state.turns <= 80
