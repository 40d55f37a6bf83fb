"""A whole differential test of one variant: its listed positions, and fuzzed ones."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import cast

from harness.diff.baseline import SPEED_POSITIONS, Speed, speed_of, timed_ratios
from harness.diff.batches import Batch, DiffScope, Evidence, Finding, examine
from harness.diff.build import Build
from harness.diff.building import from_games
from harness.diff.checks.search import SearchCheck
from harness.diff.examiner import Examiner
from harness.diff.parties import Parties
from harness.diff.probe import Probe
from harness.engine.agreement import Disagreement, DisagreementError
from harness.engine.uci import Engine
from harness.engine.vetting import check_goal, identify
from harness.errors import EngineError, InputError
from harness.players.processes import engines_kept
from harness.workers.local import LocalWorkers, Workers, in_order, is_remote
from harness.workers.progress import progress

log = logging.getLogger(__name__)

#: Each batch has a seed of its own, so its size is part of what a seed means.
FUZZ_BATCH = 1000
LINES_BATCH = 500
DEEP_BATCH = 10


@dataclass(frozen=True)
class Comparison:
    parties: Parties
    scope: DiffScope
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


def run_diff(parties: Parties, scope: DiffScope, workers: Workers) -> Comparison:
    """Batches are read in order, so the result does not depend on the workers."""
    with engines_kept():
        examiner = Examiner(parties)
        baseline, obstacle = _baseline(parties)
        parties = parties if baseline else replace(parties, baseline=None)
        evidence = _evidence(parties, scope, workers)
        if evidence.declined >= max(evidence.positions, 1) and not evidence.findings:
            share = f"{evidence.declined:,} of {scope.size:,} positions"
            raise InputError(
                f"your code declined {share if evidence.positions else 'every position'}, "
                f"such as {evidence.first_declined}. A pass needs most of them."
            )
        first, second, variant, speed = examiner.first, examiner.second, parties.variant, None
        if isinstance(second, Build) and not parties.has_own and not evidence.findings:
            if examiner.obstacles["ending"] or scope.named:
                evidence.findings += _goal_findings(second, parties)
            if baseline:  # Positions from games take a search long enough to time.
                lines = islice(from_games(variant, Random(scope.seed)), 2 * SPEED_POSITIONS)
                probes = [Probe.at(variant, line) for line in lines]
                speed = speed_of(list(timed_ratios(probes, second, baseline)))
        return Comparison(
            parties,
            scope,
            "the engine itself" if variant.missing_keys and parties.rules is None else first.title,
            second.title,
            examiner.obstacles,
            evidence,
            first.knows_history and second.knows_history,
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
        return cast(Build, Examiner(replace(parties, engine=parties.baseline)).second), ""
    except (InputError, EngineError) as error:
        if "does not know" not in str(error):
            raise
        return None, str(error)


def _evidence(parties: Parties, scope: DiffScope, workers: Workers) -> Evidence:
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


def _batches(parties: Parties, scope: DiffScope) -> Iterator[Batch]:
    empty = replace(scope, lines=(), added=(), further=(), fuzz=0, named=False)
    step = LINES_BATCH if scope.depth == 1 else DEEP_BATCH
    for start in range(0, len(scope.lines), step):
        yield Batch(parties, replace(empty, lines=scope.lines[start : start + step], named=scope.named))
    if scope.added:
        yield Batch(parties, replace(empty, added=scope.added, depth=1))
    if scope.further:
        yield Batch(parties, replace(empty, further=scope.further, depth=1))
    step = FUZZ_BATCH if scope.depth == 1 else FUZZ_BATCH // 10
    for start in range(0, scope.fuzz, step):
        yield Batch(parties, replace(empty, fuzz=min(step, scope.fuzz - start)), start)


def _goal_findings(build: Build, parties: Parties) -> list[Finding]:
    """Where no ending can be asked for, or none may be listed, a search still shows what it plays for."""
    try:
        check_goal(build.engine, parties.variant)
    except DisagreementError as error:
        found = replace(error.disagreement, rule="The engine plays for another goal.")
        return [Finding(SearchCheck.name, found, found, found.rule)]
    return []
