"""A whole differential test of one variant: its listed positions, and fuzzed ones."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from harness import defaults
from harness.diff.baseline import SPEED_POSITIONS, Speed, speed_of, timed_ratios
from harness.diff.batches import Batch, Evidence, Finding, examine
from harness.diff.build import Build
from harness.diff.building import from_games
from harness.diff.checks.moves import Moves
from harness.diff.checks.search import Search
from harness.diff.examiner import Examiner
from harness.diff.parties import Parties
from harness.diff.probe import Probe
from harness.engine.agreement import Disagreement, DisagreementError
from harness.engine.uci import Engine
from harness.engine.vetting import check_goal, identify
from harness.errors import EngineError, InputError
from harness.players.processes import engines_kept
from harness.rules.lines import Line
from harness.workers.local import LocalWorkers, Workers, in_order, is_remote
from harness.workers.progress import progress

log = logging.getLogger(__name__)

#: Each batch has a seed of its own, so its size is part of what a seed means.
FUZZ_BATCH = 1000
LINES_BATCH = 500
DEEP_BATCH = 10


@dataclass(frozen=True)
class Scope:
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


@dataclass(frozen=True)
class Comparison:
    parties: Parties
    scope: Scope
    referee_name: str
    engine_name: str
    #: For each check, why it was not made, or nothing.
    obstacles: dict[str, str]
    evidence: Evidence
    #: Whether the results that were compared took earlier positions into account.
    with_history: bool
    baseline_name: str = ""
    #: Why the baseline could not be compared, if it could not.
    baseline_obstacle: str = ""
    speed: Speed | None = None


def grouped(findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    """Like with like, the largest group first, and in each group the smallest case first."""
    groups: dict[str, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: size(finding.shrunk)):
        groups.setdefault(finding.likeness, []).append(finding)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def size(case: Disagreement) -> tuple[int, int]:
    return sum(map(str.isalpha, case.fen.split()[0])), len(case.line.moves)


def run_diff(parties: Parties, scope: Scope, workers: Workers) -> Comparison:
    """Batches are read in order, so the result does not depend on the workers."""
    with engines_kept():
        examiner = Examiner(parties)
        baseline, obstacle = _baseline(parties)
        parties = parties if baseline else replace(parties, baseline=None)
        evidence = _evidence(parties, scope, workers)
        if evidence.declined >= max(evidence.positions, 1) and not evidence.findings:
            share = (
                "every position"
                if not evidence.positions
                else f"{evidence.declined:,} of {scope.size:,} positions"
            )
            raise InputError(
                f"your code declined {share}, such as {evidence.first_declined}. A pass needs most of them."
            )
        build, speed = examiner.second, None
        if isinstance(build, Build) and not parties.has_own and not evidence.findings:
            if examiner.obstacles["ending"] or scope.named:
                evidence.findings += _goal_findings(build, parties)
            if baseline:
                probes = [Probe.at(parties.variant, line) for line in _full_boards(parties, scope)]
                speed = speed_of(list(timed_ratios(probes, build, baseline)))
        ours = "the engine itself" if parties.variant.missing_keys else examiner.first.title
        referee_name = ours if parties.rules is None else examiner.first.title
        names = referee_name, build.title
        return Comparison(
            parties,
            scope,
            *names,
            examiner.obstacles,
            evidence,
            examiner.first.knows_history and build.knows_history,
            baseline.title if baseline else "",
            obstacle,
            speed,
        )


def _baseline(parties: Parties) -> tuple[Build | None, str]:
    """An earlier build need not know a new variant or key. Every disagreement is then new."""
    if not parties.baseline:
        return None, ""
    parties.baseline.command()  # A path that leads nowhere is a slip, and an error.
    try:
        build = Examiner(replace(parties, engine=parties.baseline)).second
    except (InputError, EngineError) as error:
        if "does not know" not in str(error):
            raise
        return None, str(error)
    assert isinstance(build, Build)
    return build, ""


def _evidence(parties: Parties, scope: Scope, workers: Workers) -> Evidence:
    evidence = Evidence()
    # Starting workers takes longer than a little work does.
    is_small = scope.size <= LINES_BATCH and scope.depth == 1
    if is_small:
        workers = LocalWorkers(1)
    elif is_remote(workers) and (parties.has_own or parties.baseline):
        log.info("Your own code, or a baseline, is not sent to the cluster, so this diff runs here.")
        workers = workers.local()
    elif is_remote(workers):
        with Engine(parties.engine, parties.engine_variant) as engine:
            parties = replace(parties, identity=identify(engine))
    with (
        progress("diff", "position", scope.size, done=scope.size if is_small else 0) as advance,
        closing(in_order(workers, examine, _batches(parties, scope))) as results,
    ):
        for result in results:
            evidence.add(result)
            advance(result.positions + result.declined)
            if len(evidence.findings) >= scope.limit or evidence.has_crashed:
                break
    del evidence.findings[scope.limit :]
    return evidence


def _batches(parties: Parties, scope: Scope) -> Iterator[Batch]:
    empty = Batch(parties, scope.depth, scope.shrinking, scope.limit, reachable=scope.reachable)
    step = LINES_BATCH if scope.depth == 1 else DEEP_BATCH
    for start in range(0, len(scope.lines), step):
        yield replace(empty, lines=tuple(scope.lines[start : start + step]), named=scope.named)
    if scope.added:
        yield replace(empty, lines=tuple(scope.added), added=True, depth=1)
    if scope.further:
        yield replace(empty, lines=tuple(scope.further), added=True, depth=1, checks=(Moves.name,))
    step = FUZZ_BATCH if scope.depth == 1 else FUZZ_BATCH // 10
    for start in range(0, scope.fuzz, step):
        yield replace(empty, seed=f"{scope.seed} {start}", size=min(step, scope.fuzz - start))


def _full_boards(parties: Parties, scope: Scope) -> list[Line]:
    """Positions from games, which take a search long enough to time."""
    return list(islice(from_games(parties.variant, Random(scope.seed)), 2 * SPEED_POSITIONS))


def _goal_findings(build: Build, parties: Parties) -> list[Finding]:
    """Where no ending can be asked for, or none may be listed, a search still shows what it plays for."""
    try:
        check_goal(build.engine, parties.variant)
    except DisagreementError as error:
        found = replace(error.disagreement, rule="The engine plays for another goal.")
        return [Finding(Search.name, found, found, found.rule)]
    return []
