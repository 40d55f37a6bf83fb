"""A batch of positions, which is what a worker is given."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from harness.diff.boards.protocol import Convention
from harness.diff.descent import descend
from harness.diff.examiner import Examiner, Parties
from harness.diff.fuzz import Fuzzer
from harness.diff.shrink import likeness, shrink
from harness.engine.agreement import Disagreement
from harness.rules.game import Game
from harness.rules.lines import Line

#: Of the fuzzed positions that are neither ended nor nearly drawn, one in so many has its ending compared.
ENDING_SAMPLE = 100


@dataclass(frozen=True)
class Batch:
    """Either given `lines`, or `size` positions from `seed`."""

    parties: Parties
    depth: int
    shrinking: bool
    #: Stop at this many disagreements.
    limit: int
    lines: tuple[Line, ...] = ()
    seed: str = ""
    size: int = 0


@dataclass(frozen=True)
class Finding:
    """A disagreement cut down, the same as it was found, and the words that group it with its like."""

    shrunk: Disagreement
    found: Disagreement
    likeness: str


@dataclass
class Evidence:
    positions: int = 0
    endings: int = 0
    findings: list[Finding] = field(default_factory=list)
    situations: Counter[str] = field(default_factory=Counter)
    sources: Counter[str] = field(default_factory=Counter)
    conventions: Counter[str] = field(default_factory=Counter)
    #: The first position that showed each convention.
    examples: dict[str, Line] = field(default_factory=dict)

    def add(self, later: "Evidence") -> None:
        self.positions += later.positions
        self.endings += later.endings
        self.findings += later.findings
        self.situations += later.situations
        self.sources += later.sources
        self.conventions += later.conventions
        self.examples = later.examples | self.examples


def examine(batch: Batch) -> Evidence:
    examiner, evidence = Examiner(batch.parties), Evidence()
    cases: Iterator[tuple[Game, str]] = ((examiner.game(line), line.name) for line in batch.lines)
    if batch.size:
        fuzzer = Fuzzer(batch.parties.variant, batch.seed)
        evidence.situations, evidence.sources = fuzzer.situations, fuzzer.sources
        cases = ((game, "") for game in islice(fuzzer.positions(), batch.size))
    for game, name in cases:
        evidence.positions += 1
        found = examiner.moves(game)
        if not found and examiner.judges_endings and (batch.lines or _is_due(examiner, game, evidence)):
            found = _compare_ending(examiner, game, evidence)
        if found := found or descend(
            examiner, examiner.game(game.line()) if batch.depth > 1 else game, batch.depth
        ):
            found = found.named(name)
            shrunk = shrink(examiner, found).named(name) if batch.shrinking else found
            evidence.findings.append(Finding(shrunk, found, likeness(examiner, shrunk)))
            if len(evidence.findings) >= batch.limit:
                break
    return evidence


def _is_due(examiner: Examiner, game: Game, evidence: Evidence) -> bool:
    sampled = evidence.positions % ENDING_SAMPLE == 0
    return sampled or game.outcome() is not None or examiner.board.nearly_drawn(game)


def _compare_ending(examiner: Examiner, game: Game, evidence: Evidence) -> Disagreement | None:
    evidence.endings += 1
    found = examiner.ending(game)
    if not isinstance(found, Convention):
        return found
    evidence.conventions[found.name] += 1
    evidence.examples.setdefault(found.name, game.line(examiner.board.history_needed(game.state)))
    return None
