"""The exact values of positions and their moves, each by the method that suits it, into a run folder."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.counts import format_size
from harness.errors import InputError
from harness.experiments.proof_search import Problem, SearchLimits, Solved, has_its_files, store, with_holds
from harness.experiments.setup import Setup
from harness.experiments.solution import Solution, solve_by_search
from harness.experiments.tables import provide_tables
from harness.game import Game
from harness.proof import native
from harness.proof.outcomes import (
    OUTCOMES_FILE,
    PROVEN,
    REFUTED,
    UNKNOWN,
    Attempt,
    ProofOutcome,
    stored_outcomes,
)
from harness.rules import DRAW, Line, Side
from harness.rules.general.geometry import WALL
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Position
from harness.search.exact.certifying import certificate_of
from harness.search.exact.graph import Graph, OutOfRoomError
from harness.search.exact.history import ExactValue, judge, judge_by_the_clock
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
class Room:
    memory: int
    #: Whether a graph that outgrows the memory is an error. Otherwise the prover takes over.
    is_strict: bool
    #: The most moves of a certificate that is written from computed values.
    certificate_moves: int


def solve(
    spec: SolveSpec, setup: Setup, lines: Sequence[Line], jobs: Sequence[Job], room: Room
) -> tuple[Path, list[Solution]]:
    """There is a job for each line."""
    folder = setup.destination.folder(spec)
    with claimed(folder, spec):
        earlier = {each.id: each for each in stored_outcomes(folder) if has_its_files(folder, each)}
        found = _Solver(spec, setup, lines, room).solutions(jobs)
        outcomes = []
        for number, (_, solved) in enumerate(found):
            # Certificates that an earlier run has made stay in the journal.
            is_kept = number in earlier and len(earlier[number].certificates()) > len(
                solved[0].certificates()
            )
            outcomes.append(earlier[number] if is_kept else store(folder, solved))
        rewrite_journal(folder / OUTCOMES_FILE, outcomes)
    return folder, [solution for solution, _ in found]


class _Solver:
    def __init__(self, spec: SolveSpec, setup: Setup, lines: Sequence[Line], room: Room) -> None:
        self._spec, self._setup, self._room, self._shelf = spec, setup, room, Shelf(spec.variant)
        self._games, self._encoder = (
            [Game.from_line(spec.variant, line) for line in lines],
            self._shelf.materials.encoder,
        )
        memory, tables = min(room.memory, spec.memory or room.memory), setup.tables(spec.variant)
        limits = SearchLimits(spec.budget, memory, tables=tables)
        self._problems = [Problem(number, spec.variant, line, limits) for number, line in enumerate(lines)]
        #: By a position's number: the states after its moves, and under "" its own.
        self._states = [
            {"": game.state}
            | {
                move: game.referee.play(game.state, move)
                for move in ([] if game.outcome() else game.legal_moves())
            }
            for game in self._games
        ]
        self._values: dict[Position, ExactValue] = {}
        self._found: dict[int, tuple[Solution, Solved]] = {}

    def solutions(self, jobs: Sequence[Job]) -> list[tuple[Solution, Solved]]:
        by_method = {
            method: [number for number, job in enumerate(jobs) if job.method is method] for method in Method
        }
        if by_method[Method.TABLES]:
            provide_tables(
                self._shelf,
                list(dict.fromkeys(each for job in jobs for each in job.tables)),
                self._setup.workers,
            )
        castling = [number for number in by_method[Method.TABLES] if self._games[number].state.castling]
        self._conclude(
            sorted(set(by_method[Method.TABLES]) - set(castling)), TableOracle(self._shelf), Method.TABLES
        )
        for numbers in self._alike([*castling, *by_method[Method.GRAPH]]):
            try:
                with self._graph(numbers, clocked=False) as graph:
                    graph.solve()
            except OutOfRoomError as error:
                self._give_up(error)
                continue
            self._conclude(numbers, graph, Method.GRAPH)
        if left := [problem for problem in self._problems if problem.id not in self._found]:
            compile_solver()
            workers = self._setup.workers if len(left) > 1 else LocalWorkers(1)
            searched = tracked("solve", "position", workers, solve_by_search, left, len(left))
            self._found.update(zip((problem.id for problem in left), searched, strict=True))
        return [self._found[number] for number in range(len(jobs))]

    def _give_up(self, error: OutOfRoomError) -> None:
        outgrown = f"the graph has outgrown {format_size(self._room.memory)} at {error.args[0]:,} positions"
        if self._room.is_strict:
            raise InputError(f"{outgrown}. Raise --memory.") from None
        log.info("%s. The prover takes over.", outgrown[0].upper() + outgrown[1:])

    def _alike(self, numbers: Iterable[int]) -> list[list[int]]:
        """Those that can share a graph."""
        groups = defaultdict(list)
        for number in numbers:
            state = self._games[number].state
            groups[state.castling, *squares_of(state.board, WALL)].append(number)
        return list(groups.values())

    @contextmanager
    def _graph(self, numbers: list[int], *, clocked: bool) -> Iterator[Graph]:
        compile_graph()
        roots = [
            state
            for number in numbers
            for state in self._states[number].values()
            if self._encoder.referee.legal_moves(state)
        ]
        memory = self._room.memory - sum(values.nbytes for values in self._shelf.values.values())
        with status_line("graph") as note:
            yield Graph(
                self._shelf,
                roots or [self._games[numbers[0]].state],
                memory,
                self._setup.workers.local().jobs,
                note,
                clocked=clocked,
            )

    def _conclude(self, numbers: list[int], oracle: Oracle, method: Method) -> None:
        values = self._values
        values |= {
            state: judge(self._encoder, oracle, state)
            for number in numbers
            for state in self._states[number].values()
        }
        late = (
            number
            for number in numbers
            if any(values[state].awaits_the_clock for state in self._states[number].values())
        )
        for alike in self._alike(late):
            self._apply_the_clock(alike, oracle)
        for number in numbers:
            solution = Solution.computed(
                self._games[number],
                method,
                {move: values[state] for move, state in self._states[number].items()},
            )
            solution = replace(
                solution,
                line=self._best_line(number, oracle),
                positions=oracle.positions if isinstance(oracle, Graph) else None,
            )
            solved = self._certified(number, oracle, solution.own)
            self._found[number] = solution.proven_by(solved[0]), solved

    def _apply_the_clock(self, numbers: list[int], oracle: Oracle) -> None:
        """Where that takes too much memory, the values stay unknown."""
        late = [
            state
            for number in numbers
            for state in self._states[number].values()
            if self._values[state].awaits_the_clock
        ]
        with suppress(OutOfRoomError):
            if isinstance(oracle, Graph) and not self._shelf.values:
                found = oracle.values_under_the_clock(late)
            else:
                with self._graph(numbers, clocked=True) as graph:
                    found = graph.values_under_the_clock(late)
            for state, stored in zip(late, found, strict=True):
                self._values[state] = judge_by_the_clock(self._encoder, state, self._values[state], stored)

    def _best_line(self, number: int, oracle: Oracle) -> list[str]:
        """The quickest win against the longest defence, where the history has no part in it."""
        referee, state, line = self._encoder.referee, self._games[number].state, list[str]()
        aim = judge(self._encoder, oracle, state)
        for plies in reversed(range(aim.plies or 0)):
            options = ((move, referee.play(state, move)) for move in sorted(referee.legal_moves(state)))
            wanted = ExactValue(aim.value, plies)
            if not (
                best := next(
                    (each for each in options if judge(self._encoder, oracle, each[1]) == wanted), None
                )
            ):
                break
            line.append(best[0])
            state = best[1]
        return line

    def _certified(self, number: int, oracle: Oracle, exact: ExactValue) -> Solved:
        problem, game, most = self._problems[number], self._games[number], self._room.certificate_moves
        write = partial(certificate_of, game, oracle, most_moves=most)
        if exact.value is None:
            why = f"the value turns on {exact.rule}"
            return with_holds(problem, [Attempt(side, UNKNOWN, 0, why) for side in Side], [])
        if exact.value == DRAW:
            holds = [write(side, wins=False) for side in Side if most and not exact.rule]
            return with_holds(
                problem, [Attempt(side, REFUTED, 0) for side in Side], list(filter(None, holds))
            )
        winner = Side(exact.value)
        is_plain = judge(self._encoder, oracle, game.state) == exact and not (
            game.outcome() and game.legal_moves()
        )
        if most and is_plain and (certificate := write(winner, wins=True)):
            outcome = ProofOutcome.of(number, problem.line, [Attempt(winner, PROVEN, 0)], certificate.size)
            return outcome, {None: native.to_bytes(certificate)}
        computed = Attempt(winner, UNKNOWN, 0, "the win is computed, and has no certificate", computed=True)
        return with_holds(problem, [computed, Attempt(winner.other, REFUTED, 0)], [])
