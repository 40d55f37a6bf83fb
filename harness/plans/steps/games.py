"""The steps that play engine games."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from harness.analysis.backup import survivors
from harness.analysis.chain import walk_chain
from harness.analysis.selfplay import run_selfplay
from harness.analysis.sweep import run_sweep, selected
from harness.analysis.tally import Tally
from harness.arena.runs import Run
from harness.arena.setup import Setup
from harness.plans.steps import Result, Step
from harness.plans.steps.replay import game_json
from harness.report.text.games import caveat_notes, game_list
from harness.report.text.sweep import engine_caveat, sweep_text
from harness.report.text.table import paragraphs
from harness.rules.linefile import read_lines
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

    def check(self, setup: Setup) -> None:
        variant = setup.variant
        selected(
            read_lines(self.openings, variant) if self.openings else walk_chain(variant).openings(), self.only
        )

    def run(self, setup: Setup) -> Result:
        openings = read_lines(self.openings, setup.variant) if self.openings else None
        sweep = run_sweep(setup, self.nodes, openings, self.only)
        data = {
            "nodes": self.nodes,
            "value": sweep.value,
            "survivors": [node.opening for node in survivors(sweep.chain, sweep.values)]
            if sweep.chain
            else [],
            **run_json(sweep.run),
        }
        return Result(data, sweep_text(sweep), sweep.run.folder).saved()


@dataclass(frozen=True)
class SelfplayStep(Step):
    name = "selfplay"
    needs_gate = True

    nodes: tuple[int, ...]
    keep_hash: bool = False

    def run(self, setup: Setup) -> Result:
        run = run_selfplay(setup, self.nodes, self.keep_hash)
        data = run_json(run)
        for game, nodes in zip(data["games"], run.header.settings["nodes"], strict=True):
            game["nodes"] = nodes
        table = "kept from move to move" if self.keep_hash else "cleared before every move"
        text = paragraphs(
            f"Self-play in {setup.variant}, with the hash table {table}",
            game_list(setup.variant, run.games),
            engine_caveat(setup.variant),
        )
        return Result(data, text, run.folder).saved()
