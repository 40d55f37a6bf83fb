"""The exact values of positions and their moves, each by the method that suits it, into a run folder."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness import defaults
from harness.counts import format_size
from harness.errors import InputError
from harness.experiments.proof_search import Problem, SearchLimits, Solved, has_its_files, store, with_holds
from harness.experiments.setup import Setup
from harness.experiments.solution import BY_THE_RULES, Solution, solve_by_search
from harness.experiments.tables import provide_tables
from harness.game import Game
from harness.proof import native
from harness.proof.outcomes import (
    BY_PROOF,
    COMPUTED,
    OUTCOMES_FILE,
    PROVEN,
    REFUTED,
    UNKNOWN,
    UNSOLVED,
    Attempt,
    ProofOutcome,
    solutions,
    stored_outcomes,
)
from harness.rules import DRAW, Line, Side, Variant
from harness.rules.general.geometry import WALL
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Position
from harness.search.exact.certifying import certificate_of
from harness.search.exact.graph import Graph, OutOfRoomError
from harness.search.exact.history import ExactValue, best_line, judge, judge_by_the_clock
from harness.search.exact.methods import Job, Method
from harness.search.exact.probing import Oracle, TableOracle
from harness.search.exact.shelf import Shelf
from harness.store.folders import claimed
from harness.store.journal import rewrite_journal
from harness.store.specs import SolveSpec
from harness.workers.compiling import compile_graph, compile_solver
from harness.workers.local import LocalWorkers
from harness.workers.progress import status_line, tracked

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Allowance:
    memory: int
    #: Whether a graph that outgrows the memory is an error. Otherwise the prover takes over.
    is_strict: bool
    #: The prover's nodes for each search.
    budget: int
    #: The most moves of a certificate that is written from computed values.
    certificate_moves: int


def solve(
    spec: SolveSpec, setup: Setup, lines: Sequence[Line], jobs: Sequence[Job], allowance: Allowance
) -> tuple[Path, list[Solution]]:
    """There is a job for each line."""
    folder = setup.destination.folder(spec)
    with claimed(folder, spec):
        earlier = {each.id: each for each in stored_outcomes(folder) if has_its_files(folder, each)}
        found = _Solver(spec.variant, setup, allowance).solutions(lines, jobs)
        outcomes = []
        for _, (outcome, files) in found:
            # Certificates that an earlier run has made stay in the journal.
            is_kept = len(earlier.get(outcome.id, outcome).certificates()) > len(files)
            outcomes.append(earlier[outcome.id] if is_kept else store(folder, (outcome, files)))
        rewrite_journal(folder / OUTCOMES_FILE, outcomes)
    return folder, [solution for solution, _ in found]


class _Question:
    """A position, with those after its moves."""

    def __init__(self, problem: Problem, job: Job) -> None:
        self.problem, self.job = problem, job
        self.game = game = Game.from_line(problem.variant, problem.line)
        moves = [] if game.outcome() else game.legal_moves()
        self.after: dict[str, Position] = {move: game.referee.play(game.state, move) for move in moves}
        self.states = [game.state, *self.after.values()]
        self.answer: tuple[Solution, Solved] | None = None

    @property
    def method(self) -> Method:
        """No table has rights to castle, so a graph leads from those to the tables."""
        return (
            Method.GRAPH if self.job.method is Method.TABLES and self.game.state.castling else self.job.method
        )


class _Solver:
    def __init__(self, variant: Variant, setup: Setup, allowance: Allowance) -> None:
        self._variant, self._setup, self._allowance = variant, setup, allowance
        self._shelf = Shelf(variant)
        self._encoder = self._shelf.materials.encoder
        self._values: dict[Position, ExactValue] = {}

    def solutions(self, lines: Sequence[Line], jobs: Sequence[Job]) -> list[tuple[Solution, Solved]]:
        memory, workers = min(self._allowance.memory, defaults.PROOF_MEMORY), self._setup.workers
        if needed := list(dict.fromkeys(material for job in jobs for material in job.tables)):
            provide_tables(self._shelf, needed, workers)
        limits = SearchLimits(self._allowance.budget, memory, tables=self._setup.tables(self._variant))
        questions = [
            _Question(Problem(number, self._variant, line, limits), job)
            for number, (line, job) in enumerate(zip(lines, jobs, strict=True))
        ]
        by_method = {method: [each for each in questions if each.method is method] for method in Method}
        for question in by_method[Method.RULES]:
            question.answer = _already_over(question)
        self._answer(by_method[Method.TABLES], TableOracle(self._shelf))
        for alike in _by_graph(by_method[Method.GRAPH]):
            self._answer_by_graph(alike)
        if left := [each for each in questions if not each.answer]:
            compile_solver()
            problems, workers = [each.problem for each in left], workers if left[1:] else LocalWorkers(1)
            answers = tracked("solve", "position", workers, solve_by_search, problems, len(left))
            for question, answer in zip(left, answers, strict=True):
                question.answer = answer
        return [each.answer for each in questions if each.answer]

    @contextmanager
    def _graph(self, questions: list[_Question], *, clocked: bool) -> Iterator[Graph]:
        compile_graph()
        roots = [
            state for each in questions for state in each.states if self._encoder.referee.legal_moves(state)
        ]
        memory = self._allowance.memory - sum(values.nbytes for values in self._shelf.values.values())
        with status_line("graph") as note:
            yield Graph(self._shelf, roots, memory, self._setup.workers.local().jobs, note, clocked=clocked)

    def _answer_by_graph(self, questions: list[_Question]) -> None:
        try:
            with self._graph(questions, clocked=False) as graph:
                graph.solve()
        except OutOfRoomError as error:
            outgrown = f"has outgrown {format_size(self._allowance.memory)} at {error.args[0]:,} positions"
            if self._allowance.is_strict:
                raise InputError(f"the graph {outgrown}. Raise --memory.") from None
            log.info("The graph %s. The prover takes over.", outgrown)
        else:
            self._answer(questions, graph)

    def _answer(self, questions: list[_Question], oracle: Oracle) -> None:
        values = self._values
        values |= {state: judge(self._encoder, oracle, state) for each in questions for state in each.states}
        for alike in _by_graph(each for each in questions if self._late(each)):
            with suppress(OutOfRoomError):  # Those values then stay unknown.
                self._apply_the_clock(alike, oracle)
        for question in questions:
            game, after = question.game, {move: values[state] for move, state in question.after.items()}
            solution = Solution.of(game, question.method, COMPUTED, values[game.state], after)
            solved = self._certified(question, oracle, solution.own)
            solution = replace(
                solution,
                basis=BY_PROOF
                if solutions([solved[0]]).get(question.problem.line, UNSOLVED).is_proven
                else solution.basis,
                line=best_line(self._encoder, oracle, game.state),
                positions=oracle.positions if isinstance(oracle, Graph) else None,
            )
            question.answer = solution, solved

    def _late(self, question: _Question) -> list[Position]:
        return [state for state in question.states if self._values[state].awaits_the_clock]

    def _apply_the_clock(self, questions: list[_Question], oracle: Oracle) -> None:
        """A graph will do as it is, unless it ends at tables."""
        late = [state for question in questions for state in self._late(question)]
        if isinstance(oracle, Graph) and not self._shelf.values:
            found = oracle.values_under_the_clock(late)
        else:
            with self._graph(questions, clocked=True) as graph:
                found = graph.values_under_the_clock(late)
        for state, stored in zip(late, found, strict=True):
            self._values[state] = judge_by_the_clock(self._encoder, state, self._values[state], stored)

    def _certified(self, question: _Question, oracle: Oracle, exact: ExactValue) -> Solved:
        """With certificates, if they are small enough and the value owes nothing to the history."""
        problem, game, most = question.problem, question.game, self._allowance.certificate_moves
        is_plain = most and not exact.rule and judge(self._encoder, oracle, game.state) == exact
        write = partial(certificate_of, game, oracle, most_moves=most)
        if is_plain and isinstance(exact.value, Side) and (proof := write(exact.value, wins=True)):
            outcome = ProofOutcome.of(problem.id, problem.line, [Attempt(exact.value, PROVEN, 0)], proof.size)
            return outcome, {None: native.to_bytes(proof)}
        holds = [write(side, wins=False) for side in Side if is_plain and exact.value == DRAW]
        return with_holds(problem, _as_attempts(exact), list(filter(None, holds)))


def _by_graph(questions: Iterable[_Question]) -> list[list[_Question]]:
    """Those that can share one."""
    groups = defaultdict(list)
    for question in questions:
        state = question.game.state
        groups[state.castling, *squares_of(state.board, WALL)].append(question)
    return list(groups.values())


def _as_attempts(exact: ExactValue) -> list[Attempt]:
    if exact.value is None:
        return [Attempt(side, UNKNOWN, 0, f"the value turns on {exact.rule}") for side in Side]
    return [Attempt(side, UNKNOWN if side == exact.value else REFUTED, 0, computed=True) for side in Side]


def _already_over(question: _Question) -> tuple[Solution, Solved]:
    outcome = question.game.outcome()
    assert outcome
    exact = ExactValue(outcome.value, 0 if outcome.winner else None)
    return Solution(Method.RULES, exact, BY_THE_RULES, {}), with_holds(
        question.problem, _as_attempts(exact), []
    )
