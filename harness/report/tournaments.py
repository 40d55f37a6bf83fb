"""The matches of a rule set in which every player met every other."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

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

    @property
    def matches(self) -> list[Summary]:
        """Those of the weakest players come first."""
        place = self.players.index
        summaries = (run.match for run in self.runs if run.match)
        return sorted(summaries, key=lambda match: sorted(map(place, (match["a"], match["b"]))))

    @property
    def players(self) -> list[str]:
        """The bots by level, after any others, which go by their wins less their losses."""
        margins: dict[str, int] = {}
        for match in (run.match for run in self.runs if run.match):
            for name, sign in ((match["a"], 1), (match["b"], -1)):
                margins[name] = margins.get(name, 0) + sign * (match["wins"] - match["losses"])
        others = sorted(margins.keys() - LEVELS.keys(), key=lambda name: (margins[name], name))
        return [*others, *(name for name in LEVELS if name in margins)]

    @property
    def title(self) -> str:
        settings = [f"flip bonus {self.bonus}"] * (self.bonus is not None)
        return ", ".join(["Crosstable", *settings, *[f"seed {self.seed}"] * (self.seed != "0")])

    def score(self, player: str, opponent: str) -> tuple[int, int, int] | None:
        """Wins, losses and draws. Where a player meets itself, they are Red's."""
        for match in self.matches:
            if player == opponent == match["a"] == match["b"]:
                return match["red"], match["black"], match["draws"]
            if (match["a"], match["b"]) == (player, opponent):
                return match["wins"], match["losses"], match["draws"]
            if (match["b"], match["a"]) == (player, opponent):
                return match["losses"], match["wins"], match["draws"]
        return None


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
