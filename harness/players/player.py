"""What the game loop asks of a player. Each is a small value that can be sent to a worker."""

from dataclasses import dataclass
from random import Random
from typing import Protocol

from harness.engine.known_fault import KnownFault
from harness.game import Game
from harness.players.clocks import Clocks
from harness.rules.general.move_order import in_seeded_order
from harness.store.records import Evaluation


class Player(Protocol):
    @property
    def name(self) -> str:
        """As the command line spells it, and as records show it."""

    def begin(self, game: Game) -> None:
        """Forget the last game."""

    def confirm(self, game: Game) -> KnownFault | None:
        """Raise DisagreementError unless this player sees the position as the referee does.

        A known fault of the engine is returned instead.
        """

    def choose(self, game: Game, rng: Random, clocks: Clocks | None = None) -> tuple[str, Evaluation | None]:
        """A legal move, and what its search found if there was one.

        `rng` is the player's own, and has no bearing on chance in the game.
        """


class Unchecked:
    """A player that takes its moves from the referee, and so has nothing to confirm or to forget."""

    def begin(self, game: Game) -> None:
        pass

    def confirm(self, game: Game) -> None:
        pass


@dataclass(frozen=True)
class RandomPlayer(Unchecked):
    """Every legal move is as likely as any other."""

    name: str = "random"

    def choose(self, game: Game, rng: Random, clocks: Clocks | None = None) -> tuple[str, None]:
        return rng.choice(in_seeded_order(game.referee, game.state)), None
