"""The order of a survey's rule sets, with a tie where the games cannot tell them apart.

The measure is the share of games between equals that is won by the side that wins fewer. Both draws and an
advantage for one side lower it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from harness.analysis.faults import SETTLED, Fault
from harness.analysis.statistics import Share, Z, share, z_for
from harness.analysis.tally import Tally

#: Where two rule sets are closer than this, the games that are asked for would show a gap of this size.
SMALLEST_GAP = 0.05
#: The chance, at each look, that any of several equal rule sets is dropped.
DROPPING_RISK = 0.005


@dataclass(frozen=True)
class Contender:
    #: Of its different games between equals.
    tally: Tally
    #: How many of those were played, with the repeats.
    played: int
    #: The worst first.
    faults: Sequence[Fault] = ()

    @property
    def is_settled(self) -> bool:
        return any(fault in SETTLED for fault in self.faults)

    @property
    def is_exhausted(self) -> bool:
        """Whether more games would tell nothing new."""
        return self.is_settled or Fault.FEW_LINES in self.faults

    @property
    def grade(self) -> int:
        """The playable come first, then those in which the games show a fault, and then the settled."""
        if self.is_settled:
            return 1 + len(SETTLED) - SETTLED.index(self.faults[0])
        return int(bool(self.faults))


@dataclass(frozen=True)
class Standing:
    #: Those that tie share one, as in 1, 1, 3.
    rank: int
    #: The place in the list of the one that leads its tie, and the further games that would part the two.
    tied_with: int | None = None
    more_games: int | None = None


@lru_cache(maxsize=4096)
def weaker_side_wins(tally: Tally, z: float = Z) -> Share:
    if not tally.games:
        return Share(0, 0, 0.5)
    wins = min(tally.red, tally.black)
    found = share({(1, 1): wins, (0, 1): tally.games - wins}, 1, z)
    return Share(found.value, found.low, min(found.high, 0.5))


def rank(contenders: Sequence[Contender]) -> list[Standing]:
    """Within a grade, the best of those left ties with each that is not clearly behind it."""
    standings: dict[int, Standing] = {}
    for grade in sorted({each.grade for each in contenders}):
        left = [place for place, each in enumerate(contenders) if each.grade == grade]
        left.sort(key=lambda place: -weaker_side_wins(contenders[place].tally).value)
        z = z_for(math.comb(len(left), 2))
        while left:
            leader, number = contenders[first := left[0]], len(standings) + 1
            standings[first] = Standing(number)
            for place in left[1:]:
                if leader.is_settled:
                    standings[place] = Standing(number)
                elif not _is_ahead(leader, contenders[place], z):
                    standings[place] = Standing(number, first, _more_games(leader, contenders[place], z))
            left = [place for place in left if place not in standings]
    return [standings[place] for place in range(len(contenders))]


def clear_losers(contenders: Sequence[Contender]) -> set[int]:
    """The places of those that need no more games, since another is surely better.

    A survey looks several times, and a dropped rule set has no second chance. So this asks for far more
    than the ranking does, and a fault that luck could have shown is not enough.
    """
    rivals = [each for each in contenders if not each.is_exhausted]
    z = z_for(math.comb(len(contenders), 2), DROPPING_RISK)
    return {
        place
        for place, each in enumerate(contenders)
        for rival in rivals
        if each.is_exhausted or (rival.grade <= each.grade and _is_ahead(rival, each, z))
    }


def _gap_and_margin(one: Contender, other: Contender, z: float) -> tuple[float, float]:
    """Newcombe's margin for the difference of two shares."""
    ahead, behind = weaker_side_wins(one.tally, z), weaker_side_wins(other.tally, z)
    return ahead.value - behind.value, math.hypot(ahead.value - ahead.low, behind.high - behind.value)


def _is_ahead(one: Contender, other: Contender, z: float) -> bool:
    gap, margin = _gap_and_margin(one, other, z)
    return gap > margin


def _more_games(leader: Contender, other: Contender, z: float) -> int | None:
    """For each of the two, if the gap stays as it is. A margin falls with the root of the games."""
    if leader.is_exhausted or other.is_exhausted:
        return None
    gap, margin = _gap_and_margin(leader, other, z)
    played = max(min(leader.played, other.played), 1)
    more = max(played * ((margin / max(gap, SMALLEST_GAP)) ** 2 - 1), 10)
    step: int = 10 ** max(int(math.log10(more)) - 1, 1)
    return math.ceil(more / step) * step
