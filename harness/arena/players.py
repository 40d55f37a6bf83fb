"""Players. Each is a small value that can be sent to a worker."""

from dataclasses import dataclass
from random import Random
from typing import Protocol

from harness.arena.engines import VettedEngine, running_engine
from harness.counts import format_count
from harness.engine.agreement import Disagreement, DisagreementError, require_agreement
from harness.engine.uci import Engine
from harness.errors import quoted
from harness.rules.game import Game
from harness.store.records import Evaluation


class Player(Protocol):
    @property
    def name(self) -> str:
        """As the command line spells it, and as records show it."""

    def begin(self, game: Game) -> None:
        """Forget the last game."""

    def confirm(self, game: Game) -> None:
        """Raise DisagreementError unless this player sees the position as the referee does."""

    def choose(self, game: Game, rng: Random) -> tuple[str, Evaluation | None]:
        """A legal move. `rng` is the player's own, and has no bearing on chance in the game."""


@dataclass(frozen=True)
class RandomPlayer:
    """Every legal move is as likely as any other."""

    name: str = "random"

    def begin(self, game: Game) -> None:
        pass

    def confirm(self, game: Game) -> None:
        pass

    def choose(self, game: Game, rng: Random) -> tuple[str, None]:
        return rng.choice(game.referee.legal_moves(game.state)), None


@dataclass(frozen=True)
class EnginePlayer:
    engine: VettedEngine
    nodes: int
    #: Clear the table only between games, and search forced moves in full, since they fill it too.
    keep_hash: bool = False
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or f"engine:{format_count(self.nodes)}"

    def _process(self, game: Game) -> Engine:
        return running_engine(self.engine.spec, game.variant, self.engine.identity)

    def begin(self, game: Game) -> None:
        self._process(game).new_game()

    def confirm(self, game: Game) -> None:
        require_agreement(game, self._process(game))

    def choose(self, game: Game, rng: Random) -> tuple[str, Evaluation]:
        legal = game.legal_moves()
        nodes = self.nodes if self.keep_hash or len(legal) > 1 else 1
        search = self._process(game).search(game.line(), nodes, keep_hash=self.keep_hash)
        if search.move is None or search.move not in legal:
            chosen = (search.move,) if search.move else ()
            detail = f"At {format_count(nodes)} nodes it answered {quoted(search.move or '(none)')}."
            raise DisagreementError(Disagreement.at(game, "illegal-move", detail, only_engine=chosen))
        return search.move, Evaluation(len(game.moves) + 1, search.score, search.depth)
