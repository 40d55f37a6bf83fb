"""Compiling before the work begins, in a process of its own.

Workers then find the code on disk, Ctrl-C stays prompt, and this process need not import Numba.
"""

import logging
from collections.abc import Callable
from operator import call
from random import Random

from harness.game import Game
from harness.rules import Side
from harness.rules.flip.referee import PLACE
from harness.rules.flip.state import FlipState
from harness.search.cache import cache_folder, is_compiled
from harness.search.flip.levels import Level
from harness.workers.local import LocalWorkers

log = logging.getLogger(__name__)


def compile_perft() -> None:
    _compile("the move generator", _count_lines, "core.perft._count")


def compile_solver() -> None:
    _compile("the solver", _prove, "solver.dfpn.advance", "core.cursor._act")


def compile_tables() -> None:
    _compile("the table builder", _build_a_table, "exact.sweeps.sweep", "exact.probing._table_value")


def compile_graph() -> None:
    _compile("the solver of small games", _solve_a_graph, "exact.exploring.expand", "exact.exploring.find")


def compile_learned(*, training: bool = False) -> None:
    _compile("the learned player", _think, "learned.alphabeta.think")
    if training:
        _compile("the trainer", _learn, "learned.selfplay._game", "learned.fitting._learn")


def compile_fitting() -> None:
    _compile("the trainer", _fit, "learned.fitting._learn")


def compile_bots() -> None:
    _compile("the bots", _deliberate, "flip.judgement.judge", "flip.judgement.placements")


def _compile(what: str, warm_up: Callable[[], None], *functions: str) -> None:
    """`warm_up` is a small job that calls all the compiled code, of which `functions` are the slow ones."""
    if cache_folder() is None:
        log.info("No folder can keep the code, so each run compiles %s. NUMBA_CACHE_DIR names one.", what)
    elif not all(is_compiled(f"harness.search.{name}") for name in functions):
        log.info("Compiling %s for this machine. This takes 5 to 20 seconds, and happens once.", what)
        list(LocalWorkers(2).run(call, [warm_up]))


def _count_lines() -> None:
    from harness.search.core.perft import Counter

    Counter(Game())


def _prove() -> None:
    from harness.search.solver.prover import prove

    prove(Game("antixiangqi", "3k5/9/9/9/9/r8/9/9/8R/9 w"), Side.RED, budget=1000, memory=1 << 20)


def _build_a_table() -> None:
    from harness.search.exact.probing import TableOracle
    from harness.search.exact.retrograde import build_in_memory
    from harness.search.exact.shelf import Shelf

    shelf = Shelf(Game("chess").variant)
    build_in_memory(shelf, [shelf.materials.parse("KvK")])
    TableOracle(shelf).value(shelf.materials.encoder.blank().base)


def _solve_a_graph() -> None:
    from harness.search.exact.graph import Graph
    from harness.search.exact.shelf import Shelf

    game = Game("chess", "k7/8/8/8/8/8/8/K7 w")
    Graph(Shelf(game.variant), [game.state], 1 << 24, 1, lambda status: None).solve()


def _think() -> None:
    from harness.search.learned.searcher import NetSearcher
    from harness.search.learned.weights import WEIGHTS

    game = Game()
    NetSearcher(game.variant, bytes(WEIGHTS.itemsize)).search(game, nodes=10, plies=2)


def _learn() -> None:
    from harness.search.learned.learner import PlayerLearner
    from harness.search.learned.searcher import NetSearcher
    from harness.search.learned.selfplay import play_games

    game = Game()
    learner = PlayerLearner(game.variant, [0], None)
    samples = play_games(NetSearcher(game.variant, learner.weights()), [game.line()], 1, 10, [0])
    learner.learn(samples, rate=0.0)


def _fit() -> None:
    import numpy as np

    from harness.search.learned.learner import PlayerLearner
    from harness.search.learned.samples import SAMPLE

    PlayerLearner(Game().variant, [0], None).learn(np.zeros(1, SAMPLE), rate=0.0)


def _deliberate() -> None:
    from harness.search.flip.choice import Deliberation

    for state in (FlipState(), FlipState(phase="P")):
        Deliberation(state, PLACE, Level(), Random(0)).move(flip_bonus=0)
