"""The value of a position and of its moves, and finding it by proof search."""

from dataclasses import dataclass, field, replace
from typing import Self

from harness.experiments.proof_search import Problem, Solved, solve
from harness.game import Game
from harness.proof import native
from harness.proof.certificate import Certificate
from harness.proof.outcomes import BY_PROOF, BY_SOLVER, REFUTED, UNSOLVED, ProofOutcome, solutions
from harness.rules import DRAW, Line, Side
from harness.search.exact.history import ExactValue
from harness.search.exact.methods import Method
from harness.search.solver.prover import prove, shortest_win

COMPUTED, BY_THE_RULES = "computed", "the rules"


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

        moves = {move: _one_ply_earlier(each) for move, each in after.items()}
        moves = {move: moves[move] for move in sorted(moves, key=merit)}
        if own.value is None and moves:
            best, are_known = next(iter(moves.values())), all(each.value for each in moves.values())
            are_timed = all(each.plies for each in moves.values() if each.value == best.value)
            if are_known or best.value is mover:
                plies = best.plies if are_known and are_timed else None
                own = replace(own, value=DRAW) if best.value == DRAW else ExactValue(best.value, plies)
        return cls(method, own, BY_THE_RULES if game.outcome() else basis if own.value else "", moves)

    @classmethod
    def computed(cls, game: Game, method: Method, values: dict[str, ExactValue]) -> Self:
        """Of `values`, the position's own is under the empty move."""
        return cls.of(
            game, method, COMPUTED, values[""], {move: each for move, each in values.items() if move}
        )

    def proven_by(self, outcome: ProofOutcome) -> Self:
        is_proven = solutions([outcome]).get(outcome.line, UNSOLVED).is_proven
        return replace(self, basis=BY_PROOF) if is_proven and self.basis != BY_THE_RULES else self


def _one_ply_earlier(exact: ExactValue) -> ExactValue:
    otherwise = exact.otherwise and (exact.otherwise[0], exact.otherwise[1] + 1)
    return replace(exact, plies=None if exact.plies is None else exact.plies + 1, otherwise=otherwise)


def solve_by_search(problem: Problem) -> tuple[Solution, Solved]:
    """The position has the whole budget, and its moves share as much again."""
    game, limits = Game.from_line(problem.variant, problem.line), problem.limits
    solved, moves = solve(problem), [] if game.outcome() else game.legal_moves()
    known, line = solutions([solved[0]]).get(problem.line, UNSOLVED), []
    own = (
        ExactValue(outcome.value, 0 if outcome.winner else None)
        if (outcome := game.outcome())
        else ExactValue(known.value)
    )
    if None in solved[1] and not outcome:
        certificate = native.from_bytes(solved[1][None])
        own, line = _timed(game, certificate, limits.budget, limits.memory), certificate.main_line()
    share = max(limits.budget // max(len(moves), 1), 1)
    after = {move: _searched(problem, move, share) for move in moves}
    # What the position's proof says of its moves holds too, even where their own searches came to nothing.
    for move in moves if own.value == Side(game.turn).other else line[:1]:
        after[move] = after[move] if after[move].value else ExactValue(own.value)
    solution = Solution.of(game, Method.PROVER, known.basis or BY_SOLVER, own, after)
    return replace(solution, line=line if len(line) == own.plies or not own.plies else []), solved


def _timed(game: Game, certificate: Certificate, budget: int, memory: int) -> ExactValue:
    most = certificate.heights()[0]
    return ExactValue(certificate.attacker, shortest_win(game, certificate.attacker, most, budget, memory))


def _searched(problem: Problem, move: str, budget: int) -> ExactValue:
    game = Game.from_line(problem.variant, Line(problem.line.fen, (*problem.line.moves, move)))
    if outcome := game.outcome():
        return ExactValue(outcome.value, 0 if outcome.winner else None)
    results = []
    for attacker in Side:
        attempt, certificate = prove(game, attacker, budget, problem.limits.memory)
        if certificate:
            return _timed(game, certificate, budget, problem.limits.memory)
        results.append(attempt.result)
    return ExactValue(DRAW if set(results) == {REFUTED} else None)
