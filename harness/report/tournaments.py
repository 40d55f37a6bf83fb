"""The matches of a rule set in which every player met every other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from harness.analysis.pairs import Score
from harness.analysis.scoring import Pairing
from harness.report.runs import Run
from harness.search.flip.levels import DEFAULT_FLIP_BONUS, LEVELS

#: Fewer matches than this read better one by one.
FEWEST_MATCHES = 3

Summary = dict[str, Any]


@dataclass(frozen=True)
class Tournament:
    #: The bots' flip bonus, if any of them played.
    bonus: str | None
    seed: str
    runs: list[Run]

    @cached_property
    def _pairings(self) -> dict[tuple[str, str], Pairing]:
        return {
            (run.match["a"], run.match["b"]): Pairing.of(run.match, run.games, run.both_search)
            for run in self.runs
            if run.match
        }

    @property
    def pairings(self) -> list[Pairing]:
        """Those of the weakest players come first."""
        place = self.players.index
        order = sorted(self._pairings, key=lambda names: sorted(map(place, names)))
        return [self._pairings[names] for names in order]

    @property
    def matches(self) -> list[Summary]:
        return [each.match for each in self.pairings]

    @cached_property
    def players(self) -> list[str]:
        """The bots by level, after any others, which go by their wins less their losses."""
        margins: dict[str, int] = {}
        for (a, b), pairing in self._pairings.items():
            wins, losses, _ = pairing.of_a.counts
            for name, sign in ((a, 1), (b, -1)):
                margins[name] = margins.get(name, 0) + sign * (wins - losses)
        others = sorted(margins.keys() - LEVELS.keys(), key=lambda name: (margins[name], name))
        return [*others, *(name for name in LEVELS if name in margins)]

    @property
    def title(self) -> str:
        settings = [f"flip bonus {self.bonus}"] * (self.bonus is not None)
        return ", ".join(["Crosstable", *settings, *[f"seed {self.seed}"] * (self.seed != "0")])

    def result(self, player: str, opponent: str) -> Score:
        """It has no games if they did not meet."""
        if pairing := self._pairings.get((player, opponent)):
            return pairing.score
        pairing = self._pairings.get((opponent, player))
        return pairing.score.opposite if pairing else Score()

    def score(self, player: str, opponent: str) -> tuple[int, int, int] | None:
        """Wins, losses and draws. Where a player meets itself, they are Red's."""
        result = self.result(player, opponent)
        return result.counts if result.games else None


def tournaments(runs: Sequence[Run]) -> list[Tournament]:
    """One for each flip bonus and seed, the default bonus first. A match without bots suits any bonus."""
    matches = [run for run in runs if run.match]
    found = []
    for bonus, seed in dict.fromkeys(map(_conditions, matches)):
        own = [run for run in matches if _conditions(run) in ((bonus, seed), (None, seed))]
        if len(own) >= FEWEST_MATCHES and _is_round_robin(own):
            found.append(Tournament(bonus, seed, own))
    return sorted(
        found, key=lambda each: (each.bonus != str(DEFAULT_FLIP_BONUS), each.bonus or "", each.seed)
    )


def _conditions(run: Run) -> tuple[str | None, str]:
    bonus = run.settings.get("flip_bonus")
    return None if bonus is None else str(bonus), str(run.settings.get("seed", 0))


def _is_round_robin(runs: Sequence[Run]) -> bool:
    pairings = {frozenset((run.match["a"], run.match["b"])) for run in runs if run.match}
    players = {name for pairing in pairings for name in pairing}
    return len(pairings) == len(runs) and pairings.issuperset(map(frozenset, combinations(players, 2)))
