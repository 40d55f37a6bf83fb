"""Compiling before the work begins, so that the workers do not each do it."""

import logging

from harness import defaults
from harness.game import Game
from harness.rules.protocol import Side
from harness.search.cache import cache_folder, is_compiled
from harness.workers.local import LocalWorkers

log = logging.getLogger(__name__)


def compile_solver() -> None:
    """Compile once, in a process of its own: workers then find the code on disk, and Ctrl-C stays prompt."""
    if cache_folder() is None:
        log.info(
            "No folder can keep the compiled solver, so each run compiles it. NUMBA_CACHE_DIR names one."
        )
    elif not is_compiled("dfpn.advance"):
        log.info("Compiling the solver. This takes under a minute, and happens once.")
        list(LocalWorkers(2).run(_warm_up_solver, [None]))


def _warm_up_solver(_: None) -> None:
    from harness.search.core.perft import Counter
    from harness.search.solver.prover import prove

    game = Game("antixiangqi", "3k5/9/9/9/9/r8/9/9/8R/9 w")
    Counter(game)
    prove(game, Side.RED, 1000, defaults.PROOF_MEMORY)


def compile_learned(*, training: bool = False) -> None:
    """Compile once, in a process of its own: workers then find the code on disk, and Ctrl-C stays prompt."""
    if cache_folder() and not is_compiled("fitting._learn" if training else "alphabeta.stored_move"):
        log.info("Compiling the learned player. This takes under a minute, and happens once.")
        list(LocalWorkers(2).run(_warm_up, [training]))


def _warm_up(training: bool) -> None:
    from harness.search.learned.fitting import Learner
    from harness.search.learned.searcher import Searcher
    from harness.search.learned.selfplay import play_games

    learner = Learner((game := Game()).variant, [0], None)
    searcher = Searcher(game.variant, learner.weights())
    searcher.search(game, 10, 2)
    if training:
        learner.learn(play_games(searcher, [game.line()], 1, 10, [0]), 0.0)
