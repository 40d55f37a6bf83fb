"""The rules of --resign and --draw, on given scores."""

import pytest
from msgspec import to_builtins

from harness.arena.adjudication import Adjudicator, parse_draw, parse_resign
from harness.errors import InputError
from harness.game import Game

SHUFFLE = "g1f3 g8f6 f3g1 f6g8 b1c3 b8c6 c3b1 c6b8"


def ending(scores, moves=SHUFFLE, *, resign=None, draw=None, variant="chess"):
    """The ply at which the game is ended, and its winner. A score of None is a move that was not searched."""
    game = Game(variant)
    judge = Adjudicator(resign and parse_resign(resign), draw and parse_draw(draw))
    for ply, (move, score) in enumerate(zip(moves.split(), scores, strict=False), 1):
        mover = game.turn
        game.push(move)
        judge.note(game, mover, None if score is None else f"cp {score}")
        if verdict := judge.verdict():
            return ply, verdict[0]
    return None


@pytest.mark.parametrize(
    ("scores", "sides", "expected"),
    [
        ([500, -500, 500, -500], "", (4, "red")),
        ([500, -500, None, None, 500, -500], "", (6, "red")),
        ([500, -500, 500, -499, 500, -500, 500, -500], "", (8, "red")),
        ([0, -500, 0, -500, 0, -500], "", None),
        ([0, -500, 0, -500, 0, -500], ",twosided=true", None),
        ([0, -500, 0, -500], ",twosided=false", (4, "red")),
        ([-500, None, -500], ",twosided=false", (3, "black")),
        ([500, 0, 500, 0, 500, 0], ",twosided=false", None),
        ([500] * 8, "", None),
    ],
)
def test_resigning(scores, sides, expected):
    assert ending(scores, resign=f"movecount=2,score=500{sides}") == expected


@pytest.mark.parametrize(
    ("scores", "moves", "ply"),
    [
        ([0] * 8, SHUFFLE, 4),
        ([0, None, 0, None, 0, 0, 0, 0], SHUFFLE, 8),
        ([0, 0, 11, 0, 0, 0, 0, 0], SHUFFLE, 7),
        ([0] * 8, "g1f3 g8f6 a2a3 b8c6 b1c3 c6b8 c3b1 f6g8", 7),
        ([0] * 8, "g1f3 b8c6 f3e5 c6e5 b1c3 g8f6 c3b1 f6g8", 8),
    ],
)
def test_a_draw_needs_level_scores_since_the_last_capture_or_pawn_move(scores, moves, ply):
    assert ending(scores, moves, draw="movenumber=0,movecount=2,score=10") == (ply, None)


def test_a_draw_waits_for_its_move_number():
    assert ending([0] * 8, draw="movenumber=3,movecount=1,score=0") == (6, None)


def test_only_a_one_sided_rule_is_stored_as_such():
    texts = (
        "movecount=3 score=600",
        "movecount=3,score=600,twosided=true",
        "twosided=False score=600 movecount=3",
    )
    plain = {"movecount": 3, "score": 600}
    assert [to_builtins(parse_resign(text)) for text in texts] == [
        plain,
        plain,
        {**plain, "twosided": False},
    ]


@pytest.mark.parametrize(
    "text",
    [
        "score=1",
        "movecount=1,score=1,score=2",
        "movecount=1,score=1,twosided=maybe",
        "movecount=1,score=1,x=1",
    ],
)
def test_a_bad_rule_is_refused(text):
    with pytest.raises(InputError, match=r"of the form|true or false"):
        parse_resign(text)
