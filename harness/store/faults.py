"""What is wrong with one game or file, among others that may be sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.errors import HarnessError

MAX_SHOWN = 20


@dataclass(frozen=True)
class Fault:
    error: HarnessError
    file: Path
    line: int | None = None
    game: int | None = None

    def located(self) -> HarnessError:
        """An error with no line names its own place."""
        if self.line is None:
            return self.error
        return self.error.within(f"{self.file}, line {self.line}: game {self.game}")


def worst(faults: Sequence[Fault]) -> HarnessError | None:
    """One error that lists the faults, with the exit code of the worst."""
    if not faults:
        return None
    errors = [fault.located() for fault in faults]
    more = [f"... and {len(errors) - MAX_SHOWN:,} more, which --json lists"] if errors[MAX_SHOWN:] else []
    if any(fault.line and not str(fault.error).isascii() for fault in faults if fault.error.exit_code > 1):
        more.append("If the text looks garbled, name its encoding with --encoding.")
    gravest = max(errors, key=lambda error: error.exit_code)
    return gravest.saying("\n".join([*map(str, errors[:MAX_SHOWN]), *more]))
