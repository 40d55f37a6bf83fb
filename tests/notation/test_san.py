from random import Random

import pyffish
import pytest

from harness.game import Game
from harness.notation.moves import movetext, written
from harness.notation.san import san
from harness.rules.sampling import play_randomly
from tests.rules.oracle import SHIPPED, taught_to_pyffish
from tests.sweeps import sampled

START = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR"


@pytest.mark.parametrize(
    ("name", "fen", "move", "expected"),
    [
        ("antixiangqi", START, "b3b10", "Cxb10"),
        ("plainxiangqi", START, "h3e3", "Che3"),
        ("plainxiangqi", START, "c4c5", "Pc5"),
        ("plainxiangqi", START, "c1a3", "Ea3"),
        ("plainxiangqi", f"{START} b", "h10g8", "Hg8"),
        ("plainxiangqi", "3a1k3/9/3a5/9/9/9/9/9/9/3K5 b", "d10e9", "A10e9"),
        ("plainxiangqi", "5k3/9/9/9/9/1N3N3/9/1N3N3/9/3K5 w", "b3d4", "Hb3d4"),
        # The other horse is pinned, so it is no rival.
        ("plainxiangqi", "3r1k3/9/9/9/9/9/9/3N1N3/9/3K5 w", "f3e5", "He5"),
        ("plainxiangqi", "5k3/9/9/9/9/R8/9/9/9/3K5 w", "a5f5", "Rf5+"),
        ("antixiangqi", "5k3/9/9/9/9/R8/9/9/9/3K5 w", "a5f5", "Rf5"),
        ("antixiangqi", "5k3/9/9/9/9/5R3/9/9/9/3K5 w", "f5f10", "Rxf10"),
        ("plainxiangqi", "5k3/9/9/9/9/R8/9/9/9/4K4 w", "a5f5", "Rf5#"),
        ("losersxiangqi", "5k3/9/9/8p/9/R8/9/9/9/4K4 w", "a5f5", "Rf5#"),
        # A check that bares the general ends the game, though the general could step aside.
        ("losersxiangqi", "5k3/9/9/9/9/R4p3/9/9/9/3K5 w", "a5f5", "Rxf5#"),
    ],
)
def test_one_move(name, fen, move, expected):
    game = Game(taught_to_pyffish(name), fen)
    assert move in game.legal_moves()
    assert san(game.referee, game.state, move) == expected
    assert pyffish.get_san(name, game.fen(), move) == expected


@pytest.mark.parametrize("name", sampled(SHIPPED, 3))
def test_random_games_read_as_in_pyffish(name):
    variant, rng = taught_to_pyffish(name), Random(0)
    for _ in range(12):
        game = play_randomly(Game(variant), rng, plies=200)
        ours = written(game)
        theirs = pyffish.get_san_moves(name, game.start_fen, list(game.moves))
        if name == "riverxiangqi":  # pyffish marks a check on a square that the chariot may not enter.
            ours, theirs = ([word.rstrip("+#") for word in words] for words in (ours, theirs))
        assert ours == theirs


@pytest.mark.parametrize(
    "name", ["capablanca", "seirawan", "makruk", "sittuyin", "minishogi", "janggi", "grand", "fischerandom"]
)
def test_other_boards_read_as_in_pyffish(name):
    game = play_randomly(Game(name), Random(0), plies=150)
    theirs = pyffish.get_san_moves(
        name, game.start_fen, list(game.moves), game.variant.rules.chess960, pyffish.NOTATION_SAN
    )
    assert written(game) == theirs


@pytest.mark.parametrize(
    ("fen", "moves", "expected"),
    [
        (START, "", ""),
        (START, "b3b10 h8h1 i1h1", "1. Cxb10 Cxh1 2. Rxh1"),
        (f"{START} b - - 0 7", "h8h1 b3b10 a10b10", "7... Cxh1 8. Cxb10 Rxb10"),
    ],
)
def test_move_numbers(fen, moves, expected):
    game = Game("antixiangqi", fen)
    for move in moves.split():
        game.push(move)
    assert movetext(game) == expected
