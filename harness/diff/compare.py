"""A whole differential test: given positions, fuzzed ones, and the engine's goal."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from harness import defaults
from harness.arena.engines import engines_kept
from harness.arena.progress import progress
from harness.arena.workers import LocalWorkers, Workers, in_order, is_remote
from harness.diff.batches import Batch, Evidence, Finding, examine
from harness.diff.examiner import Examiner, Parties
from harness.engine.agreement import Disagreement, DisagreementError
from harness.engine.uci import Engine
from harness.engine.vetting import check_goal, identify
from harness.errors import InputError
from harness.rules.lines import Line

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

    @property
    def size(self) -> int:
        return len(self.lines) + self.fuzz


@dataclass(frozen=True)
class Comparison:
    parties: Parties
    scope: Scope
    referee_name: str
    engine_name: str
    #: Who gave the second opinion on game ends, if they were compared.
    judge: str
    evidence: Evidence

    def groups(self) -> dict[str, list[Finding]]:
        """Like with like, the largest group first, and in each group the smallest case first."""
        groups: dict[str, list[Finding]] = {}
        for finding in sorted(self.evidence.findings, key=lambda finding: size(finding.shrunk)):
            groups.setdefault(finding.likeness, []).append(finding)
        return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def size(case: Disagreement) -> tuple[int, int]:
    return sum(map(str.isalpha, case.fen.split()[0])), len(case.line.moves)


def run_diff(parties: Parties, scope: Scope, workers: Workers) -> Comparison:
    """Batches are read in order, so the result does not depend on the workers."""
    examiner, evidence = Examiner(parties), Evidence()
    # Starting workers takes longer than a little work does.
    small = scope.size <= LINES_BATCH and scope.depth == 1
    with engines_kept():
        engine, sent = examiner.engine, parties
        if small:
            workers = LocalWorkers(1)
        elif is_remote(workers):
            if isinstance(engine, Engine) and not examiner.own:
                sent = replace(parties, identity=identify(engine))
            else:
                log.info("Your own code is not sent to the cluster, so this diff runs here.")
                workers = workers.local()
        with (
            progress("diff", "position", scope.size, done=scope.size * small) as advance,
            closing(in_order(workers, examine, _batches(sent, scope))) as results,
        ):
            for result in results:
                evidence.add(result)
                advance(result.positions + result.declined)
                if len(evidence.findings) >= scope.limit:
                    break
        del evidence.findings[scope.limit :]
        judge = (parties.names[1] if examiner.judging_program else "pyffish") * examiner.judges_endings
        if isinstance(engine, Engine) and not examiner.own and not evidence.findings:
            evidence.findings += _goal_findings(engine, parties)
    if evidence.declined and not evidence.positions:
        raise InputError(f"your code declined every position, such as {evidence.first_declined}")
    ours = "the engine inside pyffish" if parties.variant.missing_keys else "the built-in referee"
    referee_name = examiner.own.name if examiner.own else ours
    return Comparison(parties, scope, referee_name, engine.name, judge, evidence)


def _batches(parties: Parties, scope: Scope) -> Iterator[Batch]:
    empty = Batch(parties, scope.depth, scope.shrinking, scope.limit, reachable=scope.reachable)
    step = LINES_BATCH if scope.depth == 1 else DEEP_BATCH
    for start in range(0, len(scope.lines), step):
        yield replace(empty, lines=tuple(scope.lines[start : start + step]))
    step = FUZZ_BATCH if scope.depth == 1 else FUZZ_BATCH // 10
    for start in range(0, scope.fuzz, step):
        yield replace(empty, seed=f"{scope.seed} {start}", size=min(step, scope.fuzz - start))


def _goal_findings(engine: Engine, parties: Parties) -> list[Finding]:
    """pyffish has judged the endings, but only a search shows what this very engine plays for."""
    try:
        check_goal(engine, parties.variant)
    except DisagreementError as error:
        return [Finding(error.disagreement, error.disagreement, "The engine plays for another goal.")]
    return []
