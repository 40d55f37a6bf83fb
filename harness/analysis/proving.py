"""A proof run: a search from each endpoint, or from each of a user's openings."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import defaults
from harness.analysis.openings import Openings
from harness.arena.resume import complete_journal
from harness.arena.setup import Setup
from harness.arena.workers import LocalWorkers, is_remote
from harness.counts import format_count
from harness.errors import InputError
from harness.proof import native
from harness.proof.certificate import require_short_opening
from harness.proof.outcomes import OUTCOMES_FILE, ProofOutcome, stored_outcomes
from harness.proof.support import require_provable
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.rules.variant import Variant
from harness.search.cache import cache_folder, is_compiled
from harness.search.solver.support import solver_referee
from harness.store.disk import write_whole
from harness.store.folders import claimed
from harness.store.header import RunHeader

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Effort:
    """What each search may spend, and for whom. With no `attacker`, the side to move goes first."""

    budget: int = defaults.PROOF_BUDGET
    memory: int = defaults.PROOF_MEMORY
    attacker: Side | None = None


@dataclass(frozen=True)
class Problem:
    id: int
    variant: Variant
    line: Line
    effort: Effort


@dataclass(frozen=True)
class ProofRun:
    folder: Path
    header: RunHeader
    outcomes: list[ProofOutcome]


def require_solvable(variant: Variant) -> None:
    require_provable(variant)
    solver_referee(variant)


def solve(problem: Problem) -> tuple[ProofOutcome, bytes]:
    """The outcome, and its certificate's file, which is empty unless a proof has passed the checker."""
    from harness.search.solver.prover import prove  # Only workers need Numba.

    game, effort = Game.from_line(problem.variant, problem.line), problem.effort
    mover, attempts = Side(game.turn), []
    for attacker in [effort.attacker] if effort.attacker else [mover, mover.other]:
        try:
            attempt, certificate = prove(game, attacker, effort.budget, effort.memory)
        except MemoryError:
            raise InputError("this machine cannot give a search so much memory. Lower --memory.") from None
        attempts.append(attempt)
        if certificate:
            return ProofOutcome(problem.id, problem.line, tuple(attempts), certificate.size), native.to_bytes(
                certificate
            )
    return ProofOutcome(problem.id, problem.line, tuple(attempts)), b""


def compile_solver() -> None:
    """Compile once, in a process of its own: workers then find the code on disk, and Ctrl-C stays prompt."""
    if cache_folder() is None:
        log.info(
            "No folder can keep the compiled solver, so each run compiles it. NUMBA_CACHE_DIR names one."
        )
    elif not is_compiled("dfpn.advance"):
        log.info("Compiling the solver. This takes under a minute, and happens once.")
        list(LocalWorkers(2).run(_warm_up, [None]))


def _warm_up(_: None) -> None:
    from harness.search.solver.perft import Counter

    game = Game("antixiangqi", "3k5/9/9/9/9/r8/9/9/8R/9 w")
    Counter(game)
    solve(Problem(0, game.variant, game.line(), Effort(budget=1000)))


def run_proofs(
    setup: Setup, openings: Openings, effort: Effort, only: Collection[int] | None = None
) -> ProofRun:
    require_solvable(setup.variant)
    problems = [
        Problem(number, setup.variant, line, effort) for number, line in openings.selected(only).items()
    ]
    for problem in problems:
        require_short_opening(problem.line)
    settings = {
        "budget": effort.budget,
        "memory": effort.memory,
        "attacker": effort.attacker,
        "openings": openings.setting,
    }
    header = RunHeader("prove", setup.variant, settings)
    folder = setup.destination.folder(header, format_count(effort.budget) + openings.folder_suffix)

    def keep(result: tuple[ProofOutcome, bytes]) -> ProofOutcome:
        outcome, content = result
        if content:
            write_whole(outcome.certificate_path(folder), content)
        return outcome

    with claimed(folder, header):
        stored = [each for each in stored_outcomes(folder) if _still_stands(each, folder, openings.lines)]
        unsolved = {problem.id for problem in problems} - {outcome.id for outcome in stored}
        if unsolved and not is_remote(setup.workers):
            compile_solver()
        outcomes = complete_journal(
            folder / OUTCOMES_FILE, stored, problems, solve, keep, setup.workers, "opening"
        )
    return ProofRun(folder, header, outcomes)


def _still_stands(outcome: ProofOutcome, folder: Path, lines: Sequence[Line]) -> bool:
    """A proof whose certificate has been deleted is searched for again."""
    if not 0 <= outcome.id < len(lines) or lines[outcome.id] != outcome.line:
        raise InputError(
            f"{folder / OUTCOMES_FILE}: outcome {outcome.id} is not for this run's opening {outcome.id}"
        )
    return not outcome.proven or outcome.certificate_path(folder).exists()
