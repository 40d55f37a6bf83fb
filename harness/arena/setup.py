"""What a command works with: the rules, the engine, the workers and the place for its results."""

from dataclasses import dataclass, field
from functools import lru_cache

from harness.arena.engines import VettedEngine
from harness.arena.workers import LocalWorkers, Workers
from harness.engine.handshake import NotFairyError
from harness.engine.other import OtherEngine
from harness.engine.spec import EngineSpec
from harness.engine.vetting import EngineIdentity, build_of, vet
from harness.rules.variant import Variant
from harness.store.folders import Destination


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
