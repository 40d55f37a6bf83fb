"""A proof search as a task for a worker."""

from dataclasses import dataclass

from harness import defaults
from harness.errors import InputError
from harness.game import Game
from harness.proof import native
from harness.proof.outcomes import ProofOutcome
from harness.rules import Line, Side, Variant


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
            outcome = ProofOutcome.of(problem.id, problem.line, attempts, certificate.size)
            return outcome, native.to_bytes(certificate)
    return ProofOutcome.of(problem.id, problem.line, tuple(attempts)), b""
