"""The steps that play engine games."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from harness.analysis.openings import Openings
from harness.analysis.selfplay import run_selfplay
from harness.analysis.sweep import run_sweep
from harness.analysis.tally import Tally
from harness.arena.runs import Run
from harness.arena.setup import Setup
from harness.errors import InputError
from harness.plans.steps import Result, Step
from harness.plans.steps.replay import game_json
from harness.plans.steps.table import runs_of, table_json, table_with
from harness.report.text.games import caveat_notes, game_list
from harness.report.text.sweep import engine_caveat, sweep_text
from harness.report.text.table import paragraphs
from harness.store.folders import GAMES_FILE
from harness.store.records import replay


def run_json(run: Run) -> dict[str, Any]:
    variant = run.header.variant
    games = [game_json(game, replay(game, variant)) for game in run.games]
    notes = list(filter(None, [engine_caveat(variant)])) if run.header.engines else []
    return {
        "variant": variant.name,
        "stall": variant.stall,
        **asdict(Tally.of(run.games)),
        "notes": notes + caveat_notes(game["caveat"] for game in games),
        "games": games,
    }


@dataclass(frozen=True)
class SweepStep(Step):
    name = "sweep"
    needs_gate = True

    nodes: int
    openings: Path | None = None
    only: tuple[int, ...] | None = None
    #: Runs whose proofs, and games, join this run's in the table.
    proofs: tuple[Path, ...] = ()

    def check(self, setup: Setup) -> None:
        Openings.of(setup.variant, self.openings).selected(self.only)
        runs_of(setup.variant, self.proofs)

    def run(self, setup: Setup) -> Result:
        self.check(setup)
        openings = Openings.of(setup.variant, self.openings)
        run = run_sweep(setup, self.nodes, openings, self.only)
        table = table_with(openings.chain, run.folder, self.proofs)
        data = {"nodes": self.nodes, **table_json(table), **run_json(run)}
        return Result(data, sweep_text(run, table), run.folder).saved()


@dataclass(frozen=True)
class SelfplayStep(Step):
    name = "selfplay"
    needs_gate = True

    nodes: tuple[int, ...]
    keep_hash: bool = False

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
        return Result(data, text, run.folder).saved()
