"""Random positions that the referee accepts, whether or not a game could reach them."""

from random import Random

from harness.rules.protocol import Side
from harness.rules.xiangqi.board import ARMIES, EMPTY, GENERAL, NAMES, letter
from harness.rules.xiangqi.fen import Position
from harness.rules.xiangqi.movement import NEIGHBOURS, RAYS
from harness.rules.xiangqi.referee import XiangqiReferee

ATTEMPTS = 200


def random_placement(
    referee: XiangqiReferee, rng: Random, sizes: tuple[int, int], huddle: float = 0
) -> Position:
    """Armies of about these sizes, the mover's first. Any piece may come any number of times.

    `huddle` is the chance that a piece stands next to an earlier one, or in line with it. That is where
    legs and eyes get blocked, and where screens, pins and stalemates come from.
    """
    for _ in range(ATTEMPTS):
        turn = rng.choice((Side.RED, Side.BLACK))
        squares, taken = [EMPTY] * len(NAMES), list[int]()
        for piece in _army(referee, rng, turn, sizes[0]) + _army(referee, rng, turn.other, sizes[1]):
            region = referee.switches.region(piece)
            square = _near(rng, rng.choice(taken)) if taken and rng.random() < huddle else None
            if square is None or square not in region or squares[square] != EMPTY:
                square = rng.choice(tuple(region))
            if squares[square] == EMPTY:
                squares[square] = piece
                taken.append(square)
        position = Position("".join(squares), turn)
        if not referee.faults(position):
            return position
    return referee.start()


def _army(referee: XiangqiReferee, rng: Random, side: Side, size: int) -> list[str]:
    general, rules = letter(side, GENERAL), referee.switches
    vital = rules.royal or GENERAL in rules.extinction_kinds
    leader = [general] if general in referee.start().board and (vital or rng.random() < 0.5) else []
    return leader + rng.choices(ARMIES[side].replace(general, ""), k=max(size - len(leader), 0))


def _near(rng: Random, square: int) -> int:
    if rng.random() < 0.7:
        return rng.choice(NEIGHBOURS[square])
    return rng.choice([to for ray in RAYS[square] for to, _ in ray])
