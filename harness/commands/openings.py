"""What `sweep`, `prove` and `table` share: the openings that they work through, and the chain's values."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from harness.analysis.chain import Chain, Opening, walk_chain
from harness.analysis.chain_values import ChainValues
from harness.analysis.evidence import load_table, runs_of
from harness.commands.base import R, VariantResult
from harness.commands.options import counts, option, source
from harness.commands.shared import Running
from harness.errors import HarnessError, OptionError
from harness.proof.outcomes import SolvedValue
from harness.rules import Line, Value, Variant
from harness.store.linefile import parse_line, read_lines
from harness.store.specs import Book, Evaluator


@dataclass(frozen=True)
class Openings:
    """The chain's endpoints, or a user's own openings."""

    lines: Sequence[Line]
    chain: Chain | None = None

    @property
    def book(self) -> Literal["endpoints"] | Book:
        return "endpoints" if self.chain else Book.of(self.lines)

    def selected(self, only: Collection[int] | None) -> dict[int, Line]:
        """By number. A selection is no part of a run's identity, so that the run can be widened later."""
        for number in only or ():
            if number >= len(self.lines):
                problem = f"there is no opening {number}. They are numbered from 0 to {len(self.lines) - 1}"
                raise OptionError.about("only", problem)
        return {number: line for number, line in enumerate(self.lines) if only is None or number in only}

    def table(
        self, folder: Path, others: Iterable[Path], evaluator: Evaluator | None = None
    ) -> ChainValues | None:
        """From a run's own folder and those that the user has added."""
        if not self.chain:
            return None
        return load_table(self.chain, [folder, *runs_of(self.chain.variant, others)], evaluator)


class OverOpenings(Running[R]):
    openings: Path | None = option(source("FILE"), "Your own openings or book, in place of the endpoints.")
    only: tuple[int, ...] | None = option(counts(0), "Just the openings with these numbers, counted from 0.")
    #: A study prints each chain once, at its last step that knows more of it.
    prints_chain: bool = field(default=True, compare=False)

    def read_openings(self) -> Openings:
        if self.openings:
            return Openings(read_lines(self.openings, self.rules))
        chain = walk_chain(self.rules)
        return Openings(chain.openings(), chain)


def given_position(text: str, variant: Variant, *, play_on: bool = False) -> Line:
    try:
        return parse_line(text, variant, play_on=play_on)
    except HarnessError as error:
        raise OptionError.about("fen", error) from None


class ChainResult(VariantResult):
    value: Value = None
    proven: bool = False
    basis: str = ""
    survivors: Sequence[Opening] = ()
    contradictions: Sequence[Opening] = ()
    disputed: Sequence[Opening] = ()
    #: The unproven games that give the start its value.
    rests_on: Sequence[dict[str, Any]] = ()
    history: Sequence[dict[str, Any]] = ()
    firm: bool = False


def start_fields(start: SolvedValue) -> dict[str, Any]:
    """Where there is no chain: the value of a start that has been solved as a whole, if it has."""
    return {"value": start.value, "proven": start.is_proven, "basis": start.basis, "firm": bool(start.value)}


def chain_fields(table: ChainValues | None) -> dict[str, Any]:
    if table is None:
        return {}
    root, lists = table.chain.root, ("survivors", "contradictions", "disputed")
    return {
        "value": table.value,
        "proven": table.proven[root] is not None,
        "basis": table.basis(root),
        "rests_on": [
            {"endpoint": table.chain.numbers[node.opening], "opening": node.opening}
            | {"nodes": table.games[node.opening].nodes, "value": table.values[node]}
            for node in table.rests_on
        ],
        "history": [{"nodes": nodes, "value": value} for nodes, value in table.history],
        "firm": table.is_firm or table.solved[root] is not None,
        **{name: [node.opening for node in getattr(table, name)] for name in lists},
    }
