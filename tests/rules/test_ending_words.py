"""An ending is told with its cause, and with the variant's own rule."""

import pytest

from harness import Game, load_variant
from harness.rules.words.results import rule_behind, why_it_ended
from tests.cli import write


@pytest.mark.parametrize(
    ("name", "stall", "fen", "move", "cause", "rule"),
    [
        (
            *("extinction", "draw", "rnbqk3/p7/8/8/8/8/P7/RNBQK3 w - - 0 1", "d1d8"),
            "Black has no queen left.",
            "no rook left or no queen left.",
        ),
        (
            *("losers", "draw", "4k3/8/8/8/8/8/r7/R3K3 w", "a1a2"),
            "Black has only 1 piece left, and in this game that wins.",
            "A side wins when it has at most 1 piece left.",
        ),
        (
            *("chess", "draw", "4k3/8/8/8/8/8/8/R3K3 w - - 99 80", "a1a2"),
            "Too many moves have passed without progress.",
            "The game is drawn after 100 plies without a capture or a move of a pawn.",
        ),
        (
            *("antixiangqi", "fewer-pieces", "3k5/9/9/9/9/9/9/9/9/R3K4 w - - 59 80", "a1a2"),
            "Too many moves have passed without progress.",
            "A stalled game goes to the side with fewer pieces",
        ),
        (
            *("armageddon", "draw", "k7/8/8/1Q6/8/8/8/K7 w", "b5b6"),
            "Black has no move, and Black has draw odds.",
            "A side that is stalemated draws. A game that would be drawn goes to Black.",
        ),
        (
            *("suicide", "draw", "8/8/8/8/p7/8/P6P/8 w", "a2a3"),
            "Black has no move, and Black wins on the count of pieces.",
            "the side with fewer pieces wins",
        ),
        (
            *("shatar", "draw", "4k3/8/8/8/8/8/r7/R3K3 w", "a1a2"),
            "Black has only 1 piece left.",
            "A side draws when",
        ),
        (
            *("racingkings", "draw", "8/k7/8/8/8/8/8/7K b", "a7a8"),
            "Black reached the last rank.",
            "For Black, a side wins by bringing a king to rank 8.",
        ),
    ],
)
def test_the_cause_and_the_rule(name, stall, fen, move, cause, rule):
    game = Game(variant := load_variant(name, stall=stall), fen)
    game.push(move)
    outcome = game.outcome()
    assert why_it_ended(variant, outcome.winner, outcome.reason, game.turn, game.state).startswith(cause)
    assert rule in rule_behind(variant, outcome.winner, outcome.reason)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("connectN = 3", "White has completed a line of pieces."),
        (
            "connectN = 3\nconnectValue = loss",
            "White has completed a line of pieces, and in this game that loses.",
        ),
        ("connectNxN = 2", "White has completed a square of pieces."),
    ],
)
def test_a_connection_is_told_by_its_shape_and_its_maker(keys, words):
    ini = write("mine.ini", f"[mine:chess]\n{keys}\nstartFen = 7k/8/8/8/8/1P6/PP6/K1R5 w - - 0 1\n")
    game = Game(variant := load_variant("mine", ini))
    game.push("c1b1")
    outcome = game.outcome()
    assert why_it_ended(variant, outcome.winner, outcome.reason, game.turn) == words
