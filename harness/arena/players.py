"""Players. Each is a small value that can be sent to a worker."""

from dataclasses import dataclass
from random import Random
from typing import Protocol

from harness.arena.clocks import Clocks, TimeControl
from harness.arena.engines import VettedEngine
from harness.counts import MAX_COUNT, format_count
from harness.engine.agreement import Disagreement, DisagreementError, require_agreement
from harness.engine.other import OtherEngine
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.errors import quoted
from harness.rules.game import Game
from harness.rules.protocol import Side
from harness.store.records import Evaluation


class Player(Protocol):
    @property
    def name(self) -> str:
        """As the command line spells it, and as records show it."""

    def begin(self, game: Game) -> None:
        """Forget the last game."""

    def confirm(self, game: Game) -> None:
        """Raise DisagreementError unless this player sees the position as the referee does."""

    def choose(self, game: Game, rng: Random, clocks: Clocks | None = None) -> tuple[str, Evaluation | None]:
        """A legal move. `rng` is the player's own, and has no bearing on chance in the game."""


@dataclass(frozen=True)
class RandomPlayer:
    """Every legal move is as likely as any other."""

    name: str = "random"

    def begin(self, game: Game) -> None:
        pass

    def confirm(self, game: Game) -> None:
        pass

    def choose(self, game: Game, rng: Random, clocks: Clocks | None = None) -> tuple[str, None]:
        return rng.choice(game.referee.legal_moves(game.state)), None


@dataclass(frozen=True)
class Limits:
    """What ends a search. Any that are given hold together."""

    nodes: int = 0
    depth: int = 0
    #: In milliseconds.
    movetime: int = 0
    tc: TimeControl | None = None

    @property
    def is_timed(self) -> bool:
        return bool(self.movetime or self.tc)

    def arguments(self) -> str:
        """Those of `go`, but for the clocks."""
        return " ".join(f"{name} {value}" for name, value in vars(self).items() if value and name != "tc")

    def patience(self, spec: EngineSpec) -> float:
        """The seconds after which an engine that has no clock is taken to hang."""
        if self.movetime:
            return spec.timeout + self.movetime / 1000
        return spec.search_seconds(self.nodes or min(2 ** (self.depth + 4), MAX_COUNT))


@dataclass(frozen=True)
class EnginePlayer:
    engine: VettedEngine
    limits: Limits
    #: Clear the table only between games, and search forced moves in full, since they fill it too.
    keep_hash: bool = False
    label: str = ""
    seat: int = 0

    @property
    def name(self) -> str:
        return self.label or f"engine:{format_count(self.limits.nodes)}"

    def _process(self, game: Game) -> Engine:
        return self.engine.running(game.variant, self.seat)

    def begin(self, game: Game) -> None:
        self._process(game).new_game()

    def confirm(self, game: Game) -> None:
        if isinstance(engine := self._process(game), OtherEngine):
            engine.confirm(game)
        else:
            require_agreement(game, engine)

    def choose(self, game: Game, rng: Random, clocks: Clocks | None = None) -> tuple[str, Evaluation]:
        legal, engine, side = game.referee.legal_moves(game.state), self._process(game), Side(game.turn)
        limits = self.limits if self.keep_hash or len(legal) > 1 else Limits(nodes=1)
        words, wait = limits.arguments(), limits.patience(engine.spec)
        if clocks and limits.tc:
            words = f"{clocks.limits(side)} {words}".rstrip()
            search = engine.timed(game.line(), words, clocks.allowed(side), on_the_clock=True)
            clocks.charge(side, search.seconds or 0)
        elif limits.movetime:
            search = engine.timed(game.line(), words, wait, on_the_clock=False)
        else:
            search = engine.go(game.line(), words, wait, keep_hash=self.keep_hash)
        if search.move is None or search.move not in legal:
            chosen = (search.move,) if search.move else ()
            detail = f"To `go {words}`, {engine.name} answered {quoted(search.move or '(none)')}."
            raise DisagreementError(Disagreement.at(game, "illegal-move", detail, only_engine=chosen))
        seconds = search.seconds and round(search.seconds, 3)
        return search.move, Evaluation(len(game.moves) + 1, search.score, search.depth, seconds)
