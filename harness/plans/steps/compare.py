"""Comparing the verdicts of two runs."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from harness.analysis.comparison import Verdicts, compare
from harness.arena.setup import Setup
from harness.counts import plural
from harness.errors import InputError
from harness.plans.steps import Result, Step
from harness.report.text.games import clipped, opening_text, wrapped
from harness.report.text.table import paragraphs, table
from harness.rules.protocol import describe_result
from harness.store.sources import RuleChoice


@dataclass(frozen=True)
class CompareStep(Step):
    name = "compare"

    a: Path
    b: Path
    rules: RuleChoice = field(default_factory=RuleChoice)

    def run(self, setup: Setup) -> Result:
        comparison = compare(self.a, self.b, self.rules)
        common, changed = len(comparison.common), comparison.changed
        if not common:
            raise InputError(f"{self.a} and {self.b} have no opening with a verdict in both")
        only_a, only_b = (len(side.by_opening) - common for side in (comparison.a, comparison.b))
        data = {
            "compared": common,
            "only_a": only_a,
            "only_b": only_b,
            "checked": {"a": comparison.a.checked, "b": comparison.b.checked},
            "changed": [
                {"id": a.id, "start": line.fen, "opening": line.moves, "a": asdict(a), "b": asdict(b)}
                for line, a, b in changed
            ],
        }
        variant = comparison.a.variant
        rows = (
            [
                a.id,
                describe_result(a.winner, a.reason),
                describe_result(b.winner, b.reason),
                clipped(opening_text(variant, line), 40),
            ]
            for line, a, b in changed
        )
        verdict = (
            f"The winner differs in {len(changed)} of the {plural(common, 'opening')} with a verdict in both."
        )
        alone = f" {only_a} have one in A alone, and {only_b} in B alone." * bool(only_a or only_b)
        text = paragraphs(
            f"A: {_source(self.a, comparison.a)}\nB: {_source(self.b, comparison.b)}",
            table(["Id", "A", "B", "Opening"], rows) if changed else "",
            wrapped(verdict + alone),
        )
        return Result(data, text, headline=verdict)


def _source(path: Path, verdicts: Verdicts) -> str:
    return (
        f"{path}, under {verdicts.variant}"
        if verdicts.checked
        else f"{path}, as it stands: no game was refereed"
    )
