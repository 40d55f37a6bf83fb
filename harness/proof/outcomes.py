"""What a proof run stores: outcomes.jsonl, and the certificates of what it proved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from msgspec import Meta, Struct

from harness.errors import InputError
from harness.proof.native import SUFFIX
from harness.rules import DRAW, Line, Side, Value
from harness.store.journal import read_journal
from harness.store.schema import always_stored, conform, loosened

OUTCOMES_FILE = "outcomes.jsonl"
CERTIFICATES = "certificates"


class SearchResult(StrEnum):
    PROVEN = "proven"
    REFUTED = "refuted"
    UNKNOWN = "unknown"


PROVEN, REFUTED, UNKNOWN = RESULTS = tuple(SearchResult)
#: What a value may rest on, short of games, from the strongest.
BY_PROOF, COMPUTED, BY_SOLVER = BASES = "proof", "computed", "solver's word"


class Attempt(Struct, frozen=True, omit_defaults=True):
    """One search for one side's win. `refuted` is only the solver's word, unless it has a `size`."""

    attacker: Side
    result: SearchResult
    nodes: int
    why: str = always_stored("")
    #: The moves in its certificate that the side cannot win.
    size: int | None = None
    #: Whether it comes from exact values. `unknown` then stands for a win with no certificate.
    computed: bool = False
    #: The hash of the endgame tables that the search had.
    tables: str | None = None

    @property
    def is_held(self) -> bool:
        return self.result == REFUTED and self.size is not None


class SolvedValue(NamedTuple):
    value: Value
    basis: str

    @property
    def is_proven(self) -> bool:
        return self.basis == BY_PROOF


UNSOLVED = SolvedValue(None, "")


class ProofOutcome(Struct, frozen=True, kw_only=True):
    """A line of outcomes.jsonl. Make one with `of`."""

    id: int
    name: str = ""
    start: str
    opening: tuple[str, ...]
    #: Of the attempt that gave a proof, or else of the first still open. So `refuted` holds of every one.
    attacker: Side
    result: SearchResult
    nodes: int = 0
    #: The moves in the certificate.
    size: int | None = None
    attempts: Annotated[tuple[Attempt, ...], Meta(min_length=1)]

    @classmethod
    def of(cls, id_: int, line: Line, attempts: Sequence[Attempt], size: int | None = None) -> Self:
        first = min(attempts, key=lambda attempt: (PROVEN, UNKNOWN, REFUTED).index(attempt.result))
        return cls(
            id=id_,
            name=line.name,
            start=line.fen,
            opening=line.moves,
            attacker=first.attacker,
            result=first.result,
            nodes=sum(attempt.nodes for attempt in attempts),
            size=size,
            attempts=tuple(attempts),
        )

    @property
    def line(self) -> Line:
        return Line(self.start, self.opening, self.name)

    @property
    def proven(self) -> bool:
        return self.result == PROVEN

    @property
    def held(self) -> list[Side]:
        """The sides that a certificate shows cannot win."""
        return [attempt.attacker for attempt in self.attempts if attempt.is_held]

    def certificate_name(self, held: Side | None = None) -> str:
        """That of the win, or of the certificate that the side `held` cannot win."""
        return f"{self.id}-{held}" if held else str(self.id)

    def certificate_path(self, folder: Path, held: Side | None = None) -> Path:
        return folder / CERTIFICATES / f"{self.certificate_name(held)}{SUFFIX}"

    def certificates(self) -> list[Side | None]:
        """Each that it claims, as `certificate_path` takes it."""
        return [None, *self.held] if self.proven else [*self.held]


def _stored_outcome(data: dict[str, Any]) -> ProofOutcome:
    stored = conform(loosened(data, "opening"), ProofOutcome)
    outcome = ProofOutcome.of(stored.id, stored.line, stored.attempts, stored.size)
    shown = [outcome] if outcome.proven else outcome.attempts
    if (stored.attacker, stored.result) not in ((each.attacker, each.result) for each in shown):
        raise InputError("`attacker` and `result` are not those of the attempts")
    return outcome


def solutions(outcomes: Iterable[ProofOutcome]) -> dict[Line, SolvedValue]:
    """Each opening that has a winner, and each where both sides are refuted, in any runs."""
    attempts: defaultdict[Line, list[Attempt]] = defaultdict(list)
    for outcome in outcomes:
        attempts[outcome.line] += outcome.attempts
    found = {line: _solution(own) for line, own in attempts.items()}
    return {line: solution for line, solution in found.items() if solution.value}


def _solution(attempts: Sequence[Attempt]) -> SolvedValue:
    found = [SolvedValue(each.attacker, BY_PROOF) for each in attempts if each.result == PROVEN]
    found += [
        SolvedValue(each.attacker, COMPUTED) for each in attempts if each.result == UNKNOWN and each.computed
    ]
    refuted = [each for each in attempts if each.result == REFUTED]
    grounds = {
        BY_PROOF: [each for each in refuted if each.is_held],
        COMPUTED: [each for each in refuted if each.is_held or each.computed],
        BY_SOLVER: refuted,
    }
    found += [
        SolvedValue(DRAW, basis)
        for basis, own in grounds.items()
        if {each.attacker for each in own} == set(Side)
    ]
    return min(found, key=lambda each: BASES.index(each.basis), default=UNSOLVED)


def stored_outcomes(folder: Path) -> list[ProofOutcome]:
    path = folder / OUTCOMES_FILE
    outcomes = read_journal(path, _stored_outcome) if path.exists() else []
    for id_, count in Counter(outcome.id for outcome in outcomes).items():
        if count > 1:
            raise InputError(f"{path}: outcome {id_} is there {count} times. Keep one.")
    return sorted(outcomes, key=lambda outcome: outcome.id)
