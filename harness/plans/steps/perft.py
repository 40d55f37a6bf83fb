"""Counting lines of play."""

import time
from dataclasses import dataclass

from harness.arena.setup import Setup
from harness.engine.agreement import require_agreement_on_board
from harness.engine.uci import Engine
from harness.errors import located
from harness.plans.steps import Result, Step
from harness.report.text.table import paragraphs, table
from harness.rules.game import Game
from harness.rules.linefile import parse_line
from harness.rules.perft import divide


@dataclass(frozen=True)
class PerftStep(Step):
    name = "perft"

    depth: int
    fen: str = "startpos"
    counter: str = "referee"

    def run(self, setup: Setup) -> Result:
        with located("--fen"):
            game = Game.from_line(setup.variant, parse_line(self.fen, setup.variant))
        if self.counter == "engine":
            with Engine(setup.engine, setup.variant) as engine:
                require_agreement_on_board(game, engine)
                started = time.perf_counter()
                counts = engine.perft(game.line(), self.depth)
                seconds = time.perf_counter() - started
        else:
            started = time.perf_counter()
            counts = divide(game.referee, game.state, self.depth)
            seconds = time.perf_counter() - started
        counts, nodes = dict(sorted(counts.items())), sum(counts.values())
        data = {"fen": game.fen(), "depth": self.depth, "nodes": nodes, "seconds": seconds, "moves": counts}
        text = paragraphs(
            table(["Move", "Lines"], counts.items()) if counts else "",
            f"perft {self.depth} = {nodes:,}, counted by the {self.counter} in {seconds:.3f} s",
        )
        return Result(data, text)
