"""Games of a match that have a result, and no real moves."""

from harness.analysis.pairs import DRAW, WIN
from harness.rules.protocol import Side
from harness.store.records import GameRecord


def game_of(number, points, moves="", reason="checkmate"):
    """`points` are A's."""
    a = Side.BLACK if number % 2 else Side.RED
    winner = None if points == DRAW else a if points == WIN else a.other
    return GameRecord(number, "", {}, (), tuple(moves), winner, reason)
