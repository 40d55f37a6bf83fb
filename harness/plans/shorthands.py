"""The steps that only a plan has. Each stands for one match or several."""

from dataclasses import replace
from itertools import combinations_with_replacement, pairwise
from typing import Any

from harness.commands import pairings
from harness.commands.base import Command, Result
from harness.commands.match import Match
from harness.commands.options import count, counts, option
from harness.commands.pairings import Pair, Pairings, TournamentResult
from harness.commands.shared import Playing
from harness.counts import MAX_OPENING_PLIES, plural
from harness.defaults import FLIP_BONUS
from harness.errors import InputError
from harness.players.engine import Limits
from harness.players.spec import PlayerSpec
from harness.store.disk import write_whole


class RandomPlay(Playing[Result]):
    games: int = option(pairings.GAMES, default="1000")

    def steps(self) -> list[Command[Any]]:
        return [Match(**self.shared(), a=PlayerSpec("random"), b=PlayerSpec("random"), games=self.games)]


class Ladder(Playing[Result]):
    """Each budget against the next lower one. Where more thought does not win, skill does not count."""

    nodes: tuple[int, ...] = option(counts(), required=True)
    games: int = option(pairings.GAMES, default=str(pairings.DEFAULT_GAMES))
    opening_plies: int | None = option(count(0, MAX_OPENING_PLIES))

    def steps(self) -> list[Command[Any]]:
        players = [PlayerSpec("engine", Limits(nodes)) for nodes in sorted(set(self.nodes))]
        if len(players) < 2:
            raise InputError("a ladder needs two budgets or more, like [10k, 100k]")
        shared = self.shared(games=self.games, opening_plies=self.opening_plies)
        return [Match(**shared, a=high, b=low) for low, high in pairwise(players)]


class AllPairings(Pairings[TournamentResult]):
    """A match for every pairing of some players, each against itself included."""

    #: Weakest first, so that A is the stronger player of each match.
    players: tuple[PlayerSpec, ...] = option(pairings.PLAYER, required=True, multiple=True)

    @classmethod
    def command_name(cls) -> str:
        return "tournament"

    @property
    def pairs(self) -> list[Pair]:
        return [(a, b) for b, a in combinations_with_replacement(dict.fromkeys(self.players), 2)]

    def run(self) -> TournamentResult:
        folder, has_bonus = self.destination.parent, self.flip_bonus != FLIP_BONUS
        bonus = f", with a flip bonus of {self.flip_bonus}" if has_bonus else ""
        title = f"Tournament in {self.rules}: {plural(len(self.game_ids()), 'game')} a pairing{bonus}"
        result = self.tournament_result(title, self.play(self.setup), folder)
        name = f"{self.rules.slug}-bonus-{self.flip_bonus}" if has_bonus else self.rules.slug
        write_whole(folder / f"crosstable-{name}.txt", result.text + "\n")
        return replace(result, headline=f"Points{bonus}: {result.headline}")


SHORTHANDS: dict[str, type[Command[Any]]] = {
    "random_play": RandomPlay,
    "ladder": Ladder,
    "tournament": AllPairings,
}
