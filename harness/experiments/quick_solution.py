"""A brief attempt to solve a rule set's start."""

from pathlib import Path

from harness import defaults
from harness.analysis.short_wins import short_win
from harness.errors import UnsupportedError
from harness.experiments.proof_search import Problem, SearchLimits, Solved, solve, store
from harness.experiments.setup import Setup
from harness.game import Game
from harness.proof import native
from harness.proof.outcomes import OUTCOMES_FILE, PROVEN, Attempt, ProofOutcome, solutions
from harness.proof.support import require_provable
from harness.rules import Side, Variant
from harness.search.core.support import core_referee
from harness.search.exact.materials import materials_of
from harness.search.exact.methods import Job, Method
from harness.search.exact.packing import arrangements
from harness.store.folders import claimed
from harness.store.journal import rewrite_journal
from harness.store.specs import Book, SolveSpec
from harness.workers.compiling import compile_solver

#: A game whose pieces have no more arrangements than this is solved whole.
SMALL_GAME = 3_000_000
#: The nodes and the bytes of each of the prover's searches.
BUDGET, MEMORY = 50_000, 1 << 24
CERTIFICATE_MOVES = 20_000


def solve_start(variant: Variant, setup: Setup) -> tuple[Path | None, list[str]]:
    """The folder of a run that solves it, if one does, and best play, if that was computed."""
    if (game := Game(variant)).outcome():
        return None, []
    try:
        require_provable(variant)
        core_referee(variant)
    except UnsupportedError:
        won = short_win(variant)
        return None, won[1] if won else []
    spec = SolveSpec(Book.of([game.line()]), variant=variant)
    if arrangements(materials_of(variant), game.state) <= SMALL_GAME:
        from harness.experiments import solve as exact  # It brings Numba with it.

        allowance = exact.Allowance(defaults.PROOF_MEMORY, False, BUDGET, CERTIFICATE_MOVES)
        folder, [solution] = exact.solve(spec, setup, [game.line()], [Job(Method.GRAPH)], allowance)
        return folder if solution.own.value else None, solution.line
    if not solutions([(solved := _searched(game))[0]]):
        return None, []
    with claimed(folder := setup.destination.folder(spec), spec):
        rewrite_journal(folder / OUTCOMES_FILE, [store(folder, solved)])
    return folder, []


def _searched(game: Game) -> Solved:
    """A search by plies comes first, so that a short win gets its shortest line."""
    compile_solver()
    from harness.search.solver.prover import quickest_proof

    for side in Side:
        if proof := quickest_proof(game, side, BUDGET, MEMORY):
            outcome = ProofOutcome.of(0, game.line(), [Attempt(side, PROVEN, 0)], proof.size)
            return outcome, {None: native.to_bytes(proof)}
    return solve(Problem(0, game.variant, game.line(), SearchLimits(BUDGET, MEMORY)))
