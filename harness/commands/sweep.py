"""Play one engine game from each endpoint, and find the start position's minimax value.

An endpoint is the first position with no compulsory capture, on a line of such captures from the start.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Self

from harness.analysis.chain_values import ChainValues
from harness.analysis.evidence import runs_of
from harness.analysis.run import Run, load_runs
from harness.analysis.tally import Tally
from harness.commands import estimates
from harness.commands.base import StudyContext
from harness.commands.games import GamesResult, run_fields
from harness.commands.openings import ChainResult, OverOpenings, chain_fields
from harness.commands.options import count, flag, option, source
from harness.commands.searchers import WithPlayer
from harness.commands.shared import Playing
from harness.counts import format_count, plural
from harness.errors import OptionError
from harness.experiments.sweep import settle, sweep
from harness.report.text.chain import chain_table, conclusion, verdict_text
from harness.report.text.games import game_list, totals
from harness.report.text.layout import paragraphs, sentences, table
from harness.rules import SideNames, Variant
from harness.store.records import GameRecord
from harness.store.specs import SolvingSpec, SweepSpec

SETTLE_HELP = (
    "Then search for proofs of the games that the value rests on, and play them at rising budgets "
    "of up to N, until it holds for two budgets running."
)


class SweepResult(GamesResult, ChainResult):
    nodes: int


class Sweep(OverOpenings[SweepResult], WithPlayer[SweepResult], Playing[SweepResult]):
    needs_gate = plays_games = True

    nodes: int | None = option(
        count(), "The budget for each move, such as 100k. It is required, unless --player gives it."
    )
    proofs: tuple[Path, ...] = option(
        source("DIR"), "Let these runs' proofs overrule the games.", multiple=True
    )
    open_only: bool = flag("Play only the openings that --proofs leaves open.")
    settle: int | None = option(count(), SETTLE_HELP)

    @property
    def _nodes(self) -> int:
        return self.move_budget(self.nodes)

    def run(self) -> SweepResult:
        # In a study, the proof search may have been skipped.
        if self.open_only and not self.proofs and not self.destination.is_a_studys:
            raise OptionError("{open_only} needs {proofs}")
        if self.settle and self.openings:
            raise OptionError("{settle} works on the endpoints, so leave out {openings}")
        openings, others = self.read_openings(), runs_of(self.rules, self.proofs)
        chosen = openings.selected(self.only)
        if self.open_only:
            proven = {outcome.line for run in load_runs(others, SolvingSpec) for outcome, _ in run.proofs()}
            chosen = {number: line for number, line in chosen.items() if line not in proven}
        spec = SweepSpec(self._nodes, openings.book, **self.setup.searcher_fields(self.rules))
        run = sweep(spec, self.setup, chosen)
        values, ending = openings.table(run.folder, self.proofs, run.evaluator), ""
        if values and self.settle:
            values = settle(run, self.setup, values.chain, self.proofs, self.settle)
            if values.rests_on and not values.is_firm:
                ending = f"The limit of {format_count(self.settle)} nodes was reached."
        finding = f"At {format_count(self._nodes)} nodes: {totals(run.games, self.rules.sides)}"
        return SweepResult(
            nodes=self._nodes,
            **chain_fields(values),
            **run_fields(run),
            folder=run.folder,
            text=paragraphs(self._text(run, values), ending),
            headline=sentences(
                finding, verdict_text(values) if values else "", ending, self.caveat(self.rules)
            ),
        ).saved()

    def _text(self, run: Run[SweepSpec], values: ChainValues | None) -> str:
        games, by = run.games, run.evaluator.by
        settled = values if values and values.value else None
        return paragraphs(
            f"Sweep of {self.rules}{by} at {format_count(self._nodes)} nodes: {plural(len(games), 'game')}",
            chain_table(settled) if settled and self.prints_chain else "",
            _by_ply(games, self.rules.sides) if settled else game_list(self.rules, games),
            totals(games, self.rules.sides),
            conclusion(values) if values else "",
            self.caveat(self.rules),
        )

    def check(self) -> None:
        self.move_budget(self.nodes)
        self.check_player(self.rules)
        self.game_ids()
        runs_of(self.rules, self.proofs)

    def game_ids(self) -> Collection[int]:
        return self.read_openings().selected(self.only).keys()

    def outline(self, jobs: int) -> tuple[str, float]:
        games = len(self.game_ids())
        # A few chosen endpoints are likely to be the drawn ones, whose games are long.
        long = self.only or self.openings
        each = estimates.SEARCHES_IN_A_LONG_GAME if long else estimates.SEARCHES_FROM_AN_ENDPOINT
        searches = games * each
        most = "up to " if self.open_only else ""
        words = f"{most}{plural(games, 'game')} at {format_count(self._nodes)} nodes"
        return words, estimates.searching(searches, self._nodes, learned=self.is_learned) / min(jobs, games)

    def after(self, study: StudyContext, variant: Variant) -> Self:
        if self.open_only and not (self.proofs or study.lists(variant, "prove")):
            raise OptionError("{open_only} needs an earlier prove step for {0}", variant)
        return replace(self, proofs=self.proofs + study.folders(variant, "prove"))


def _by_ply(games: list[GameRecord], sides: SideNames) -> str:
    ordered = sorted(games, key=lambda game: len(game.opening))
    tallies: list[tuple[object, Tally]] = [
        (ply, Tally.of(group)) for ply, group in groupby(ordered, key=lambda game: len(game.opening))
    ]
    rows = ([ply, t.games, t.red, t.black, t.draws] for ply, t in [*tallies, ("all", Tally.of(games))])
    return table(["Endpoint ply", "Games", sides.red, sides.black, "Draws"], rows)
