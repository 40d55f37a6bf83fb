"""A proof search from each opening, into a run folder."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import defaults
from harness.analysis.run import Run
from harness.errors import InputError
from harness.experiments.guided_proof import solve_guided
from harness.experiments.partial_proofs import PartialFiles
from harness.experiments.proof_search import Problem, SearchLimits, Solved, has_its_files, solve, store
from harness.experiments.setup import Setup
from harness.players.learned import LearnedPlayer
from harness.proof.outcomes import OUTCOMES_FILE, UNKNOWN, ProofOutcome, stored_outcomes
from harness.proof.support import require_provable
from harness.rules import Line
from harness.search.core.support import core_referee
from harness.store.folders import claimed
from harness.store.specs import ProveSpec
from harness.workers.compiling import compile_solver, compile_tables
from harness.workers.local import LocalWorkers, is_remote
from harness.workers.resume import complete_journal


@dataclass(frozen=True)
class Guide:
    """What is proven holds under any of these, so they are no part of the spec."""

    player: LearnedPlayer
    #: For each opening, counting earlier runs.
    seconds: float
    memory: int


def prove(
    spec: ProveSpec,
    setup: Setup,
    openings: Sequence[Line],
    wanted: Collection[int],
    guide: Guide | None = None,
) -> Run[ProveSpec]:
    """Search from those of the spec's `openings` whose numbers are `wanted`."""
    require_provable(spec.variant)
    core_referee(spec.variant)
    memory = guide.memory if guide else spec.memory or defaults.PROOF_MEMORY
    tables = setup.tables(spec.variant)
    limits, folder = SearchLimits(spec.budget, memory, spec.attacker, tables), setup.destination.folder(spec)
    problems = [Problem(number, spec.variant, openings[number], limits) for number in sorted(wanted)]

    keep = partial(store, folder)
    work: Callable[[Problem], Solved] = solve
    workers = setup.workers
    with claimed(folder, spec):
        stored = [each for each in stored_outcomes(folder) if _still_stands(each, folder, openings)]
        stored = [
            each for each in stored if each.id not in wanted or not _deserves_another_try(each, limits, guide)
        ]
        if guide:
            work = partial(solve_guided, guide.player, folder, guide.seconds, workers, workers.local().jobs)
            workers = LocalWorkers(1)
        if set(wanted) - {outcome.id for outcome in stored} and not is_remote(setup.workers):
            compile_solver()
            if guide:
                compile_tables()
        outcomes = complete_journal(folder / OUTCOMES_FILE, stored, problems, work, keep, workers, "opening")
        # Only now are both the certificate and the outcome that names it on the disk.
        for outcome in outcomes:
            if outcome.proven:
                PartialFiles(folder, outcome.id).delete()
    return Run(folder, spec, [])


def _deserves_another_try(outcome: ProofOutcome, limits: SearchLimits, guide: Guide | None) -> bool:
    has_new_tables = limits.tables and outcome.attempts[0].tables != limits.tables.digest
    return outcome.result == UNKNOWN and bool(guide or has_new_tables)


def _still_stands(outcome: ProofOutcome, folder: Path, lines: Sequence[Line]) -> bool:
    """A proof whose certificate has been deleted is searched for again."""
    if not 0 <= outcome.id < len(lines) or lines[outcome.id] != outcome.line:
        raise InputError(
            f"{folder / OUTCOMES_FILE}: outcome {outcome.id} is not for this run's opening {outcome.id}"
        )
    return has_its_files(folder, outcome)
