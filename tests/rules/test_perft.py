"""Perft counts: from the Chess Programming Wiki for xiangqi, and from Fairy-Stockfish for the rest."""

import pytest

from harness.game import Game
from harness.rules.perft import divide, perft

#: Larger counts than this are checked only with --slow.
QUICK_NODES = 100_000

#: Variant, FEN (None for the start), and the counts from depth 1.
COUNTS = [
    ("xiangqi", None, [44, 1920, 79666, 3290240]),
    ("xiangqi", "r1ba1a3/4kn3/2n1b4/pNp1p1p1p/4c4/6P2/P1P2R2P/1CcC5/9/2BAKAB2 w", [38, 1128, 43929, 1339047]),
    ("xiangqi", "1cbak4/9/n2a5/2p1p3p/5cp2/2n2N3/6PCP/3AB4/2C6/3A1K1N1 w", [7, 281, 8620, 326201]),
    ("xiangqi", "5a3/3k5/3aR4/9/5r3/5n3/9/3A1A3/5K3/2BC2B2 w", [25, 424, 9850, 202884]),
    ("plainxiangqi", None, [44, 1920, 79666]),
    ("antixiangqi", None, [2, 4, 6, 8, 114, 3878, 89410]),
    ("codrusxiangqi", None, [2, 4, 6, 8, 114, 3878, 89410]),
    ("losersxiangqi", None, [2, 4, 6, 8, 114, 3882, 89494]),
]


@pytest.mark.parametrize(
    ("name", "fen", "depth", "nodes"),
    [
        pytest.param(name, fen, depth, nodes, marks=[pytest.mark.slow] if nodes > QUICK_NODES else [])
        for name, fen, counts in COUNTS
        for depth, nodes in enumerate(counts, 1)
    ],
)
def test_count(name, fen, depth, nodes):
    game = Game(name, fen)
    assert perft(game.referee, game.state, depth) == nodes


def test_divide_splits_the_count_by_first_move():
    game = Game("antixiangqi")
    assert divide(game.referee, game.state, 5) == {"b3b10": 57, "h3h10": 57}


def test_a_win_ends_a_line_and_a_draw_does_not():
    won = Game("codrusxiangqi", "5k3/9/9/p8/9/5R3/9/9/9/3K5 w")
    assert divide(won.referee, won.state, 2) == {"f5f10": 0}
    drawn = Game("antixiangqi", "5k3/9/9/9/9/9/9/9/9/3K5 w - - 60 40")
    assert perft(drawn.referee, drawn.state, 2) == 4
