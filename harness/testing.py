"""The differential test as a function, for a test suite of your own."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from harness import defaults
from harness.arena.setup import Setup
from harness.diff.own_rules import Rules
from harness.engine.agreement import Disagreement
from harness.engine.spec import EngineSpec
from harness.errors import InputError
from harness.plans.steps.diff import DiffStep
from harness.report.text.diff import diff_text
from harness.rules.catalog import DEFAULT_VARIANT, load_variant
from harness.rules.variant import Variant
from harness.textfile import printable_lines


@dataclass(frozen=True)
class DiffReport:
    positions: int
    #: Each cut down to its fewest pieces.
    disagreements: list[Disagreement]
    #: What `harness diff` would print.
    text: str


def check_rules(
    rules: Rules | type[Rules],
    variant: Variant | str = DEFAULT_VARIANT,
    *,
    positions: str | PathLike[str] | None = None,
    fuzz: int = 0,
    depth: int = 1,
    seed: int = 0,
    limit: int = defaults.DIFF_LIMIT,
    engine: str | PathLike[str] | None = None,
) -> DiffReport:
    """Compare `rules` with the engine as `harness diff` does, in this process, and write nothing."""
    if rules is None:
        raise InputError("there are no rules to check: give an object with a method legal_moves(fen)")
    if fuzz < 0 or limit < 1:
        raise InputError("fuzz must be at least 0, and limit at least 1")
    setup = Setup(
        load_variant(variant) if isinstance(variant, str) else variant,
        EngineSpec(None if engine is None else str(engine)),
        seed=seed,
    )
    path = None if positions is None else Path(positions)
    diff = DiffStep(path, depth=depth, fuzz=fuzz, referee=rules, limit=limit).compare(setup)
    shrunk = [finding.shrunk for finding in diff.evidence.findings]
    return DiffReport(diff.evidence.positions, shrunk, printable_lines(diff_text(diff)))


def assert_agrees(
    rules: Rules | type[Rules], variant: Variant | str = DEFAULT_VARIANT, **options: Any
) -> None:
    """`check_rules`, raising AssertionError with the smallest cases drawn if there is a disagreement."""
    __tracebackhide__ = True  # pytest shows the caller's line, and not this one.
    report = check_rules(rules, variant, **options)
    if report.disagreements:
        raise AssertionError(f"the rules and the engine disagree\n\n{report.text}")
