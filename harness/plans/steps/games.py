"""The steps that play engine games."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from harness.analysis.openings import Openings
from harness.analysis.selfplay import run_selfplay
from harness.analysis.sweep import run_sweep
from harness.analysis.tally import Tally
from harness.arena.runs import Run
from harness.arena.setup import Setup
from harness.counts import format_count, plural
from harness.errors import InputError
from harness.plans import estimates
from harness.plans.steps import Earlier, Result, Step
from harness.plans.steps.replay import game_json
from harness.plans.steps.table import runs_of, table_json, table_with
from harness.proof.claims import checked_outcomes
from harness.report.text.chain import verdict_text
from harness.report.text.games import caveat_notes, game_list, totals
from harness.report.text.sweep import engine_caveat, sweep_text
from harness.report.text.table import paragraphs, sentences
from harness.rules.variant import Variant, refuse_chance
from harness.store.folders import GAMES_FILE
from harness.store.records import replay


def run_json(run: Run) -> dict[str, Any]:
    variant = run.header.variant
    games = [game_json(game, replay(game, variant)) for game in run.games]
    notes = list(filter(None, [engine_caveat(variant)])) if run.header.engines else []
    return {
        "variant": variant.name,
        "stall": variant.stall,
        **variant.standing_json(),
        **asdict(Tally.of(run.games)),
        "notes": notes + caveat_notes(game["caveat"] for game in games),
        "games": games,
    }


@dataclass(frozen=True)
class SweepStep(Step):
    name = "sweep"
    needs_gate = plays_games = True

    nodes: int
    openings: Path | None = None
    only: tuple[int, ...] | None = None
    #: Runs whose proofs, and games, join this run's in the table.
    proofs: tuple[Path, ...] = ()
    #: Play only the openings that those runs leave unproven.
    open_only: bool = False

    def check(self, setup: Setup) -> None:
        Openings.of(setup.variant, self.openings).selected(self.only)
        runs_of(setup.variant, self.proofs)

    @property
    def most_jobs(self) -> int | None:
        return len(self.only) if self.only else None

    def outline(self, setup: Setup) -> tuple[str, float]:
        count = len(Openings.of(setup.variant, self.openings).selected(self.only))
        # A few chosen endpoints are likely to be the drawn ones, whose games are long.
        searches = (
            estimates.SEARCHES_IN_A_LONG_GAME
            if self.only or self.openings
            else estimates.SEARCHES_FROM_AN_ENDPOINT
        )
        words = f"{'up to ' * self.open_only}{plural(count, 'game')} at {format_count(self.nodes)} nodes"
        return words, estimates.searching(count * searches, self.nodes)

    def game_ids(self, variant: Variant) -> Collection[int]:
        return Openings.of(variant, self.openings).selected(self.only).keys()

    def after(self, earlier: Earlier, variant: Variant) -> Step:
        if self.open_only and not earlier.lists(variant, "prove"):
            raise InputError(f"--open-only needs an earlier prove step for {variant}")
        return replace(self, proofs=earlier.folders(variant, "prove"))

    def run(self, setup: Setup) -> Result:
        openings, variant = Openings.of(setup.variant, self.openings), setup.variant
        chosen, others = openings.selected(self.only), runs_of(variant, self.proofs)
        if self.open_only:
            proven = {outcome.line for folder in others for outcome in checked_outcomes(folder, variant)}
            chosen = {number: line for number, line in chosen.items() if line not in proven}
        run = run_sweep(setup, self.nodes, openings, chosen)
        table = table_with(openings.chain, run.folder, self.proofs)
        data = {"nodes": self.nodes, **table_json(table), **run_json(run)}
        finding = f"At {format_count(self.nodes)} nodes: {totals(run.games)}"
        headline = sentences(finding, verdict_text(table) if table else "", engine_caveat(variant))
        return Result(data, sweep_text(run, table), run.folder, headline=headline).saved()


@dataclass(frozen=True)
class SelfplayStep(Step):
    name = "selfplay"
    needs_gate = plays_games = True

    nodes: tuple[int, ...]
    keep_hash: bool = False

    def check(self, setup: Setup) -> None:
        refuse_chance(setup.variant, "Fairy-Stockfish")

    @property
    def most_jobs(self) -> int:
        """The game at the highest budget takes the longest."""
        return round(sum(self.nodes) / max(self.nodes))

    def outline(self, setup: Setup) -> tuple[str, float]:
        words = f"a game at {', '.join(map(format_count, self.nodes))} nodes"
        return words, estimates.searching(estimates.SEARCHES_IN_A_LONG_GAME, sum(self.nodes))

    def game_ids(self, variant: Variant) -> Collection[int]:
        return range(len(self.nodes))

    def run(self, setup: Setup) -> Result:
        run = run_selfplay(setup, self.nodes, self.keep_hash)
        data = run_json(run)
        budgets = run.header.settings["nodes"]
        if len(run.games) != len(budgets):
            raise InputError(f"{run.folder / GAMES_FILE} holds games of another run. Delete their lines.")
        for game, nodes in zip(data["games"], budgets, strict=True):
            game["nodes"] = nodes
        table = "kept from move to move" if self.keep_hash else "cleared before every move"
        text = paragraphs(
            f"Self-play in {setup.variant}, with the hash table {table}",
            game_list(setup.variant, run.games),
            engine_caveat(setup.variant),
        )
        results = (
            f"{game.result} at {format_count(nodes)}" for game, nodes in zip(run.games, budgets, strict=True)
        )
        headline = sentences(f"From the start: {'; '.join(results)}.", engine_caveat(setup.variant))
        return Result(data, text, run.folder, headline=headline).saved()
