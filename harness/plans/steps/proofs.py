"""The steps that find proofs, and check them."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path

from harness import defaults
from harness.analysis.openings import Openings
from harness.analysis.proving import Effort, ProofRun, require_solvable, run_proofs
from harness.analysis.verifying import INVALID, STATUSES, distinct_claims, verify_claims
from harness.arena.setup import Setup
from harness.counts import format_count, plural
from harness.errors import InputError, located
from harness.notation.linefile import parse_line
from harness.plans import estimates
from harness.plans.steps import Result, Step
from harness.plans.steps.table import runs_of, table_json, table_with
from harness.proof.claims import checked_outcomes, find_claims, stored_certificate
from harness.proof.outcomes import PROVEN, RESULTS
from harness.proof.published import export_text, rules_list
from harness.report.text.chain import conclusion, fork_table
from harness.report.text.proofs import proof_run_text, verification_text
from harness.report.text.table import paragraphs
from harness.rules.protocol import Side
from harness.store.disk import write_whole
from harness.store.protection import require_expendable
from harness.store.sources import RuleChoice


@dataclass(frozen=True)
class ProveStep(Step):
    name = "prove"

    openings: Path | None = None
    fen: str | None = None
    only: tuple[int, ...] | None = None
    budget: int = defaults.PROOF_BUDGET
    memory: int = defaults.PROOF_MEMORY
    attacker: str | None = None
    export: Path | None = None
    #: Runs whose games, and proofs, join this run's in the table.
    sweep: tuple[Path, ...] = ()

    def _openings(self, setup: Setup) -> Openings:
        require_solvable(setup.variant)
        if self.fen is not None and self.openings:
            raise InputError("give either --fen or --openings, not both")
        if self.fen is None:
            return Openings.of(setup.variant, self.openings)
        with located("--fen"):
            return Openings([parse_line(self.fen, setup.variant)])

    def check(self, setup: Setup) -> None:
        self._checked_openings(setup)

    def _checked_openings(self, setup: Setup) -> Openings:
        openings = self._openings(setup)
        openings.selected(self.only)
        runs_of(setup.variant, self.sweep)
        if self.export:
            rules_list(setup.variant, openings.lines)
            ini = setup.variant.ini
            require_expendable(self.export, "--export", [self.openings, Path(ini) if ini else None])
        return openings

    def outline(self, setup: Setup) -> tuple[str, float]:
        count = len(self._openings(setup).selected(self.only))
        nodes = 2 * count * estimates.UNSOLVED_SHARE * self.budget
        return (
            f"{plural(count, 'opening')}, {format_count(self.budget)} nodes a search",
            nodes / estimates.SOLVER_NODES_PER_SECOND,
        )

    def run(self, setup: Setup) -> Result:
        openings = self._checked_openings(setup)
        effort = Effort(self.budget, self.memory, Side(self.attacker) if self.attacker else None)
        run = run_proofs(setup, openings, effort, self.only)
        table = table_with(openings.chain, run.folder, self.sweep)
        if table is None:
            # A resumed run's certificates have lain on the disk, where anyone could have changed them.
            list(checked_outcomes(run.folder, setup.variant))
        results = Counter(outcome.headline.result for outcome in run.outcomes)
        data = {
            "variant": setup.variant.name,
            **setup.variant.standing_json(),
            "budget": self.budget,
            **table_json(table),
            "results": {result: results[result] for result in RESULTS},
            "outcomes": [outcome.to_json() for outcome in run.outcomes],
        }
        whole = table and (self.sweep or self.only is None)
        text = paragraphs(
            fork_table(table) if table and whole else "",
            proof_run_text(run),
            conclusion(table) if table and whole else "",
        )
        result = Result(
            data,
            text,
            run.folder,
            headline=f"{results[PROVEN]} of {len(run.outcomes)} openings are proven wins.",
        ).saved()
        if self.export:
            require_expendable(self.export, "--export")  # It may lie in the folder that has just been made.
            write_whole(self.export, _exported(run))
        return result


def _exported(run: ProofRun) -> str:
    variant = run.header.variant
    head = {
        "rules": rules_list(variant, [each.line for each in run.outcomes]),
        "budget": run.header.settings["budget"],
    }
    outcomes = [
        (
            {
                "leaf": outcome.id,
                "exitPly": len(outcome.line.moves),
                "opening": " ".join(outcome.line.moves),
                "attacker": outcome.headline.attacker,
                "result": outcome.headline.result,
                "nodes": outcome.nodes,
            },
            stored_certificate(run.folder, outcome, variant) if outcome.proven else None,
        )
        for outcome in run.outcomes
    ]
    return export_text(head, outcomes)


@dataclass(frozen=True)
class VerifyStep(Step):
    name = "verify"

    path: Path
    rules: RuleChoice = field(default_factory=RuleChoice)
    with_engine: bool = False
    time_limit: float | None = None

    def run(self, setup: Setup) -> Result:
        claims = find_claims(self.path, self.rules)
        results = verify_claims(
            claims, setup.workers, setup.engine if self.with_engine else None, self.time_limit
        )
        counts = Counter(result.status for result in results)
        data = {
            **{status: counts[status] for status in STATUSES},
            "distinct": distinct_claims(results),
            "results": list(map(asdict, results)),
        }
        return Result(data, verification_text(results, self.with_engine), failed=bool(counts[INVALID]))
