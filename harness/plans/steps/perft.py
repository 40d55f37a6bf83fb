"""Counting lines of play."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from harness.analysis.proving import compile_solver
from harness.arena.setup import Setup
from harness.engine.agreement import require_agreement_on_board
from harness.engine.uci import Engine
from harness.errors import located
from harness.notation.linefile import parse_line
from harness.plans.steps import Result, Step
from harness.report.text.table import paragraphs, table
from harness.rules.game import Game
from harness.rules.perft import divide
from harness.search.solver.support import solver_referee


@dataclass(frozen=True)
class PerftStep(Step):
    name = "perft"

    depth: int
    fen: str = "startpos"
    counter: str = "referee"

    def run(self, setup: Setup) -> Result:
        with located("--fen"):
            game = Game.from_line(setup.variant, parse_line(self.fen, setup.variant))
        with self._counter(setup, game) as count:
            started = time.perf_counter()
            counts = count(self.depth)
            seconds = time.perf_counter() - started
        counts, nodes = dict(sorted(counts.items())), sum(counts.values())
        data = {"fen": game.fen(), "depth": self.depth, "nodes": nodes, "seconds": seconds, "moves": counts}
        counter = "engine" if setup.variant.missing_keys else self.counter
        text = paragraphs(
            table(["Move", "Lines"], counts.items()) if counts else "",
            f"perft {self.depth} = {nodes:,}, counted by the {counter} in {seconds:.3f} s",
            setup.variant.refereeing_note,
        )
        return Result(data | setup.variant.standing_json(), text)

    @contextmanager
    def _counter(self, setup: Setup, game: Game) -> Iterator[Callable[[int], dict[str, int]]]:
        """Ready to count, so that start-up is not timed."""
        if self.counter == "engine":
            with Engine(setup.engine, setup.variant) as engine:
                require_agreement_on_board(game, engine)
                yield partial(engine.perft, game.line())
        elif self.counter == "solver":
            solver_referee(setup.variant)
            compile_solver()
            from harness.search.solver.perft import Counter  # It brings Numba with it.

            yield Counter(game).divide
        else:
            yield partial(divide, game.referee, game.state)
