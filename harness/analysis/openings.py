"""The openings that a run works through: the chain's endpoints, or a user's own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.analysis.chain import Chain, walk_chain
from harness.errors import InputError
from harness.notation.linefile import read_lines
from harness.rules.lines import Line
from harness.rules.variant import Variant

#: The `openings` setting of a run over the chain.
ENDPOINTS = "endpoints"


@dataclass(frozen=True)
class Openings:
    lines: Sequence[Line]
    chain: Chain | None = None

    @classmethod
    def of(cls, variant: Variant, path: Path | None) -> "Openings":
        """Those in the file, or with no file, the endpoints."""
        if path:
            return cls(read_lines(path, variant))
        chain = walk_chain(variant)
        return cls(chain.openings(), chain)

    @property
    def setting(self) -> str | list[str]:
        return ENDPOINTS if self.chain else [str(line) for line in self.lines]

    @property
    def folder_suffix(self) -> str:
        return "" if self.chain else "-openings"

    def selected(self, only: Collection[int] | None) -> dict[int, Line]:
        """By number. A selection is no part of a run's identity, so that the run can be widened later."""
        for number in only or ():
            if not 0 <= number < len(self.lines):
                raise InputError(
                    f"--only: there is no opening {number}. They are numbered from 0 to {len(self.lines) - 1}"
                )
        return {number: line for number, line in enumerate(self.lines) if only is None or number in only}
