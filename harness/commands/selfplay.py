"""Let the engine play itself from the start."""

from collections.abc import Collection

from harness.commands import estimates
from harness.commands.games import GamesResult, run_fields
from harness.commands.options import counts, flag, option
from harness.commands.searchers import WithPlayer
from harness.commands.shared import Playing
from harness.counts import format_count
from harness.errors import OptionError
from harness.experiments.selfplay import selfplay
from harness.report.text.games import game_list
from harness.report.text.layout import paragraphs, sentences
from harness.rules import refuse_chance
from harness.store.specs import SelfplaySpec


class Selfplay(WithPlayer[GamesResult], Playing[GamesResult]):
    needs_gate = plays_games = True

    nodes: tuple[int, ...] | None = option(counts(), "One budget for each game, such as 1M,2M.")
    keep_hash: bool = flag("Clear the engine's table between games only.")

    @property
    def _budgets(self) -> list[int]:
        if self.is_learned and self.keep_hash:
            raise OptionError("{keep_hash} is for the engine. The learned player starts each search afresh.")
        return list(dict.fromkeys(map(self.move_budget, self.nodes or [None])))

    def run(self) -> GamesResult:
        budgets = self._budgets
        spec = SelfplaySpec(tuple(budgets), self.keep_hash, **self.setup.searcher_fields(self.rules))
        run, caveat = selfplay(spec, self.setup), self.caveat(self.rules)
        data = run_fields(run)
        for game, nodes in zip(data["games"], budgets, strict=True):
            game["nodes"] = nodes
        table = "kept from move to move" if self.keep_hash else "cleared before every move"
        heading = f"Self-play in {self.rules}{spec.evaluator.by}, with the hash table {table}"
        results = (
            f"{game.result(self.rules.sides)} at {format_count(budgets[game.id])}" for game in run.games
        )
        return GamesResult(
            **data,
            folder=run.folder,
            text=paragraphs(heading, game_list(self.rules, run.games), caveat),
            headline=sentences(f"From the start: {'; '.join(results)}.", caveat),
        ).saved()

    def check(self) -> None:
        refuse_chance(self.rules, "Fairy-Stockfish")
        self.check_player(self.rules)
        self.game_ids()

    def game_ids(self) -> Collection[int]:
        return range(len(self._budgets))

    def outline(self, jobs: int) -> tuple[str, float]:
        """The game at the highest budget takes the longest."""
        nodes = max(sum(self._budgets) // jobs, *self._budgets)
        words = f"a game at {', '.join(map(format_count, self._budgets))} nodes"
        return words, estimates.searching(estimates.SEARCHES_IN_A_LONG_GAME, nodes, learned=self.is_learned)
