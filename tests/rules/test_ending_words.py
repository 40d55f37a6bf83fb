"""An ending is told with its cause, and with the variant's own rule."""

import pytest

from harness import Game, load_variant
from harness.rules.words.results import rule_behind, why_it_ended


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
            "Black has no move",
            "A side that is stalemated draws. A game that would be drawn goes to Black.",
        ),
    ],
)
def test_the_cause_and_the_rule(name, stall, fen, move, cause, rule):
    game = Game(variant := load_variant(name, stall=stall), fen)
    game.push(move)
    outcome = game.outcome()
    assert why_it_ended(variant, outcome.winner, outcome.reason, game.turn, game.state).startswith(cause)
    assert rule in rule_behind(variant, outcome.winner, outcome.reason)
