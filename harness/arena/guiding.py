"""A guided proof search, in rounds. Each worker starts from all that is proven, and adds its own share."""

import gzip
import logging
import time
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins

from harness.arena.learned import LearnedPlayer
from harness.arena.proving import Problem, solve
from harness.arena.workers import Workers
from harness.counts import format_count, plural
from harness.engine.replies import centipawns
from harness.errors import located
from harness.notation.linefile import format_lines
from harness.proof import native
from harness.proof.certificate import Certificate
from harness.proof.checker import InvalidProofError, check
from harness.proof.outcomes import PROVEN, REFUTED, Attempt, ProofOutcome
from harness.rules.game import Game, general_states
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.store.disk import write_json, write_whole
from harness.store.schema import check_format, conform, read_object
from harness.textfile import MEGABYTE, read_bytes

log = logging.getLogger(__name__)

PARTIAL, FORMAT = "partial", 1
MAX_PARTIAL_BYTES = 2048 * MEGABYTE
#: Rounds grow from the one length to the other, since each begins with an empty table.
FIRST_ROUND, LONGEST_ROUND = 60, 900
#: The estimate of what remains takes up to so many seconds of a round, and no more than half of it.
SAMPLING = 45
#: No round is begun for less than this share of the time.
SLACK = 0.1
#: When the player's moves fail, the searches get twice the nodes, up to this many times what was asked.
MOST_EFFORT = 64


class _State(Struct):
    format: int
    #: Df-pn's. The nodes of the guided search are added to them.
    attempts: Annotated[list[Attempt], Meta(min_length=1)]
    #: The last guide, and the side that it chose. What is proven for each side is kept apart.
    guide: str = ""
    attacker: Side = Side.RED
    seconds: float = 0
    effort: int = 1
    #: The last random walks: each one's estimate of what remains, and whether it came to a win.
    walks: list[tuple[float, bool]] = []


@dataclass(frozen=True)
class _Shift:
    problem: Problem
    guide: LearnedPlayer
    state: _State
    proofs: bytes
    seconds: float
    seed: str


@dataclass(frozen=True)
class _Report:
    won: bool | None
    proofs: bytes
    stuck: list[tuple[str, ...]]
    nodes: int
    walks: list[tuple[float, bool]]


def _work(shift: _Shift) -> _Report:
    from harness.search.learned.searcher import searcher_for
    from harness.search.solver import extract, guided, partial

    problem, state, proofs = shift.problem, shift.state, extract.Proofs()
    partial.merge(proofs, gzip.decompress(shift.proofs))
    known, game = dict(proofs), Game.from_line(problem.variant, problem.line)
    searcher, nodes = searcher_for(problem.variant, shift.guide.net.weights), shift.guide.nodes * state.effort
    builder = guided.Builder(
        game, state.attacker, searcher, nodes, problem.limits.memory, proofs, Random(shift.seed)
    )
    sampling = min(SAMPLING, shift.seconds / 2)
    won = builder.build(shift.seconds - sampling)
    walks = [] if won else builder.remaining(sampling)
    new = {key: each for key, each in proofs.items() if each is not known.get(key)}
    return _Report(won, partial.to_bytes(new), builder.stuck, builder.spent, walks)


def estimate_text(walks: list[tuple[float, bool]]) -> str:
    """The mean would be of no use: the longest walks count the same positions countless times."""
    sizes, text = [size for size, won in walks if won], ""
    if len(sizes) > 1:
        low, middle, high = quantiles(sizes, method="inclusive")
        text += f", and by a rough estimate {middle:.0e} remain (quartiles {low:.0e} and {high:.0e})"
    if walks:
        text += f"; {len(walks) - len(sizes)} of {plural(len(walks), 'random walk')} found no win"
    return text


@dataclass(frozen=True)
class _Files:
    """Those of one opening, in a run's folder."""

    folder: Path
    id: int

    @property
    def state(self) -> Path:
        return self.folder / PARTIAL / f"{self.id}.json"

    @property
    def stuck(self) -> Path:
        return self.state.with_name(f"{self.id}-stuck.txt")

    def proofs(self, attacker: Side) -> Path:
        return self.state.with_name(f"{self.id}-{attacker}.gz")

    def delete(self) -> None:
        for path in (self.state, self.stuck, *map(self.proofs, Side)):
            path.unlink(missing_ok=True)


def solve_guided(
    guide: LearnedPlayer, folder: Path, seconds: float, workers: Workers, shifts: int, problem: Problem
) -> tuple[ProofOutcome, bytes]:
    """Df-pn has its turn first, unless it has had one. Then all the workers share the one opening."""
    files = _Files(folder, problem.id)
    if files.state.exists():
        data = read_object(files.state)
        with located(files.state):
            check_format(data, FORMAT)
            state = conform(data, _State)
    else:
        outcome, certificate = solve(problem)
        is_over = Game.from_line(problem.variant, problem.line).outcome()
        if outcome.proven or is_over or all(each.result == REFUTED for each in outcome.attempts):
            return outcome, certificate
        state = _State(FORMAT, list(outcome.attempts))
    return _GuidedSearch(problem, guide, files, state).run(seconds, workers, shifts)


class _GuidedSearch:
    """Its state is kept in the run's folder after each round, until the proof is found."""

    def __init__(self, problem: Problem, guide: LearnedPlayer, files: _Files, state: _State) -> None:
        from harness.search.solver import extract, partial  # They bring Numba with them.

        self._problem, self._guide, self._game = problem, guide, Game.from_line(problem.variant, problem.line)
        self._files, self._state, self._proofs = files, state, extract.Proofs()
        if state.guide != (name := f"{guide.net.digest} {guide.nodes}"):
            # Another guide owes nothing to the opinions and failures of the last.
            state.guide, state.attacker, state.effort, state.walks = name, self._favoured(), 1, []
        if (path := self._files.proofs(state.attacker)).exists():
            partial.merge(self._proofs, read_bytes(path, MAX_PARTIAL_BYTES))

    def _favoured(self) -> Side:
        sides = [each.attacker for each in self._state.attempts if each.result != REFUTED]
        if len(sides) == 1:
            return sides[0]
        mover, thought = Side(self._game.turn), self._guide.think(self._game, MOST_EFFORT * self._guide.nodes)
        return mover.other if centipawns(thought.score) < 0 else mover

    @property
    def _attempt(self) -> Attempt:
        return next(each for each in self._state.attempts if each.attacker == self._state.attacker)

    def _attempts(self, **changes: Any) -> list[Attempt]:
        """The attacker's comes first."""
        others = (each for each in self._state.attempts if each.attacker != self._state.attacker)
        return [replace(self._attempt, **changes), *others]

    def run(self, seconds: float, workers: Workers, shifts: int) -> tuple[ProofOutcome, bytes]:
        """`seconds` are those of this run and all earlier ones together."""
        state, won = self._state, False
        while not won and state.seconds < seconds * (1 - SLACK) and state.effort <= MOST_EFFORT:
            length = min(max(state.seconds, FIRST_ROUND), LONGEST_ROUND, max(seconds - state.seconds, 1))
            won = self._round(length, workers, shifts)
            log.info(
                "Opening %d, after %.1f minutes: %s",
                self._problem.id,
                state.seconds / 60,
                "found" if won else self._standing(),
            )
        return self._outcome(won)

    def _round(self, seconds: float, workers: Workers, shifts: int) -> bool:
        from harness.search.solver import partial

        state, line, started, known = (
            self._state,
            self._problem.line,
            time.monotonic(),
            partial.to_bytes(self._proofs),
        )
        tasks = (
            _Shift(self._problem, self._guide, state, known, seconds, f"{self._attempt.nodes} {n}")
            for n in range(shifts)
        )
        reports = []
        for report in workers.run(_work, tasks):
            partial.merge(self._proofs, gzip.decompress(report.proofs))
            reports.append(report)
            if report.won:
                break
        state.seconds += time.monotonic() - started
        state.attempts = self._attempts(nodes=self._attempt.nodes + sum(report.nodes for report in reports))
        state.effort *= 2 if any(report.won is False for report in reports) else 1
        state.walks = [walk for report in reports for walk in report.walks] or state.walks
        stuck = dict.fromkeys(
            Line(line.fen, line.moves + moves) for report in reports for moves in report.stuck
        )
        write_whole(self._files.proofs(state.attacker), partial.to_bytes(self._proofs))
        write_json(self._files.state, to_builtins(state))
        if stuck:
            write_whole(self._files.stuck, format_lines(stuck))
        return any(report.won for report in reports)

    def _standing(self) -> str:
        state, left = self._state, estimate_text(self._state.walks)
        failed = f"; the guide's moves fail at {format_count(self._guide.nodes * state.effort // 2)} nodes"
        return f"{plural(len(self._proofs), 'position')} proven on the way{left}{failed * (state.effort > 1)}"

    def _outcome(self, won: bool) -> tuple[ProofOutcome, bytes]:
        from harness.search.core.tables import tables_of
        from harness.search.solver.extract import ExtractionError, certificate_nodes

        problem, state, why = self._problem, self._state, f"opening {self._problem.id} has {self._standing()}"
        tables = tables_of(problem.variant)
        try:
            if won:
                nodes = certificate_nodes(self._proofs, tables.key(general_states(self._game)[-1]), tables)
                check(certificate := Certificate(problem.variant, problem.line, state.attacker, nodes))
                self._files.delete()
                attempts = tuple(self._attempts(result=PROVEN, why=""))
                outcome = ProofOutcome(problem.id, problem.line, attempts, certificate.size)
                return outcome, native.to_bytes(certificate)
        except (ExtractionError, InvalidProofError) as error:
            why = f"the search found a proof of opening {problem.id}, but it does not stand: {error}"
        return ProofOutcome(problem.id, problem.line, tuple(self._attempts(why=why))), b""
