"""What a proof run stores: outcomes.jsonl, and a certificate for each opening that it proved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta, Struct

from harness.errors import InputError
from harness.proof.native import SUFFIX
from harness.rules import DRAW, Line, Side, Value
from harness.store.journal import read_journal
from harness.store.schema import conform, loosened

OUTCOMES_FILE = "outcomes.jsonl"
CERTIFICATES = "certificates"


class SearchResult(StrEnum):
    PROVEN = "proven"
    REFUTED = "refuted"
    UNKNOWN = "unknown"


PROVEN, REFUTED, UNKNOWN = RESULTS = tuple(SearchResult)
#: What a value may rest on, short of games.
BY_PROOF, BY_SOLVER = "proof", "solver's word"


@dataclass(frozen=True)
class Attempt:
    """One search for one side's win. `refuted` has no certificate, and is only the solver's word."""

    attacker: Side
    result: SearchResult
    nodes: int
    why: str = ""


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

    def certificate_path(self, folder: Path) -> Path:
        return folder / CERTIFICATES / f"{self.id}{SUFFIX}"


def _stored_outcome(data: dict[str, Any]) -> ProofOutcome:
    stored = conform(loosened(data, "opening"), ProofOutcome)
    outcome = ProofOutcome.of(stored.id, stored.line, stored.attempts, stored.size)
    shown = [outcome] if outcome.proven else outcome.attempts
    if (stored.attacker, stored.result) not in ((each.attacker, each.result) for each in shown):
        raise InputError("`attacker` and `result` are not those of the attempts")
    return outcome


def solved_values(outcomes: Iterable[ProofOutcome]) -> dict[Line, Value]:
    """The winner of each opening that has a proof, and a draw where both sides are refuted, in any runs.

    A draw has no certificate, and is the solver's word.
    """
    winners: dict[Line, Value] = {}
    refuted: defaultdict[Line, set[Side]] = defaultdict(set)
    for outcome in outcomes:
        refuted[outcome.line].update(each.attacker for each in outcome.attempts if each.result == REFUTED)
        if outcome.proven:
            winners[outcome.line] = outcome.attacker
    draws: dict[Line, Value] = {line: DRAW for line, sides in refuted.items() if sides == set(Side)}
    return draws | winners


def basis_of(value: Value) -> str:
    """What one of `solved_values` rests on."""
    return "" if value is None else BY_SOLVER if value == DRAW else BY_PROOF


def stored_outcomes(folder: Path) -> list[ProofOutcome]:
    path = folder / OUTCOMES_FILE
    outcomes = read_journal(path, _stored_outcome) if path.exists() else []
    for id_, count in Counter(outcome.id for outcome in outcomes).items():
        if count > 1:
            raise InputError(f"{path}: outcome {id_} is there {count} times. Keep one.")
    return sorted(outcomes, key=lambda outcome: outcome.id)
