"""A step is one command's arguments, with the way to run them. The command line and plans share them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from harness.arena.setup import Setup
from harness.engine.agreement import Disagreement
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

    def saved(self) -> "Result":
        """Keep a copy of the text in the run folder."""
        if self.folder:
            write_whole(self.folder / SUMMARY_FILE, printable_lines(self.text) + "\n")
        return self

    def to_json(self) -> dict[str, Any]:
        return {**self.data, "folder": str(self.folder)} if self.folder else self.data


class Step:
    name: ClassVar[str]

    @property
    def needs_gate(self) -> bool:
        """Whether the results rest on the engine, so that a plan must pass the diff first."""
        return False

    def check(self, setup: Setup) -> None:
        """Refuse bad input now, without starting an engine or writing anything."""

    def run(self, setup: Setup) -> Result:
        raise NotImplementedError
