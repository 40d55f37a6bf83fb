"""A forced win within a few plies of the start, by the referee alone. It serves where the solver cannot.

>>> from harness.rules import load_variant
>>> short_win(load_variant("racingkings"), positions=100) is None
True
"""

from contextlib import suppress
from functools import lru_cache
from itertools import count

from harness.rules import Side, Variant, general_referee
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee

#: The most positions that are looked at. That takes a second or two in most games.
MAX_POSITIONS = 10_000
MAX_PLIES = 15


class _OutOfPositionsError(Exception):
    pass


@lru_cache(maxsize=64)
def short_win(variant: Variant, positions: int = MAX_POSITIONS) -> tuple[Side, list[str]] | None:
    """The winner, and a line that is as long as its quickest win can be held off."""
    if variant.missing_keys:
        return None
    search = _Search(referee := general_referee(variant), positions)
    with suppress(_OutOfPositionsError):
        for plies in range(1, MAX_PLIES + 1):
            for side in Side:
                if line := search.win(referee.start(), side, plies):
                    return side, line
    return None


class _Search:
    def __init__(self, referee: GeneralReferee, positions: int) -> None:
        self._referee, self._most, self._seen = referee, positions, count()

    def win(self, state: Position, side: Side, plies: int) -> list[str] | None:
        """A line, if the side can force a win within so many plies."""
        if next(self._seen) == self._most:
            raise _OutOfPositionsError
        if outcome := self._referee.outcome(state):
            return [] if outcome.winner is side else None
        if not plies:
            return None
        defences = []
        for move in self._referee.legal_moves(state):
            rest = self.win(self._referee.play(state, move), side, plies - 1)
            if state.turn is side:
                if rest is not None:
                    return [move, *rest]
            elif rest is None:
                return None
            else:
                defences.append([move, *rest])
        return max(defences, key=len, default=None)
