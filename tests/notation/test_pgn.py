"""Where one game of a PGN file ends and the next begins."""

import textwrap
from random import Random

import pytest

from harness.notation import pgn
from harness.notation.pgn import parse_pgn

TWO = [["e4", "e5"], ["d4", "d5"]]


def moves(text):
    games = list(parse_pgn(text))
    assert not any(game.fault or game.passed_over for game in games)
    return [game.moves for game in games]


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 e5\n\n1. d4 d5\n",
        "1. e4 e5\n1. d4 d5",
        "1.e4 e5 1.d4 d5",
        "1. e4 e5 * 1. d4 d5 *",
        "1. e4 e5 1-0 1. d4 d5 0-1",
        "e4 e5\n\nd4 d5",
        "e4 e5 \n \n\nd4\nd5\n\n",
        "e4 e5\n\n1. d4 d5",
        "{Open} 1. e4 e5\n{Closed} 1. d4 d5",
        "{Open} 1. e4 e5 *\n\n{Closed} {and slow} 1. d4 d5 *",
        "{Not\n1. c4 c5\nbut}\n1. e4 e5 *\n{nor\n1. f4}\n1. d4 d5 *",
        '{From [Site "here"]}\n[Event "A"]\n\n{First} 1. e4 e5 *\n\n{Next}\n[Event "B"]\n\n1. d4 d5 * {End}',
        '; 1. c4\n% [Event "none"]\n[Event "A"]\n1. e4 e5 *\n; [Event "none"]\n[Event "B"]\n1. d4 d5 *',
        "A brace { in prose\n1. e4 {best} e5\n\n1. d4 d5",
    ],
)
def test_two_games_are_told_apart(text):
    assert moves(text) == TWO


def test_games_of_one_ply_are_told_apart():
    assert moves("1. e4\n1. d4\n\n1. c4") == [["e4"], ["d4"], ["c4"]]


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 {best}\n1... e5 2. Nf3",
        "1. e4\n1. ... e5\n2. Nf3",
        "1. e4\n1\u2026 e5\n2. Nf3",
        "1. e4 e5\n\n2. Nf3",
        "1. e4\n\ne5\n\n2. Nf3",
        "1. e4 (\n1. d4 d5\n\n) e5 2. Nf3",
        "e4 e5\nNf3",
        '[Event "A"]\n\ne4 e5\n\nNf3',
        "White: A\n\ne4 e5\n\nNf3",
    ],
)
def test_one_game_stays_whole(text):
    assert moves(text) == [["e4", "e5", "Nf3"]]


def test_a_game_may_be_nothing_but_tags():
    text = '[White "A"]\n[Black "B"]\n\n[White "C"]\n[Black "D"]\n\n1. e4'
    assert [(game.tags["white"], game.moves) for game in parse_pgn(text)] == [("A", []), ("C", ["e4"])]


def test_usual_moves_are_read_in_one_step_as_they_are_token_by_token(monkeypatch):
    words = [
        "e4",
        "Nbd7",
        "exd8=Q+",
        "O-O",
        "e4!",
        "1.",
        "2.",
        "2...",
        "17.6",
        "{a}",
        "{b\n}",
        "(",
        ")",
        ";",
        "%",
        "$1",
        "e.p.",
        "draw",
        "prose",
        "*",
        "1-0",
    ]
    gaps, rng = [" ", " ", " ", "\n", "\n\n", ""], Random(0)
    weights = [10] * 4 + [1] * (len(words) - 4)
    soups = (
        "".join(word + rng.choice(gaps) for word in rng.choices(words, weights, k=20)) for _ in range(300)
    )
    texts = [f'[Event "?"]\n\n1. {soup}' for soup in soups]
    quick = [list(pgn.parse_pgn(text)) for text in texts]
    monkeypatch.setattr(pgn.GameReader, "_read_usual_moves", lambda self: None)
    assert quick == [list(pgn.parse_pgn(text)) for text in texts]


def test_lines_are_filled_as_textwrap_fills_them():
    rng = Random(0)
    for _ in range(200):
        moves = " ".join("x" * rng.choice((1, 2, 3, 5, 9, 78, 79, 80)) for _ in range(30))
        filled = textwrap.fill(f"{moves} *", pgn.WIDTH, break_long_words=False)
        assert pgn.format_pgn({"Result": "*"}, moves) == f'[Result "*"]\n\n{filled}\n'
