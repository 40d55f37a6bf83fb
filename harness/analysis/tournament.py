"""Several matches among the same players. Scores are of the games that count."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, TypedDict

from harness.analysis.pairs import Score
from harness.analysis.run import Run
from harness.analysis.scoring import MatchSummary
from harness.analysis.statistics import Z_AFTER_SPRT, Z
from harness.defaults import FLIP_BONUS
from harness.search.flip.levels import LEVELS
from harness.store.specs import MatchSpec

#: Fewer matches than this read better one by one.
FEWEST_MATCHES = 3


@dataclass(frozen=True)
class Pairing:
    match: MatchSummary
    of_a: Score
    of_red: Score

    @property
    def score(self) -> Score:
        """A's, or Red's where a player meets itself."""
        return self.of_red if self.match.a == self.match.b else self.of_a


class Standing(TypedDict):
    """A player against the others taken together. Points, games and Elo leave the repeated games out."""

    name: str
    points: float
    games: int
    repeated_games: int
    forfeits: dict[str, int]
    #: The fields of an `Estimate`.
    elo: dict[str, Any] | None


@dataclass(frozen=True)
class Tournament:
    runs: Sequence[Run[MatchSpec]]

    @property
    def bonus(self) -> int | None:
        """The bots' flip bonus, if any of them played."""
        return next((run.spec.flip_bonus for run in self.runs if run.spec.flip_bonus is not None), None)

    @property
    def seed(self) -> int:
        return self.runs[0].spec.seed

    @cached_property
    def _pairings(self) -> dict[tuple[str, str], Pairing]:
        found = {}
        for run in self.runs:
            if match := run.match:
                scores = (count(run.games, run.spec.both_search) for count in (Score.of_a, Score.of_red))
                found[match.a, match.b] = Pairing(match, *scores)
        return found

    @property
    def pairings(self) -> list[Pairing]:
        """Those of the weakest players come first."""
        place = self.players.index
        order = sorted(self._pairings, key=lambda names: sorted(map(place, names)))
        return [self._pairings[names] for names in order]

    @property
    def matches(self) -> list[MatchSummary]:
        return [each.match for each in self.pairings]

    @cached_property
    def players(self) -> list[str]:
        """The bots by level, after any others, which go by their wins less their losses."""
        margins = Counter[str]()
        for (a, b), pairing in self._pairings.items():
            wins, losses, _ = pairing.of_a.counts
            margins[a] += wins - losses
            margins[b] += losses - wins
        others = sorted(margins.keys() - LEVELS.keys(), key=lambda name: (margins[name], name))
        return [*others, *(name for name in LEVELS if name in margins)]

    @property
    def same_winner(self) -> tuple[int, int]:
        """Of the game numbers that every match has: how many one side won in all of them, and their count.

        The matches share a seed, so games with one number share their opening and their luck.
        """
        winners = defaultdict(list)
        for game in (game for run in self.runs for game in run.games):
            winners[game.id].append(game.winner)
        shared = [set(each) for each in winners.values() if len(each) == len(self.runs)]
        return sum(len(each) == 1 and None not in each for each in shared), len(shared)

    def result(self, player: str, opponent: str) -> Score:
        """It has no games if they did not meet. Where a player meets itself, it is Red's."""
        if pairing := self._pairings.get((player, opponent)):
            return pairing.score
        pairing = self._pairings.get((opponent, player))
        return pairing.score.opposite if pairing else Score()

    @property
    def standings(self) -> list[Standing]:
        """Best first."""
        met = defaultdict(list)
        for (a, b), each in self._pairings.items():
            if a != b:
                met[a].append((each.of_a, each.match, each.match.forfeits["a"]))
                met[b].append((each.of_a.opposite, each.match, each.match.forfeits["b"]))
        rows = [_standing(name, *zip(*own, strict=True)) for name, own in met.items()]
        return sorted(rows, key=lambda row: -row["points"] / row["games"])


def _standing(
    name: str, scores: Sequence[Score], matches: Sequence[MatchSummary], lost: Sequence[dict[str, int]]
) -> Standing:
    total, was_stopped = sum(scores, Score()), any(each.sprt and each.sprt["verdict"] for each in matches)
    rating = sum((score.whole_pairs for score in scores), Score()).elo(Z_AFTER_SPRT if was_stopped else Z)
    return Standing(
        name=name,
        points=total.points,
        games=total.games,
        repeated_games=sum(each.games for each in matches) - total.games,
        forfeits={reason: sum(each[reason] for each in lost) for reason in lost[0]},
        elo=vars(rating) if rating else None,
    )


def round_robins(matches: Sequence[Run[MatchSpec]]) -> list[Tournament]:
    """One for each flip bonus and seed, the default bonus first. A match without bots suits any bonus."""
    found = []
    for bonus, seed in dict.fromkeys((run.spec.flip_bonus, run.spec.seed) for run in matches):
        own = [run for run in matches if run.spec.flip_bonus in (bonus, None) and run.spec.seed == seed]
        pairings = {frozenset((run.spec.a, run.spec.b)) for run in own}
        everyone = map(frozenset, combinations(frozenset[str]().union(*pairings), 2))
        if len(pairings) == len(own) >= FEWEST_MATCHES and pairings.issuperset(everyone):
            found.append(Tournament(own))
    return sorted(found, key=lambda each: (each.bonus != FLIP_BONUS, each.bonus or 0, each.seed))
