"""A step is one command's arguments, with the way to run them. The command line and plans share them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from harness.arena.setup import Setup
from harness.engine.agreement import Disagreement
from harness.errors import HarnessError
from harness.rules.variant import Variant
from harness.store.disk import write_whole
from harness.store.folders import SUMMARY_FILE
from harness.textfile import printable_lines


@dataclass(frozen=True)
class Result:
    """What a step found, for a script (`data`) and for a person (`text`)."""

    data: dict[str, Any]
    text: str
    folder: Path | None = None
    failed: bool = False
    disagreements: list[Disagreement] = field(default_factory=list)
    #: The options that put others in the referee's or the engine's place, for a command that repeats a case.
    parties: tuple[str, ...] = ()
    #: The finding in a sentence or two, for a study's summary.
    headline: str = ""
    #: What is wrong with some of the input, when the rest has given this result.
    error: HarnessError | None = None

    def saved(self) -> "Result":
        """Keep a copy of the text in the run folder."""
        if self.folder:
            write_whole(self.folder / SUMMARY_FILE, printable_lines(self.text) + "\n")
        return self

    def to_json(self) -> dict[str, Any]:
        data = {"error": str(self.error), "disagreements": [], **self.data} if self.error else self.data
        return {**data, "folder": str(self.folder)} if self.folder else data


@dataclass(frozen=True)
class Earlier:
    """A study's title and folder, and the runs that its steps have made so far."""

    title: str
    folder: Path
    runs: list[tuple["Step", Variant, Path]] = field(default_factory=list)
    skipped: list[tuple["Step", Variant]] = field(default_factory=list)

    def lists(self, variant: Variant, name: str) -> bool:
        """Whether such a step came before, even if it was skipped."""
        return any((step.name, rules) == (name, variant) for step, rules, *_ in (*self.runs, *self.skipped))

    def folders(self, variant: Variant, *steps: str) -> tuple[Path, ...]:
        return tuple(folder for step, rules, folder in self.runs if rules == variant and step.name in steps)


class Step:
    name: ClassVar[str]
    plays_games: ClassVar[bool] = False
    #: False for a step that takes its rules from the runs that it reads.
    has_rules: ClassVar[bool] = True

    @property
    def most_jobs(self) -> int | None:
        """How many workers it can keep busy, if they are few."""
        return None

    def outline(self, setup: Setup) -> tuple[str, float]:
        """What it will do in a few words, and roughly how many seconds that takes on one core."""
        return "", 0.0

    def game_ids(self, variant: Variant) -> Collection[int]:
        """The games that it may store in its folder."""
        return ()

    def after(self, earlier: Earlier, variant: Variant) -> "Step":
        """The step as it runs in a study, where it can build on earlier ones.

        A study also calls this before any work, to find faults in the order of steps. So it reads no run.
        """
        return self

    @property
    def needs_gate(self) -> bool:
        """Whether the results rest on the engine, so that a plan must pass the diff first."""
        return False

    def check(self, setup: Setup) -> None:
        """Refuse bad input now, without starting an engine or writing anything."""

    def run(self, setup: Setup) -> Result:
        raise NotImplementedError
