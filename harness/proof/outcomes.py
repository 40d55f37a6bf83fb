"""What a proof run stores: outcomes.jsonl, and a certificate for each opening that it proved."""

from collections import Counter
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from harness.errors import InputError
from harness.proof.native import SUFFIX
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.store.journal import read_journal
from harness.store.schema import Words, conform, words

OUTCOMES_FILE = "outcomes.jsonl"
CERTIFICATES = "certificates"


class SearchResult(StrEnum):
    PROVEN = "proven"
    REFUTED = "refuted"
    UNKNOWN = "unknown"


PROVEN, REFUTED, UNKNOWN = RESULTS = tuple(SearchResult)


@dataclass(frozen=True)
class Attempt:
    """One search for one side's win. `refuted` has no certificate, and is only the solver's word."""

    attacker: Side
    result: SearchResult
    nodes: int
    why: str = ""


class _StoredOutcome(Struct):
    id: int
    start: str
    opening: Words
    attacker: Side
    result: SearchResult
    attempts: Annotated[tuple[Attempt, ...], Meta(min_length=1)]
    name: str | None = None
    size: int | None = None


@dataclass(frozen=True)
class ProofOutcome:
    id: int
    line: Line
    attempts: tuple[Attempt, ...]
    #: The moves in the certificate.
    size: int | None = None

    @property
    def headline(self) -> Attempt:
        """The attempt that gave a proof, or else the first."""
        return next((attempt for attempt in self.attempts if attempt.result == PROVEN), self.attempts[0])

    @property
    def proven(self) -> bool:
        return self.headline.result == PROVEN

    @property
    def nodes(self) -> int:
        return sum(attempt.nodes for attempt in self.attempts)

    def certificate_path(self, folder: Path) -> Path:
        return folder / CERTIFICATES / f"{self.id}{SUFFIX}"

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.line.name,
            "start": self.line.fen,
            "opening": self.line.moves,
            "attacker": self.headline.attacker,
            "result": self.headline.result,
            "nodes": self.nodes,
            "size": self.size,
            "attempts": [asdict(attempt) for attempt in self.attempts],
        }

    @classmethod
    def from_json(cls, data: Any) -> "ProofOutcome":
        stored = conform(data, _StoredOutcome)
        line = Line(stored.start, words(stored.opening), stored.name or "")
        outcome = cls(stored.id, line, stored.attempts, stored.size)
        if (stored.attacker, stored.result) != (outcome.headline.attacker, outcome.headline.result):
            raise InputError("`attacker` and `result` are not those of the attempts")
        return outcome


def stored_outcomes(folder: Path) -> list[ProofOutcome]:
    path = folder / OUTCOMES_FILE
    outcomes = read_journal(path, ProofOutcome.from_json) if path.exists() else []
    for id_, count in Counter(outcome.id for outcome in outcomes).items():
        if count > 1:
            raise InputError(f"{path}: outcome {id_} is there {count} times. Keep one.")
    return sorted(outcomes, key=lambda outcome: outcome.id)
