"""What a proof run stores: outcomes.jsonl, and a certificate for each opening that it proved."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from harness.errors import InputError, quoted
from harness.proof.native import SUFFIX
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.store.journal import read_journal
from harness.store.shapes import optional, required, required_side, side, words

OUTCOMES_FILE = "outcomes.jsonl"
CERTIFICATES = "certificates"
PROVEN, REFUTED, UNKNOWN = RESULTS = ("proven", "refuted", "unknown")


@dataclass(frozen=True)
class Attempt:
    """One search for one side's win. `refuted` has no certificate, and is only the solver's word."""

    attacker: Side
    result: str
    nodes: int
    why: str = ""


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
        attempts = tuple(
            Attempt(
                required_side(row, "attacker"),
                result_of(row),
                required(row, "nodes", int),
                optional(row, "why", str) or "",
            )
            for row in required(data, "attempts", list)
        )
        if not attempts:
            raise InputError("`attempts` is empty")
        line = Line(required(data, "start", str), words(data, "opening"), optional(data, "name", str) or "")
        outcome = cls(required(data, "id", int), line, attempts, optional(data, "size", int))
        if (side(data, "attacker"), result_of(data)) != (outcome.headline.attacker, outcome.headline.result):
            raise InputError("`attacker` and `result` are not those of the attempts")
        return outcome


def result_of(data: Any) -> str:
    result = required(data, "result", str)
    if result not in RESULTS:
        raise InputError(f"`result` is {quoted(result)}, but must be one of {', '.join(RESULTS)}")
    return result


def stored_outcomes(folder: Path) -> list[ProofOutcome]:
    path = folder / OUTCOMES_FILE
    outcomes = read_journal(path, ProofOutcome.from_json) if path.exists() else []
    for id_, count in Counter(outcome.id for outcome in outcomes).items():
        if count > 1:
            raise InputError(f"{path}: outcome {id_} is there {count} times. Keep one.")
    return sorted(outcomes, key=lambda outcome: outcome.id)
