"""The differential test as a function, for a test suite of your own."""

import re
from dataclasses import dataclass
from os import PathLike
from typing import Any

from harness import defaults
from harness.commands.diff import Diff
from harness.diff.own_rules import Rules
from harness.engine.agreement import Disagreement
from harness.errors import InputError
from harness.rules import Variant
from harness.rules.catalog import DEFAULT_VARIANT

#: Rules in Python, or a program.
Subject = Rules | type[Rules] | str | PathLike[str]


@dataclass(frozen=True)
class DiffReport:
    positions: int
    #: Each cut down to its fewest pieces.
    disagreements: list[Disagreement]
    #: What `harness diff` would print.
    text: str
    #: Positions for which the rules returned `NotImplemented`. They are not among `positions`.
    declined: int = 0


def check_rules(
    rules: Subject,
    variant: Variant | str = DEFAULT_VARIANT,
    *,
    ini: str | PathLike[str] | None = None,
    positions: str | PathLike[str] | None = None,
    fuzz: int = 0,
    depth: int = 1,
    seed: int = 0,
    limit: int = defaults.DIFF_LIMIT,
    engine: str | PathLike[str] | None = None,
    any_position: bool = False,
    ranks: str | None = None,
    endings: str = "all",
) -> DiffReport:
    """Compare `rules` with the engine as `harness diff` does, in this process, and write nothing.

    A path or a command line stands for a program, which is compared with the referee as by `--against`.
    """
    if rules is None:
        raise InputError("there are no rules to check: give an object with a method legal_moves(fen)")
    if fuzz < 0 or limit < 1:
        raise InputError("fuzz must be at least 0, and limit at least 1")
    given = {
        "variant": variant,
        "ini": ini,
        "positions": positions,
        "fuzz": fuzz,
        "depth": depth,
        "seed": seed,
        "limit": limit,
        "any_position": any_position,
        "ranks": ranks,
        "endings": endings,
    }
    # As on the command line, `module:Name` is the address of rules in Python.
    is_command = isinstance(rules, str) and not re.fullmatch(r".+:\w+", rules)
    party = "against" if is_command or isinstance(rules, PathLike) else "referee"
    command = Diff.of({**given, party: rules, "engine": engine or "", "jobs": 1})
    with command.reading():
        result = command.compare()
    return DiffReport(result.positions, result.shrunk, str(result), result.declined)


def assert_agrees(rules: Subject, variant: Variant | str = DEFAULT_VARIANT, **options: Any) -> None:
    """`check_rules`, raising AssertionError with the smallest cases drawn if there is a disagreement."""
    __tracebackhide__ = True  # pytest shows the caller's line, and not this one.
    report = check_rules(rules, variant, **options)
    if report.disagreements:
        raise AssertionError(f"the rules and the engine disagree\n\n{report.text}")
