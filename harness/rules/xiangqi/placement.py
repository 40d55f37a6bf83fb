"""Random positions that the referee accepts, whether or not a game could reach them."""

from random import Random

from harness.rules.protocol import Side
from harness.rules.xiangqi.board import EMPTY, GENERAL, NAMES
from harness.rules.xiangqi.fen import Position
from harness.rules.xiangqi.referee import XiangqiReferee

ATTEMPTS = 200


def random_placement(referee: XiangqiReferee, rng: Random, pieces: int) -> Position:
    """The generals and up to `pieces` others from the starting armies, each somewhere in its region."""
    start = referee.start().board.replace(EMPTY, "")
    generals = [piece for piece in start if piece.lower() == GENERAL]
    others = [piece for piece in start if piece.lower() != GENERAL]
    for _ in range(ATTEMPTS):
        squares = [EMPTY] * len(NAMES)
        for piece in generals + rng.sample(others, min(pieces, len(others))):
            square = rng.choice(tuple(referee.switches.region(piece)))
            if squares[square] == EMPTY:
                squares[square] = piece
        position = Position("".join(squares), rng.choice((Side.RED, Side.BLACK)))
        if not referee.faults(position):
            return position
    return referee.start()
