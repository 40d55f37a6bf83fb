"""The steps that only a plan has. Each stands for one match or several."""

from itertools import combinations_with_replacement, pairwise
from pathlib import Path
from typing import Any

from harness.analysis.entrants import both_search
from harness.analysis.scoring import Pairing
from harness.commands.base import Command, Result
from harness.commands.crosstable import TournamentResult, standings
from harness.commands.match import DEFAULT_GAMES, GAMES, PLAYER, Match
from harness.commands.options import count, counts, option
from harness.commands.shared import Playing
from harness.counts import MAX_OPENING_PLIES, plural
from harness.errors import InputError
from harness.players.engine import Limits
from harness.players.spec import PlayerSpec
from harness.report.text.crosstable import crosstable, pairing_notes, pairing_table
from harness.report.text.layout import paragraphs, table
from harness.search.flip.levels import DEFAULT_FLIP_BONUS
from harness.store.disk import write_whole
from harness.store.folders import stored_games
from harness.store.header import read_header


class RandomPlay(Playing[Result]):
    games: int = option(GAMES, default="1000")

    def steps(self) -> list[Command[Any]]:
        return [Match(**self.shared(), a=PlayerSpec("random"), b=PlayerSpec("random"), games=self.games)]


class Ladder(Playing[Result]):
    """Each budget against the next lower one. Where more thought does not win, skill does not count."""

    nodes: tuple[int, ...] = option(counts(), required=True)
    games: int = option(GAMES, default=str(DEFAULT_GAMES))
    opening_plies: int | None = option(count(0, MAX_OPENING_PLIES))

    def steps(self) -> list[Command[Any]]:
        players = [PlayerSpec("engine", Limits(nodes)) for nodes in sorted(set(self.nodes))]
        if len(players) < 2:
            raise InputError("a ladder needs two budgets or more, like [10k, 100k]")
        shared = self.shared(games=self.games, opening_plies=self.opening_plies)
        return [Match(**shared, a=high, b=low) for low, high in pairwise(players)]


def _pairing(result: Result) -> Pairing:
    """The match's folder may hold more games than were asked for this time."""
    match = result.to_json()
    folder = Path(match["folder"])
    games = [game for game in stored_games(folder) if game.id < match["games"]]
    return Pairing.of(match, games, both_search(read_header(folder)))


class Tournament(Playing[TournamentResult]):
    """A match for every pairing of some players, each against itself included."""

    plays_games = True

    #: Weakest first, so that A is the stronger player of each match.
    players: tuple[PlayerSpec, ...] = option(PLAYER, required=True, multiple=True)
    games: int = option(GAMES, default=str(DEFAULT_GAMES))
    flip_bonus: int | None = option(Match.options()["flip_bonus"].type)

    def run(self) -> TournamentResult:
        pairings = [_pairing(match.run()) for match in self._matches()]
        matches, folder = [each.match for each in pairings], self.destination.parent
        heading = f"Tournament in {self.rules}: {plural(self.games, 'game')} a pairing{self._bonus_words}"
        text = paragraphs(
            heading, crosstable(pairings), table(*pairing_table(pairings)), pairing_notes(pairings)
        )
        bonus = "" if self.flip_bonus is None else f"-bonus-{self.flip_bonus}"
        write_whole(folder / f"crosstable-{self.rules.slug}{bonus}.txt", text + "\n")
        scores = (
            "{a}-{b} {}-{}".format(*each.of_a.counts, **each.match)
            for each in pairings
            if each.match["a"] != each.match["b"]
        )
        headline = f"Wins{self._bonus_words}: {', '.join(scores)}."
        return TournamentResult(
            matches=matches, standings=standings(pairings), text=text, folder=folder, headline=headline
        )

    def _matches(self) -> list[Match]:
        shared = self.shared(
            games=self.games, flip_bonus=DEFAULT_FLIP_BONUS if self.flip_bonus is None else self.flip_bonus
        )
        return [
            Match(**shared, a=a, b=b)
            for b, a in combinations_with_replacement(dict.fromkeys(self.players), 2)
        ]

    @property
    def _bonus_words(self) -> str:
        return "" if self.flip_bonus is None else f", with a flip bonus of {self.flip_bonus}"

    @property
    def needs_gate(self) -> bool:
        return any(match.needs_gate for match in self._matches())

    def check(self) -> None:
        for match in self._matches():
            match.check()

    def outline(self, jobs: int) -> tuple[str, float]:
        matches = self._matches()
        words = (
            f"{plural(len(matches), 'match', 'matches')} of {plural(self.games, 'game')}{self._bonus_words}"
        )
        return words, sum(match.outline(jobs)[1] for match in matches)


SHORTHANDS: dict[str, type[Command[Any]]] = {
    "random_play": RandomPlay,
    "ladder": Ladder,
    "tournament": Tournament,
}
