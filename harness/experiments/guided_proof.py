"""A guided proof search, in rounds. Each worker starts from all that is proven, and adds its own share."""

import functools
import gzip
import logging
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from harness.counts import format_count, plural
from harness.engine.replies import centipawns
from harness.errors import located
from harness.experiments.partial_proofs import PartialFiles
from harness.experiments.proof_search import Problem, Solved, solve
from harness.game import Game
from harness.players.learned import LearnedPlayer
from harness.proof import native
from harness.proof.certificate import Certificate
from harness.proof.checker import check
from harness.proof.outcomes import PROVEN, REFUTED, Attempt, ProofOutcome
from harness.proof.walking import InvalidProofError
from harness.rules import Line, Side, general_states
from harness.store.disk import write_json, write_whole
from harness.store.linefile import format_lines
from harness.store.schema import check_format, conform, read_object
from harness.workers.local import Workers, is_remote

log = logging.getLogger(__name__)

FORMAT = 1
SECONDS_BETWEEN_SAVES = 5
#: Rounds grow from the one length to the other, since each begins with an empty table.
FIRST_ROUND, LONGEST_ROUND = 60, 900
#: The estimate of what remains takes up to so many seconds of a round, and no more than half of it.
SAMPLING = 45
#: No round is begun for less than this share of the time.
SLACK = 0.1
#: When the player's moves fail, the searches get twice the nodes, up to this many times what was asked.
MOST_EFFORT = 64
#: However many workers there are, the file of these stays within what `train --openings` reads.
MAX_STUCK_LINES = 2000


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
    #: The file for what it proves. A worker on this machine writes it as it goes.
    piece: Path
    saves_itself: bool


@dataclass(frozen=True)
class _Report:
    won: bool | None
    proofs: bytes
    piece: Path
    stuck: list[tuple[str, ...]]
    nodes: int
    walks: list[tuple[float, bool]]


class _NotingProofs(dict[int, Any]):
    """Proofs that know which of them are new, since looking through millions would take too long."""

    def __init__(self) -> None:
        self.new: dict[int, Any] = {}

    def __setitem__(self, key: int, proof: Any) -> None:
        super().__setitem__(key, proof)
        self.new[key] = proof


def _work(shift: _Shift) -> _Report:
    from harness.search.exact.shelf import search_shelf
    from harness.search.learned.searcher import searcher_for
    from harness.search.solver import guided, partial

    problem, state, known = shift.problem, shift.state, dict[int, Any]()
    partial.merge(known, gzip.decompress(shift.proofs))
    proofs, game = _NotingProofs(), Game.from_line(problem.variant, problem.line)
    proofs.update(known)
    del known
    searcher, nodes = searcher_for(problem.variant, shift.guide.net.weights), shift.guide.nodes * state.effort
    memory, rng = problem.limits.memory, Random(shift.seed)
    shelf = search_shelf(problem.variant, problem.limits.tables)
    builder = guided.Builder(game, state.attacker, searcher, nodes, memory, proofs, rng, shelf)
    packed = b""

    def save() -> None:
        nonlocal packed
        if proofs.new:
            packed += partial.to_bytes(proofs.new)  # Files of gzip may be joined.
            proofs.new.clear()
            if shift.saves_itself:
                write_whole(shift.piece, packed)

    sampling = min(SAMPLING, shift.seconds / 2)
    deadline, won, walks = time.monotonic() + shift.seconds - sampling, None, []
    try:
        while won is None and (left := deadline - time.monotonic()) > 0:
            won = builder.build(min(left, SECONDS_BETWEEN_SAVES))
            save()
        if not won:
            walks = builder.remaining(sampling)
    finally:
        save()
    return _Report(won, packed, shift.piece, builder.stuck, builder.spent, walks)


def estimate_text(walks: list[tuple[float, bool]]) -> str:
    """The mean would be of no use: the longest walks count the same positions countless times."""
    sizes, text = [size for size, won in walks if won], ""
    if len(sizes) > 1:
        low, middle, high = quantiles(sizes, method="inclusive")
        text += f", and by a rough estimate {middle:.0e} remain (quartiles {low:.0e} and {high:.0e})"
    if walks:
        text += f"; {len(walks) - len(sizes)} of {plural(len(walks), 'random walk')} found no win"
    return text


def solve_guided(
    guide: LearnedPlayer, folder: Path, seconds: float, workers: Workers, shifts: int, problem: Problem
) -> Solved:
    """Df-pn has its turn first, unless it has had one. Then all the workers share the one opening."""
    files = PartialFiles(folder, problem.id)
    if files.state.exists():
        data = read_object(files.state)
        with located(files.state):
            check_format(data, FORMAT)
            state = conform(data, _State)
    else:
        outcome, files_made = solve(problem)
        is_over = Game.from_line(problem.variant, problem.line).outcome()
        if outcome.proven or is_over or all(each.result == REFUTED for each in outcome.attempts):
            return outcome, files_made
        state = _State(FORMAT, list(outcome.attempts))
    return _GuidedSearch(problem, guide, files, state).run(seconds, workers, shifts)


class _GuidedSearch:
    """However it is stopped, its work stays in the run's folder. The caller clears that away."""

    def __init__(self, problem: Problem, guide: LearnedPlayer, files: PartialFiles, state: _State) -> None:
        from harness.search.solver import extract, partial  # They bring Numba with them.

        self._problem, self._guide, self._game = problem, guide, Game.from_line(problem.variant, problem.line)
        self._files, self._state, self._proofs = files, state, extract.Proofs()
        if state.guide != (name := f"{guide.net.digest} {guide.nodes}"):
            # Another guide owes nothing to the opinions and failures of the last.
            state.guide, state.attacker, state.effort, state.walks = name, self._favoured(), 1, []
        for piece in files.pieces(state.attacker):
            partial.merge(self._proofs, piece)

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
        return [structs.replace(self._attempt, **changes), *others]

    def run(self, seconds: float, workers: Workers, shifts: int) -> Solved:
        """`seconds` are those of this run and all earlier ones together."""
        state, won = self._state, self._is_proven()
        self._save_state()
        while not won and state.seconds < seconds * (1 - SLACK) and state.effort <= MOST_EFFORT:
            length = min(max(state.seconds, FIRST_ROUND), LONGEST_ROUND, max(seconds - state.seconds, 1))
            won = self._round(length, workers, shifts)
            standing = "found" if won else self._standing()
            log.info("Opening %d, after %.1f minutes: %s", self._problem.id, state.seconds / 60, standing)
        return self._outcome(won)

    def _is_proven(self) -> bool:
        """An earlier run may have been stopped between finding the proof and storing it."""
        from harness.search.core.encoder import encoder_of

        return encoder_of(self._problem.variant).key(general_states(self._game)[-1]) in self._proofs

    def _save_state(self) -> None:
        write_json(self._files.state, self._state)

    def _round(self, seconds: float, workers: Workers, shifts: int) -> bool:
        from harness.search.solver import partial

        state, started, known = self._state, time.monotonic(), partial.to_bytes(self._proofs)
        shift = functools.partial(_Shift, self._problem, self._guide, state, known, seconds)
        seeds = (f"{self._attempt.nodes} {number}" for number in range(shifts))
        tasks = (shift(seed, self._files.new_piece(state.attacker), not is_remote(workers)) for seed in seeds)
        reports = []
        try:
            with closing(workers.run(_work, tasks)) as results:
                for report in results:
                    if report.proofs and is_remote(workers):
                        write_whole(report.piece, report.proofs)
                    partial.merge(self._proofs, gzip.decompress(report.proofs))
                    reports.append(report)
                    if report.won:
                        break
        finally:
            self._end_round(reports, time.monotonic() - started)
        return any(report.won for report in reports)

    def _end_round(self, reports: list[_Report], seconds: float) -> None:
        state, line = self._state, self._problem.line
        state.seconds += seconds
        state.attempts = self._attempts(nodes=self._attempt.nodes + sum(report.nodes for report in reports))
        state.effort *= 2 if any(report.won is False for report in reports) else 1
        state.walks = [walk for report in reports for walk in report.walks] or state.walks
        self._save_state()
        stuck = (Line(line.fen, line.moves + moves) for report in reports for moves in report.stuck)
        if distinct := list(dict.fromkeys(stuck))[:MAX_STUCK_LINES]:
            write_whole(self._files.stuck, format_lines(distinct))

    def _standing(self) -> str:
        state, left = self._state, estimate_text(self._state.walks)
        failed = f"; the guide's moves fail at {format_count(self._guide.nodes * state.effort // 2)} nodes"
        return f"{plural(len(self._proofs), 'position')} proven on the way{left}{failed * (state.effort > 1)}"

    def _outcome(self, won: bool) -> Solved:
        from harness.search.core.encoder import encoder_of
        from harness.search.solver.extract import ExtractionError, certificate_nodes

        problem, state, why = self._problem, self._state, f"opening {self._problem.id} has {self._standing()}"
        encoder = encoder_of(problem.variant)
        try:
            if won:
                nodes = certificate_nodes(self._proofs, encoder.key(general_states(self._game)[-1]), encoder)
                check(certificate := Certificate(problem.variant, problem.line, state.attacker, nodes))
                attempts = tuple(self._attempts(result=PROVEN, why=""))
                outcome = ProofOutcome.of(problem.id, problem.line, attempts, certificate.size)
                return outcome, {None: native.to_bytes(certificate)}
        except (ExtractionError, InvalidProofError) as error:
            why = f"the search found a proof of opening {problem.id}, but it does not stand: {error}"
        return ProofOutcome.of(problem.id, problem.line, tuple(self._attempts(why=why))), {}
