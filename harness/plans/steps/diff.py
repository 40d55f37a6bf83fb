"""The differential test."""

from dataclasses import dataclass
from pathlib import Path

from harness.arena.setup import Setup
from harness.diff.compare import run_diff
from harness.diff.positions import standard_positions
from harness.errors import InputError, located
from harness.plans.steps import Result, Step
from harness.report.text.diff import diff_text
from harness.rules.linefile import parse_line, read_lines
from harness.rules.lines import Line


@dataclass(frozen=True)
class DiffStep(Step):
    name = "diff"

    positions: Path | None = None
    fen: str | None = None

    def _lines(self, setup: Setup) -> list[Line]:
        if self.fen is not None and self.positions:
            raise InputError("give either --fen or --positions, not both")
        if self.fen is not None:
            with located("--fen"):
                return [parse_line(self.fen, setup.variant)]
        if self.positions:
            return read_lines(self.positions, setup.variant)
        return standard_positions(setup.variant, setup.seed)

    def check(self, setup: Setup) -> None:
        self._lines(setup)

    def run(self, setup: Setup) -> Result:
        diff = run_diff(setup, self._lines(setup))
        data = {
            "variant": diff.variant.name,
            "engine": diff.engine_name,
            "positions": diff.positions,
            "disagreements": [disagreement.to_json() for disagreement in diff.disagreements],
        }
        return Result(
            data, diff_text(diff), failed=bool(diff.disagreements), disagreements=diff.disagreements
        )
