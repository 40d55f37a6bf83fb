"""The bots of flip xiangqi as players."""

from dataclasses import dataclass
from random import Random

from harness.defaults import FLIP_BONUS
from harness.game import Game
from harness.players.clocks import Clocks
from harness.players.player import Unchecked
from harness.search.flip.levels import LEVELS


@dataclass(frozen=True)
class Bot(Unchecked):
    name: str
    flip_bonus: int = FLIP_BONUS

    def choose(self, game: Game, rng: Random, clocks: Clocks | None = None) -> tuple[str, None]:
        from harness.search.flip.choice import Deliberation  # It brings Numba with it.

        thought = Deliberation(game.state, game.variant.flip_rule, LEVELS[self.name], rng)
        return thought.move(self.flip_bonus), None
