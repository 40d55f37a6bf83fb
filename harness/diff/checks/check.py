"""What every check is."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Self

from harness.diff.build import Build
from harness.diff.parties import Parties, Party
from harness.diff.probe import Case
from harness.engine.agreement import Disagreement
from harness.rules import Line

ENGINE_REFEREES = "the engine referees these rules itself, so there is no second opinion"


class Tally:
    """What batches of positions have shown, in fields that can be added up."""

    def add(self, later: Self) -> None:
        """Counts and lists grow. Of examples, the first is kept."""
        for name, more in vars(later).items():
            match so_far := getattr(self, name):
                case Tally():
                    so_far.add(more)
                case int() | list() | Counter():
                    setattr(self, name, so_far + more)
                case _:
                    setattr(self, name, more | so_far if isinstance(more, dict) else so_far or more)


@dataclass
class Coverage(Tally):
    """What the checks have compared, by the name of the check."""

    compared: Counter[str] = field(default_factory=Counter)
    declined: Counter[str] = field(default_factory=Counter)
    #: How often each known convention was met, and where first.
    conventions: Counter[str] = field(default_factory=Counter)
    examples: dict[str, Line] = field(default_factory=dict)


class Check:
    name: ClassVar[str]
    #: What it counts, in the plural, for a summary.
    counts: ClassVar[str]
    #: Whether one try is so slow that only the first few cases of a fault are worth finding.
    is_slow: ClassVar[bool] = False

    def __init__(self, parties: Parties, first: Party, second: Party, depth: int) -> None:
        """`first` is the referee or the user's rules, and `second` the engine or the user's program."""
        self.parties, self.first, self.second, self.depth = parties, first, second, depth
        #: The parties that are under test, by the name that the output gives them.
        self.subjects = {
            name: party
            for name, party in zip(parties.names, (first, second), strict=True)
            if type(party) is not Party and not (parties.rules is not None and isinstance(party, Build))
        }

    def obstacle(self) -> str:
        """Why it cannot be made, if it cannot."""
        if self.parties.variant.missing_keys and not self.parties.has_own:
            return ENGINE_REFEREES
        lacking = [party.lacks(self.name) for party in self.subjects.values()]
        return lacking[0] if all(lacking) else ""

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        """The caller may stop at the first. Each must show again in a narrow case at its own line."""
        raise NotImplementedError


class BuildCheck(Check):
    """One that only a build of the engine can answer."""

    def obstacle(self) -> str:
        if self.parties.has_own:
            return "it tests the engine, and not your code"
        return self.second.lacks(self.name)

    @property
    def build(self) -> Build:
        assert isinstance(self.second, Build)
        return self.second
