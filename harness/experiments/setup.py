"""What an experiment works with, beside its spec: the engine, the workers and the place for its results."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from harness.defaults import FLIP_BONUS
from harness.engine.builds import file_hash
from harness.engine.handshake import NotFairyError
from harness.engine.nnue import net_hashes
from harness.engine.other import OtherEngine
from harness.engine.spec import EngineSpec
from harness.engine.vetting import EngineIdentity, build_of, vet
from harness.errors import located, quoted
from harness.players.bots import Bot
from harness.players.engine import EnginePlayer, Limits
from harness.players.learned import LearnedPlayer
from harness.players.nets import find_net
from harness.players.player import Player, RandomPlayer
from harness.players.processes import VettedEngine
from harness.players.spec import PlayerSpec
from harness.rules import Variant
from harness.store.folders import Destination
from harness.store.records import LEARNED
from harness.store.tables import NO_TABLES, StoredTables, find_tables
from harness.workers.compiling import compile_learned
from harness.workers.local import LocalWorkers, Workers, is_remote


class SearcherFields(TypedDict):
    """What a spec says of its rules, and of who searches."""

    variant: Variant
    engines: tuple[EngineIdentity, ...]
    net: str | None
    eval_file: str | None


@lru_cache(maxsize=32)
def _vet_once(spec: EngineSpec, variant: Variant, version: object) -> EngineIdentity:
    """A binary may be rebuilt while this process lives."""
    return vet(spec, variant)


def _with_options(engine: VettedEngine, spec: PlayerSpec, variant: Variant) -> VettedEngine:
    """Once it has shown that it takes them."""
    settings = spec.found_from(Path()).settings
    engine = replace(engine, settings=settings, hashes=net_hashes(settings))
    with located(f"player {quoted(spec.name)}"):
        engine.start(variant).close()
    return engine


@dataclass(frozen=True)
class Setup:
    engine: EngineSpec = field(default_factory=EngineSpec)
    workers: Workers = field(default_factory=lambda: LocalWorkers(1))
    destination: Destination = field(default_factory=Destination)
    #: Who searches, if not the engine as it is: the learned player, or the engine with a net.
    searching: PlayerSpec | None = None
    #: Stands for this one command. Nothing shows that a wrapper's engine is unchanged, so each vets it anew.
    occasion: object = field(default_factory=object, compare=False, repr=False)

    def vetted_engine(self, variant: Variant) -> VettedEngine:
        """The engine, once it has shown that it plays this variant, and for the referee's goal."""
        version = self.occasion if self.engine.is_wrapper() else self.engine.build()
        return VettedEngine(self.engine, _vet_once(self.engine, variant, version))

    def searcher(
        self, variant: Variant, nodes: int, *, keep_hash: bool = False
    ) -> EnginePlayer | LearnedPlayer:
        """The engine or the learned player, to play against itself."""
        spec = self.searching or PlayerSpec("engine")
        if not spec.is_engine:
            return replace(self._learned(spec, variant), nodes=nodes, label="", contempt=0)
        engine, spec = self.vetted_engine(variant), replace(spec, limits=Limits(nodes))
        if not spec.eval_file:
            return EnginePlayer(engine, spec.limits, keep_hash)
        spec.eval_file.stat()
        return EnginePlayer(_with_options(engine, spec, variant), spec.limits, keep_hash, spec.name)

    def searcher_fields(self, variant: Variant) -> SearcherFields:
        spec = self.searching or PlayerSpec("engine")
        if not spec.is_engine:
            player = LearnedPlayer(find_net(spec.path, variant), 0, tables=self.tables(variant))
            return SearcherFields(variant=variant, engines=(), net=player.digest, eval_file=None)
        engine, eval_file = self.vetted_engine(variant), None
        if spec.eval_file:
            eval_file = file_hash(spec.eval_file)
            _with_options(engine, spec, variant)
        return SearcherFields(variant=variant, engines=(engine.identity,), net=None, eval_file=eval_file)

    def player(self, spec: PlayerSpec, variant: Variant, flip_bonus: int = FLIP_BONUS) -> Player:
        if spec.is_bot:
            return Bot(spec.kind, flip_bonus)
        if spec.kind == "random":
            return RandomPlayer()
        if spec.kind == LEARNED:
            return self._learned(spec, variant)
        engine = self._own_engine(spec, variant) if spec.path else self.vetted_engine(variant)
        if spec.settings:
            engine = _with_options(engine, spec, variant)
        return EnginePlayer(engine, spec.limits, spec.limits.is_timed, spec.name)

    def _learned(self, spec: PlayerSpec, variant: Variant) -> LearnedPlayer:
        net = find_net(spec.path, variant)
        if not is_remote(self.workers):
            compile_learned()
        return LearnedPlayer(net, spec.limits.nodes, spec.name, tables=self.tables(variant))

    def tables(self, variant: Variant) -> StoredTables:
        """The endgame tables that a search stops at. A cluster's workers have none."""
        return NO_TABLES if is_remote(self.workers) else find_tables(variant)

    def _own_engine(self, spec: PlayerSpec, variant: Variant) -> VettedEngine:
        """A player's own binary may be any engine that knows the game."""
        spec.require_binary()
        own = replace(self, engine=replace(self.engine, path=spec.path))
        try:
            return own.vetted_engine(variant)
        except NotFairyError:
            with OtherEngine(own.engine, variant) as other:
                identity = EngineIdentity(other.name, "", build_of(other, repeats_searches=False))
                return VettedEngine(own.engine, identity, dialect=other.dialect)
