"""A batch of positions, which is what a worker is given."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from heapq import nlargest
from itertools import islice
from typing import NamedTuple, cast

from harness import defaults
from harness.diff.baseline import Rivalry, perft_depth, where_they_part
from harness.diff.build import Build
from harness.diff.checks.check import Check, Coverage, Tally
from harness.diff.examiner import Examiner
from harness.diff.fuzz import Fuzzer
from harness.diff.known_faults import HARMLESS
from harness.diff.parties import Parties
from harness.diff.probe import Case, Probe
from harness.diff.shrink import likeness, shrink
from harness.diff.situations import situations_for
from harness.engine.agreement import Disagreement
from harness.engine.binary_judge import appoint
from harness.engine.process import EngineFailure
from harness.errors import Declined
from harness.game import Game
from harness.rules import Line

#: Of the fuzzed positions, one in so many gets every check, as a listed one does. So does the last.
FULL_SAMPLE = 100
#: One listed position in so many gets a longer search, and so does such a share with the most moves.
DEEP_SAMPLE, RICH_SAMPLE = 32, 20
#: Positions sent to the engine at once.
CHUNK = 100
#: A slow check is not made again in a batch once it has found this many new disagreements.
SLOW_FINDINGS = 5

Found = tuple[Check, Disagreement]
Test = Callable[[Disagreement], bool]


@dataclass(frozen=True)
class DiffScope:
    lines: Sequence[Line] = ()
    fuzz: int = 0
    seed: int = 0
    depth: int = 1
    shrinking: bool = True
    #: Stop at this many disagreements.
    limit: int = defaults.DIFF_LIMIT
    #: Fuzz only positions that games reach.
    reachable: bool = False
    #: Built for the situations that a shipped file may lack, and checked after it.
    added: Sequence[Line] = ()
    #: More built positions, in which only the moves are compared.
    further: Sequence[Line] = ()
    #: Whether a user has named the lines, and so wants to hear of a known engine fault in them.
    named: bool = False

    @property
    def size(self) -> int:
        return len(self.lines) + self.fuzz


class Batch(NamedTuple):
    parties: Parties
    #: It has positions of one sort: lines, added ones, further ones or fuzzed ones.
    scope: DiffScope
    #: Those that it fuzzes are a stream of their own, named by this number.
    start: int = 0


@dataclass(frozen=True)
class Finding:
    """A disagreement cut down, the same as it was found, and the words that group it with its like."""

    check: str
    shrunk: Disagreement
    found: Disagreement
    likeness: str


@dataclass
class Evidence(Tally):
    positions: int = 0
    added: int = 0
    #: Positions that a user's code would not answer for, and the first of them.
    declined: int = 0
    first_declined: str = ""
    findings: list[Finding] = field(default_factory=list)
    #: The engine's documented faults, or the disagreements that a baseline has too.
    known: list[Finding] = field(default_factory=list)
    #: Those that only the baseline has.
    mended: list[Finding] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    rivalry: Rivalry = field(default_factory=Rivalry)
    situations: Counter[str] = field(default_factory=Counter)
    sources: Counter[str] = field(default_factory=Counter)

    @property
    def has_crashed(self) -> bool:
        return any(finding.found.kind == "crash" for finding in self.findings)


def appoint_referee(parties: Parties) -> None:
    """Only the build under test may know a stanza's new keys."""
    if parties.variant.foreign_keys and parties.engine.path:
        appoint(parties.variant, parties.engine)


def examine(batch: Batch) -> Evidence:
    appoint_referee(batch.parties)
    return _Examination(batch).run()


class _Examination:
    def __init__(self, batch: Batch) -> None:
        parties, self._scope, self._start = batch
        self._variant, self._evidence = parties.variant, Evidence()
        earlier, depth = parties.baseline, batch.scope.depth
        self._examiner = Examiner(parties, depth)
        self._baseline = Examiner(replace(parties, engine=earlier), depth) if earlier else None

    def run(self) -> Evidence:
        scope, evidence = self._scope, self._evidence
        for case in self._fuzzed() if scope.fuzz else self._listed():
            try:
                self._examine(case)
            except Declined:
                self._decline(case.probe)
                continue
            evidence.added += not scope.size
            evidence.positions += bool(scope.size)
            if len(evidence.findings) >= scope.limit or evidence.has_crashed:
                break
        return evidence

    def _decline(self, probe: Probe) -> None:
        self._evidence.add(Evidence(declined=1, first_declined=probe.fen))

    def _listed(self) -> Iterator[Case]:
        scope, variant = self._scope, self._variant
        lines, checks = scope.lines or scope.added or scope.further, ("moves",) if scope.further else None
        games = [Game.from_line(variant, line, play_on=True) for line in lines]
        richest = nlargest(len(games) // RICH_SAMPLE, games, key=lambda game: len(game.legal_moves()))
        deep = [*games[::DEEP_SAMPLE], *richest] if scope.lines else []
        for line, game in zip(lines, games, strict=True):
            if not variant.missing_keys:
                self._evidence.situations.update(situations_for(variant).shown(game))
            yield Case(replace(Probe.of(game), line=line), wide=True, deep=game in deep, checks=checks)

    def _fuzzed(self) -> Iterator[Case]:
        """Most positions only have their moves compared, many at a time."""
        scope, evidence = self._scope, self._evidence
        fuzzer = Fuzzer(self._variant, f"{scope.seed} {self._start}", reachable=scope.reachable)
        evidence.situations, evidence.sources = fuzzer.situations, fuzzer.sources
        probes = enumerate(map(Probe.of, islice(fuzzer.positions(), scope.fuzz)), 1)
        examiners = [each for each in (self._examiner, self._baseline) if each]
        while chunk := list(islice(probes, CHUNK)):
            screens = [examiner.screen([probe for _, probe in chunk]) for examiner in examiners]
            for (number, probe), *agreed in zip(chunk, *screens, strict=True):
                is_full = number % FULL_SAMPLE == 0 or number == scope.fuzz
                if agreed[0] is None:
                    self._decline(probe)
                elif is_full or not all(agreed) or scope.depth > 1:
                    checks = None if is_full else ("moves", "state", "ending")
                    yield Case(replace(probe, line=probe.history), wide=is_full, checks=checks)
                else:
                    evidence.coverage.compared["moves"] += not self._examiner.obstacles["moves"]
                    is_due = probe.outcome or probe.referee.nearly_drawn(probe.state)
                    yield Case(probe, checks=("ending",) if is_due else ())

    def _due(self, examiner: Examiner, case: Case) -> list[Check]:
        found = Counter(finding.check for finding in self._evidence.findings)
        due = (check for check in examiner.checks if case.checks is None or check.name in case.checks)
        return [check for check in due if not (check.is_slow and found[check.name] >= SLOW_FINDINGS)]

    def _examine(self, case: Case) -> None:
        """A position gives one finding at most."""
        if case.checks == ():
            return
        examiner, baseline, evidence = self._examiner, self._baseline, self._evidence
        olds = list(baseline.examine(case, self._due(baseline, case), Coverage())) if baseline else []
        news = list(examiner.examine(case, self._due(examiner, case), evidence.coverage))
        if baseline and case.checks is None and all(found.kind != "crash" for _, found in news + olds):
            is_explained = any(found.fault not in HARMLESS for _, found in news + olds)
            with suppress(EngineFailure):  # Where a build fails by itself, its own checks say so.
                deep_news, deep_olds = self._rivalry(case, baseline, is_explained)
                news, olds = news + deep_news, olds + deep_olds
        known = [each for each in news if _is_among(each, olds) or self._is_let_off(*each)]
        self._note(evidence.known, examiner, known, case)
        if new := next((each for each in news if each not in known), None):
            evidence.findings.append(self._finding(examiner, new, case, partial(self._is_new, new[0])))
        elif baseline:
            gone = [old for old in olds if not (_is_among(old, news) or examiner.obstacles[old[0].name])]
            self._note(evidence.mended, baseline, gone, case)

    def _is_let_off(self, check: Check, found: Disagreement) -> bool:
        """A documented fault is no failure, unless it was asked for or a baseline is free of it."""
        if self._baseline and not self._baseline.obstacles[check.name]:
            return False
        return found.fault in HARMLESS or bool(found.fault and not self._scope.named)

    def _rivalry(self, case: Case, baseline: Examiner, is_explained: bool) -> Sequence[list[Found]]:
        """Where the builds count differently, the referee says which is wrong, unless a check has done so."""
        examiners, rivalry, base = (self._examiner, baseline), self._evidence.rivalry, case.base
        builds = [cast(Build, each.second) for each in examiners]
        if not base.outcome:
            rivalry.compare_searches(base, builds)
        parting = where_they_part(base, builds, depth := perft_depth(base))
        rivalry.add(Rivalry(perfts=1, perfts_differing=int(parting is not None)))
        if not parting or is_explained:
            return [], []
        if base.variant.missing_keys:
            return [(self._examiner.moves, parting)], []
        deeper = (Examiner(each.parties, depth) for each in examiners)
        return [list(each.examine(Case(base), [each.moves], Coverage())) for each in deeper]

    def _note(self, like: list[Finding], examiner: Examiner, founds: list[Found], case: Case) -> None:
        """Of those that are no failure, a position gives one of each sort, and only the first is shrunk."""
        for sort, found in {_sort(each[1]): each for each in founds}.items():
            is_first = all(_sort(each.found) != sort for each in like)
            like.append(self._finding(examiner, found, case, bool if is_first else None))

    def _finding(self, examiner: Examiner, pair: Found, case: Case, is_new: Test | None) -> Finding:
        """It is shrunk only to a case that `is_new`, and not at all without that."""
        (check, found), name = pair, case.probe.line.name
        shrunk = found
        if is_new and self._scope.shrinking and not examiner.obstacles[check.name]:
            shrunk = shrink(examiner, check, found, is_new)
        return Finding(check.name, shrunk.named(name), found.named(name), likeness(examiner, check, shrunk))

    def _is_new(self, check: Check, found: Disagreement) -> bool:
        """Shrinking must not slide from a new fault to one that the baseline has too."""
        if not self._baseline:
            return True
        checks = [each for each in self._baseline.checks if each.name == check.name]
        case = Case(Probe.at(found.variant, found.line))
        return not _is_among((check, found), self._baseline.examine(case, checks, Coverage()))


def _sort(found: Disagreement) -> object:
    return found.fault or found.rule


def _is_among(found: Found, others: Iterable[Found]) -> bool:
    """Two builds may have other hash keys, and search differently, and still have the same fault."""
    _, new = found
    if new.kind in ("moves", "board", "result", "perft"):
        return any(new == old for _, old in others)
    return any((new.kind, new.line, new.rule) == (old.kind, old.line, old.rule) for _, old in others)
