"""The chain's table, from the games and proofs of any number of runs."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.analysis.chain import Chain, walk_chain
from harness.analysis.table import Table, gather
from harness.arena.setup import Setup
from harness.errors import InputError, UnsupportedError
from harness.plans.steps import Earlier, Result, Step
from harness.proof.claims import expected_rules
from harness.report.text.chain import conclusion, fork_table, verdict_text
from harness.report.text.sweep import engine_caveat
from harness.report.text.table import paragraphs, sentences
from harness.rules.catalog import load_variant
from harness.rules.variant import STALL_RULES, Variant
from harness.store.folders import find_runs
from harness.store.header import read_header
from harness.store.sources import RuleChoice


def runs_of(variant: Variant, paths: Iterable[Path], *, any_stall: bool = False) -> list[Path]:
    """The runs at these paths that were made under these rules. Each path must have one."""
    wanted = [replace(variant, stall=rule) for rule in STALL_RULES] if any_stall else [variant]
    runs = []
    for path in paths:
        found = [run for run in find_runs(path) if read_header(run).variant in wanted]
        if not found:
            raise InputError(
                f"{path} holds no run under the rules of {variant}. Check --variant, --ini and --stall."
            )
        runs += found
    return runs


def table_with(chain: Chain | None, folder: Path, others: Iterable[Path]) -> Table | None:
    """The table from a run's own folder and those that the user has added."""
    return gather(chain, [folder, *runs_of(chain.variant, others)]) if chain else None


def table_json(table: Table | None) -> dict[str, Any]:
    if table is None:
        return {
            "value": None,
            "proven": False,
            "basis": "",
            "survivors": [],
            "contradictions": [],
            "disputed": [],
        }
    return {
        "value": table.value,
        "proven": table.proven[table.chain.root] is not None,
        "basis": table.basis(table.chain.root),
        "survivors": [node.opening for node in table.survivors],
        "contradictions": [node.opening for node in table.contradictions],
        "disputed": [node.opening for node in table.disputed],
    }


@dataclass(frozen=True)
class TableStep(Step):
    name = "table"

    #: In a plan, the earlier sweeps and proofs of the step's variant.
    paths: tuple[Path, ...] = ()
    rules: RuleChoice = field(default_factory=RuleChoice)

    def check(self, setup: Setup) -> None:
        walk_chain(setup.variant)

    def after(self, earlier: Earlier, variant: Variant) -> Step:
        if not (paths := earlier.folders(variant, "sweep", "prove")):
            raise UnsupportedError("no earlier step has swept or proved this variant")
        return replace(self, paths=paths)

    def _variant(self) -> Variant:
        """The runs' own rules, if they all have the same."""
        stored = {read_header(run).variant for path in self.paths for run in find_runs(path)}
        named = {
            replace(variant, stall=self.rules.stall or variant.stall)
            for variant in stored
            if self.rules.name in (None, variant.name)
        }
        if len(named) == 1:
            return expected_rules(named.pop(), self.rules)
        return self.rules.variant(load_variant)

    def run(self, setup: Setup) -> Result:
        variant = self._variant()
        runs = runs_of(variant, self.paths, any_stall=bool(self.rules.stall))
        table = gather(walk_chain(variant), runs)
        rows = [
            {
                "opening": node.opening,
                "endpoint": table.chain.numbers.get(node.opening),
                "value": table.values[node],
                "proven": table.proven[node] is not None,
                "basis": table.basis(node),
            }
            for node in table.chain.nodes
            if not node.mirror
        ]
        text = paragraphs(
            f"The opening chain of {variant}",
            fork_table(table),
            conclusion(table),
            engine_caveat(variant),
        )
        return Result(
            {"variant": variant.name, **variant.standing_json(), **table_json(table), "positions": rows},
            text,
            headline=sentences(verdict_text(table), engine_caveat(variant)),
        )
