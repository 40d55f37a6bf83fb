"""The bots as players. docs/flip.md describes how they think."""

from dataclasses import dataclass
from random import Random

from harness.rules.game import Game

#: What a flip gains for each turn since anyone flipped. A soldier is worth 15.
DEFAULT_FLIP_BONUS = 5


@dataclass(frozen=True)
class Level:
    #: Each option's worth is off by up to this much.
    noise: int = 0
    #: Sees threats only roughly.
    rough: bool = False
    #: Follows the best options through the worst reply and its own best answer.
    deep: bool = False


LEVELS = {"easy": Level(noise=60, rough=True), "normal": Level(noise=8), "hard": Level(deep=True)}


@dataclass(frozen=True)
class Bot:
    name: str
    flip_bonus: int = DEFAULT_FLIP_BONUS

    def begin(self, game: Game) -> None:
        pass

    def confirm(self, game: Game) -> None:
        pass

    def choose(self, game: Game, rng: Random) -> tuple[str, None]:
        from harness.arena.bots.choice import Deliberation  # It brings Numba with it.

        thought = Deliberation(game.state, game.variant.flip_rule, LEVELS[self.name], rng)
        return thought.move(self.flip_bonus), None
