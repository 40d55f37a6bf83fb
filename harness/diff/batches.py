"""A batch of positions, which is what a worker is given."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from harness.diff.conventions import Convention
from harness.diff.descent import descend
from harness.diff.examiner import Examiner, Parties, Question
from harness.diff.fuzz import Fuzzer
from harness.diff.shrink import likeness, shrink
from harness.engine.agreement import Disagreement
from harness.errors import Declined
from harness.rules.game import Game
from harness.rules.lines import Line

#: Of the fuzzed positions that are neither ended nor nearly drawn, one in so many has its ending compared.
ENDING_SAMPLE = 100
#: Positions sent to the engine at once.
CHUNK = 100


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
    reachable: bool = False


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
    #: Positions that a user's code would not answer for, and the first of them.
    declined: int = 0
    first_declined: str = ""
    declined_endings: int = 0
    findings: list[Finding] = field(default_factory=list)
    situations: Counter[str] = field(default_factory=Counter)
    sources: Counter[str] = field(default_factory=Counter)
    conventions: Counter[str] = field(default_factory=Counter)
    #: The first position that showed each convention.
    examples: dict[str, Line] = field(default_factory=dict)

    def add(self, later: "Evidence") -> None:
        self.positions += later.positions
        self.endings += later.endings
        self.declined += later.declined
        self.declined_endings += later.declined_endings
        self.first_declined = self.first_declined or later.first_declined
        self.findings += later.findings
        self.situations += later.situations
        self.sources += later.sources
        self.conventions += later.conventions
        self.examples = later.examples | self.examples


class _Case(NamedTuple):
    line: Line
    question: Question
    ending_due: bool


def examine(batch: Batch) -> Evidence:
    examiner, evidence = Examiner(batch.parties), Evidence()
    cases: Iterator[_Case] = (
        _Case(line, examiner.question(examiner.game(line)), True) for line in batch.lines
    )
    if batch.size:
        fuzzer = Fuzzer(batch.parties.variant, batch.seed, reachable=batch.reachable)
        evidence.situations, evidence.sources = fuzzer.situations, fuzzer.sources
        cases = _fuzzed(examiner, islice(fuzzer.positions(), batch.size))
    for case, agreed in _screened(examiner, cases):
        if agreed is None:
            evidence.add(Evidence(declined=1, first_declined=case.question.fen))
            continue
        evidence.positions += 1
        ending_due = case.ending_due and examiner.judges_endings
        if agreed and not ending_due and batch.depth == 1:
            continue
        game = examiner.game(case.line)
        found: Disagreement | None
        if not agreed:
            # A FEN may leave out a right that was lost earlier, and then this is another question.
            same = examiner.question(game) == case.question
            found = examiner.moves(game) or (
                Disagreement.at(game, "perft", "Asked again, they agree.") if same else None
            )
        else:
            found = _compare_ending(examiner, game, evidence) if ending_due else None
        try:
            found = found or descend(examiner, game, batch.depth)
        except Declined:
            evidence.positions -= 1
            evidence.add(Evidence(declined=1, first_declined=case.question.fen))
        if found:
            shrunk = shrink(examiner, found) if batch.shrinking else found
            shrunk, found = (
                replace(each.named(case.line.name), names=batch.parties.names) for each in (shrunk, found)
            )
            evidence.findings.append(Finding(shrunk, found, likeness(examiner, shrunk)))
            if len(evidence.findings) >= batch.limit:
                break
    return evidence


def _fuzzed(examiner: Examiner, games: Iterator[Game]) -> Iterator[_Case]:
    for number, game in enumerate(games, 1):
        due = number % ENDING_SAMPLE == 0 or game.outcome() is not None or examiner.nearly_drawn(game)
        question = examiner.question(game)
        line = game.line(max(examiner.history_needed(game), examiner.short_memory)) if due else question.line
        yield _Case(line, question, due)


def _screened(examiner: Examiner, cases: Iterator[_Case]) -> Iterator[tuple[_Case, bool | None]]:
    while chunk := list(islice(cases, CHUNK)):
        yield from zip(chunk, examiner.screen([case.question for case in chunk]), strict=True)


def _compare_ending(examiner: Examiner, game: Game, evidence: Evidence) -> Disagreement | None:
    try:
        found = examiner.ending(game)
    except Declined:
        evidence.declined_endings += 1
        return None
    evidence.endings += 1
    if not isinstance(found, Convention):
        return found
    evidence.conventions[found.name] += 1
    evidence.examples.setdefault(found.name, game.line(examiner.history_needed(game)))
    return None
