"""What holds of every position and every input."""

from random import Random

import pyffish
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.counts import MAX_COUNT, format_count, parse_count
from harness.errors import InputError
from harness.game import Game
from harness.rules.sampling import closing_lines, play_randomly, random_fen
from harness.rules.xiangqi import START_FEN
from harness.store.linefile import parse_line
from tests.rules.oracle import SHIPPED, taught_to_pyffish
from tests.sweeps import sampled

MIRROR = str.maketrans("abcdefghi", "ihgfedcba")
variants = st.sampled_from(SHIPPED).map(taught_to_pyffish)


@st.composite
def games(draw):
    """A few random moves from a random placement."""
    variant, rng = draw(variants), Random(draw(st.integers(0, 2**32)))
    fen = Game(variant, random_fen(variant, rng, (rng.randint(1, 15), rng.randint(1, 15)))).fen()
    return play_randomly(Game(variant, fen), rng, plies=rng.randint(0, 20))


@given(games())
def test_pyffish_has_the_same_moves_and_board(game):
    question = (game.variant.name, game.start_fen, list(game.moves))
    assert game.legal_moves() == sorted(pyffish.legal_moves(*question))
    assert game.fen() == pyffish.get_fen(*question)


@given(games())
def test_a_game_and_its_last_position_survive_being_written(game):
    assert parse_line(str(game.line()), game.variant) == game.line()
    again = Game(game.variant, game.fen())
    assert (again.fen(), again.legal_moves()) == (game.fen(), game.legal_moves())


@given(games())
def test_the_rules_are_the_same_in_a_mirror(game):
    board, rest = game.fen().split(" ", 1)
    mirrored = Game(game.variant, "/".join(rank[::-1] for rank in board.split("/")) + f" {rest}")
    assert mirrored.legal_moves() == sorted(move.translate(MIRROR) for move in game.legal_moves())


@given(variants, st.integers(0, len(START_FEN)), st.integers(0, 3), st.text(max_size=3))
def test_a_damaged_fen_is_refused_in_one_line_or_read_as_a_possible_position(variant, at, cut, typo):
    try:
        fen = Game(variant, START_FEN[:at] + typo + START_FEN[at + cut :]).fen()
    except InputError as error:
        assert "FEN" in str(error) and str(error).isprintable()
    else:
        assert Game(variant, fen).fen() == fen


@given(st.integers(1, 10**6), st.sampled_from([1, 1000, MAX_COUNT // 10**6]))
def test_a_count_survives_being_written(digits, scale):
    assert parse_count(format_count(digits * scale)) == digits * scale


@pytest.mark.parametrize("name", sampled(SHIPPED, 4))
def test_each_closing_line_ends_with_a_winner(name):
    variant = taught_to_pyffish(name)
    endings = [Game.from_line(variant, line).outcome() for line in closing_lines(variant)]
    assert endings and all(ending and ending.winner for ending in endings)
