"""Count the lines of play DEPTH plies long, by first move."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from harness.commands.base import VariantResult, variant_fields
from harness.commands.openings import given_position
from harness.commands.options import POSITION, argument, choice, count, option
from harness.commands.shared import WithEngine, WithRules
from harness.counts import MAX_DEPTH
from harness.engine.agreement import require_agreement_on_board
from harness.engine.uci import Engine
from harness.game import Game
from harness.report.text.layout import paragraphs, table
from harness.rules.perft import divide
from harness.search.core.support import core_referee
from harness.workers.compiling import compile_perft


class PerftResult(VariantResult):
    fen: str
    depth: int
    nodes: int
    seconds: float
    moves: dict[str, int]


class Perft(WithRules[PerftResult], WithEngine[PerftResult]):
    depth: int = argument(count(1, MAX_DEPTH))
    fen: str = option(POSITION, "Count from here.", "startpos")
    with_: str = option(choice("counter", "referee", "engine", "solver"), "Who counts.", "referee")

    def run(self) -> PerftResult:
        game = Game.from_line(self.rules, given_position(self.fen, self.rules))
        with self._counter(game) as count_lines:
            started = time.perf_counter()
            moves = dict(sorted(count_lines(self.depth).items()))
            seconds, nodes = time.perf_counter() - started, sum(moves.values())
        counter = "engine" if self.rules.missing_keys else self.with_
        text = paragraphs(
            table(["Move", "Lines"], moves.items()) if moves else "",
            f"perft {self.depth} = {nodes:,}, counted by the {counter} in {seconds:.3f} s",
            self.rules.refereeing_note,
        )
        fields = variant_fields(self.rules)
        return PerftResult(
            **fields, fen=game.fen(), depth=self.depth, nodes=nodes, seconds=seconds, moves=moves, text=text
        )

    @contextmanager
    def _counter(self, game: Game) -> Iterator[Callable[[int], dict[str, int]]]:
        """Ready to count, so that start-up is not timed."""
        if self.with_ == "engine":
            with Engine(self.engine_spec, self.rules) as engine:
                require_agreement_on_board(game, engine)
                yield partial(engine.perft, game.line())
        elif self.with_ == "solver":
            core_referee(self.rules)
            compile_perft()
            from harness.search.core.perft import Counter  # It brings Numba with it.

            yield Counter(game).divide
        else:
            yield partial(divide, game.referee, game.state)
