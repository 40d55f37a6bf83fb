"""The learned player."""

from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from harness.counts import format_count
from harness.engine.replies import Search
from harness.game import Game
from harness.players.clocks import Clocks
from harness.players.nets import Net
from harness.players.player import Unchecked
from harness.store.records import LEARNED, Evaluation
from harness.store.tables import NO_TABLES, StoredTables

if TYPE_CHECKING:
    from harness.search.learned.searcher import Thought


#: In Elo: what it pays to keep a game alive against another player.
CONTEMPT = 50


@dataclass(frozen=True)
class LearnedPlayer(Unchecked):
    net: Net
    nodes: int
    label: str = ""
    contempt: int = CONTEMPT
    #: Search a forced move too, for the sake of its score.
    scores_forced_moves: bool = False
    tables: StoredTables = NO_TABLES

    @property
    def name(self) -> str:
        return self.label or f"{LEARNED}:{format_count(self.nodes)}"

    @property
    def digest(self) -> str:
        """Of all that its play depends on, but the budget."""
        return f"{self.net.digest}+{self.tables.digest}" if self.tables else self.net.digest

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

        return searcher_for(game.variant, self.net.weights, self.tables).search(game, nodes, plies, contempt)
