"""The value of a position and of its moves, and finding it by proof search."""

from dataclasses import dataclass, field, replace
from typing import Self

from harness.experiments.proof_search import Problem, SearchLimits, Solved, solve
from harness.game import Game
from harness.proof import native
from harness.proof.certificate import Certificate
from harness.proof.outcomes import (
    BY_PROOF,
    BY_SOLVER,
    PROVEN,
    REFUTED,
    UNSOLVED,
    Attempt,
    ProofOutcome,
    solutions,
)
from harness.rules import DRAW, Line, Side, Value
from harness.search.exact.history import ExactValue
from harness.search.exact.methods import Method
from harness.search.solver.prover import QUICK_PLIES, prove, quickest_proof

BY_THE_RULES = "the rules"


@dataclass(frozen=True)
class Solution:
    method: Method
    own: ExactValue
    basis: str
    #: By move, best first. The plies of a win count the move itself.
    moves: dict[str, ExactValue]
    line: list[str] = field(default_factory=list)
    #: The size of its graph.
    positions: int | None = None

    @classmethod
    def of(
        cls, game: Game, method: Method, basis: str, own: ExactValue, after: dict[str, ExactValue]
    ) -> Self:
        """`after` is the value after each move. Those may tell what `own` does not."""
        mover = Side(game.turn)

        def merit(move: str) -> tuple[int, float]:
            value, plies = moves[move].value, moves[move].plies or float("inf")
            return {mover: (0, plies), DRAW: (1, 0), None: (2, 0)}.get(value, (3, -plies))

        moves = {move: each.one_ply_earlier() for move, each in after.items()}
        moves = {move: moves[move] for move in sorted(moves, key=merit)}
        if own.value is None and moves:
            best, are_known = next(iter(moves.values())), all(each.value for each in moves.values())
            are_timed = all(each.plies for each in moves.values() if each.value == best.value)
            if are_known or best.value is mover:
                plies = best.plies if are_known and are_timed else None
                own = replace(own, value=DRAW) if best.value == DRAW else ExactValue(best.value, plies)
        return cls(method, own, basis if own.value else "", moves)


def solve_by_search(problem: Problem) -> tuple[Solution, Solved]:
    """The game must be going on. The position has the whole budget, and its moves share as much again."""
    game, limits = Game.from_line(problem.variant, problem.line), problem.limits
    outcome, files = solved = solve(problem)
    known = solutions([outcome]).get(problem.line, UNSOLVED)
    own, proof = _with_plies(
        game, known.value, native.from_bytes(files[None]) if None in files else None, limits
    )
    if proof and not outcome.proven:
        attempts = [Attempt(proof.attacker, PROVEN, outcome.nodes)]
        solved = (
            ProofOutcome.of(problem.id, problem.line, attempts, proof.size),
            {None: native.to_bytes(proof)},
        )
    moves, line = game.legal_moves(), proof.main_line() if proof else []
    share = replace(limits, budget=max(limits.budget // max(len(moves), 1), 1))
    after = {move: _searched(game, move, share) for move in moves}
    # What the position's proof says of its moves holds too, even where their own searches came to nothing.
    for move in moves if own.value == Side(game.turn).other else line[:1]:
        after[move] = after[move] if after[move].value else ExactValue(own.value)
    if own.plies and own.value == game.turn:
        after[line[0]] = ExactValue(own.value, own.plies - 1)
    solution = Solution.of(game, Method.PROVER, BY_PROOF if proof else known.basis or BY_SOLVER, own, after)
    return replace(solution, line=line), solved


def _with_plies(
    game: Game, value: Value, proof: Certificate | None, limits: SearchLimits
) -> tuple[ExactValue, Certificate | None]:
    """A search by plies gives the length of a win, and finds short ones that the prover has passed by."""
    if outcome := game.outcome():
        return ExactValue(outcome.value, 0 if outcome.winner else None), proof
    most = proof.heights()[0] if proof else QUICK_PLIES
    for side in [proof.attacker] if proof else [] if value else Side:
        if quickest := quickest_proof(game, side, limits.budget, limits.memory, most):
            return ExactValue(side, quickest.heights()[0]), quickest
    return ExactValue(value), proof


def _searched(start: Game, move: str, limits: SearchLimits) -> ExactValue:
    game = Game.from_line(start.variant, Line(start.start_fen, (*start.moves, move)))
    refuted = []
    for attacker in () if game.outcome() else Side:
        attempt, proof = prove(game, attacker, limits.budget, limits.memory)
        if proof:
            return _with_plies(game, attacker, proof, limits)[0]
        refuted.append(attempt.result == REFUTED)
    return _with_plies(game, DRAW if all(refuted) else None, None, limits)[0]
