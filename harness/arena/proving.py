"""A proof search as a task for a worker."""

import logging
from dataclasses import dataclass

from harness import defaults
from harness.arena.workers import LocalWorkers
from harness.errors import InputError
from harness.proof import native
from harness.proof.outcomes import ProofOutcome
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.rules.variant import Variant
from harness.search.cache import cache_folder, is_compiled

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SearchLimits:
    """What each search may spend, and for whom. With no `attacker`, the side to move goes first."""

    budget: int = defaults.PROOF_BUDGET
    memory: int = defaults.PROOF_MEMORY
    attacker: Side | None = None


@dataclass(frozen=True)
class Problem:
    id: int
    variant: Variant
    line: Line
    limits: SearchLimits


def solve(problem: Problem) -> tuple[ProofOutcome, bytes]:
    """The outcome, and its certificate's file, which is empty unless a proof has passed the checker."""
    from harness.search.solver.prover import prove  # Only workers need Numba.

    game, limits = Game.from_line(problem.variant, problem.line), problem.limits
    mover, attempts = Side(game.turn), []
    for attacker in [limits.attacker] if limits.attacker else [mover, mover.other]:
        try:
            attempt, certificate = prove(game, attacker, limits.budget, limits.memory)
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
    from harness.search.core.perft import Counter

    game = Game("antixiangqi", "3k5/9/9/9/9/r8/9/9/8R/9 w")
    Counter(game)
    solve(Problem(0, game.variant, game.line(), SearchLimits(budget=1000)))
