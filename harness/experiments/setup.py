"""What a command works with: the rules, the engine, the workers and the place for its results."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from harness.engine.handshake import NotFairyError
from harness.engine.other import OtherEngine
from harness.engine.spec import EngineSpec
from harness.engine.vetting import EngineIdentity, build_of, vet
from harness.errors import located, quoted
from harness.players.bots import Bot
from harness.players.engine import EnginePlayer
from harness.players.learned import LearnedPlayer
from harness.players.nets import find_net
from harness.players.player import Player, RandomPlayer
from harness.players.processes import VettedEngine
from harness.players.spec import PlayerSpec
from harness.rules.variant import Variant
from harness.search.flip.levels import DEFAULT_FLIP_BONUS
from harness.store.folders import Destination
from harness.store.records import LEARNED
from harness.workers.compiling import compile_learned
from harness.workers.local import LocalWorkers, Workers, is_remote


@lru_cache(maxsize=32)
def _vet_once(spec: EngineSpec, variant: Variant, version: object) -> EngineIdentity:
    """A binary may be rebuilt while this process lives."""
    return vet(spec, variant)


@dataclass(frozen=True)
class Setup:
    variant: Variant
    engine: EngineSpec = field(default_factory=EngineSpec)
    workers: Workers = field(default_factory=lambda: LocalWorkers(1))
    destination: Destination = field(default_factory=Destination)
    seed: int = 0
    #: Stands for this one command. Nothing shows that a wrapper's engine is unchanged, so each vets it anew.
    occasion: object = field(default_factory=object, compare=False, repr=False)

    def vetted_engine(self) -> VettedEngine:
        """The engine, once it has shown that it plays this variant, and for the referee's goal."""
        version = self.occasion if self.engine.is_wrapper() else self.engine.build()
        return VettedEngine(self.engine, _vet_once(self.engine, self.variant, version))

    def any_engine(self) -> VettedEngine:
        """A player's own binary may be any engine that knows the game."""
        try:
            return self.vetted_engine()
        except NotFairyError:
            with OtherEngine(self.engine, self.variant) as other:
                identity = EngineIdentity(other.name, "", build_of(other, repeats_searches=False))
                return VettedEngine(self.engine, identity, dialect=other.dialect)

    def player(self, spec: PlayerSpec, flip_bonus: int = DEFAULT_FLIP_BONUS) -> Player:
        if spec.is_bot:
            return Bot(spec.kind, flip_bonus)
        if spec.kind == "random":
            return RandomPlayer()
        if spec.kind == LEARNED:
            net = find_net(spec.path, self.variant)
            if not is_remote(self.workers):
                compile_learned()
            return LearnedPlayer(net, spec.limits.nodes, spec.name)
        spec.require_binary()
        own = replace(self, engine=replace(self.engine, path=spec.path or self.engine.path))
        engine = own.any_engine() if spec.path else own.vetted_engine()
        if spec.settings:
            engine = replace(engine, settings=spec.found_from(Path()).settings)
            with located(f"player {quoted(spec.name)}"):
                engine.start(self.variant).close()
        return EnginePlayer(engine, spec.limits, spec.limits.is_timed, spec.name)
