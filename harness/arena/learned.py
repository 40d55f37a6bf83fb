"""The learned player."""

import logging
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from harness.arena.clocks import Clocks
from harness.arena.nets import Net
from harness.arena.workers import LocalWorkers
from harness.counts import format_count
from harness.engine.replies import Search
from harness.rules.game import Game
from harness.search.cache import cache_folder, is_compiled
from harness.store.records import LEARNED, Evaluation

if TYPE_CHECKING:
    from harness.search.learned.searcher import Thought

log = logging.getLogger(__name__)

#: In Elo: what it pays to keep a game alive against another player.
CONTEMPT = 50


@dataclass(frozen=True)
class LearnedPlayer:
    net: Net
    nodes: int
    label: str = ""
    contempt: int = CONTEMPT
    #: Search a forced move too, for the sake of its score.
    scores_forced_moves: bool = False

    @property
    def name(self) -> str:
        return self.label or f"{LEARNED}:{format_count(self.nodes)}"

    def begin(self, game: Game) -> None:
        pass

    def confirm(self, game: Game) -> None:
        pass

    def choose(self, game: Game, rng: Random, clocks: Clocks | None = None) -> tuple[str, Evaluation | None]:
        legal = game.referee.legal_moves(game.state)
        if len(legal) == 1 and not self.scores_forced_moves:
            return legal[0], None
        thought = self.think(game, self.nodes, contempt=self.contempt)
        return thought.line[0], Evaluation(len(game.moves) + 1, thought.score, thought.depth)

    def search_move(self, game: Game, move: str, plies: int = 1) -> Search:
        """With the whole budget for that one move. The score is the mover's."""
        mover = game.turn
        game.push(move)
        try:
            if outcome := game.outcome():
                return Search(move, {None: "cp 0", mover: "mate 1"}.get(outcome.winner, "mate -1"))
            reply = self.think(game, self.nodes, plies)
        finally:
            game.pop()
        unit, number = reply.score.split()
        # A mate for the mover comes one of its moves later than the reply counts it.
        score = f"{unit} {-int(number) + (unit == 'mate' and int(number) < 0)}"
        return Search(move, score, line=(move, *reply.line))

    def think(self, game: Game, nodes: int, plies: int = 1, contempt: int = 0) -> "Thought":
        from harness.search.learned.searcher import searcher_for  # It brings Numba with it.

        return searcher_for(game.variant, self.net.weights).search(game, nodes, plies, contempt)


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
