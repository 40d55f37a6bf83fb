"""Players as the command line names them: `random`, `engine:100k`, `engine:100k:PATH`, `hard`."""

from dataclasses import dataclass, replace
from pathlib import Path

from harness.arena.bots import Bot
from harness.arena.players import EnginePlayer, Player, RandomPlayer
from harness.arena.setup import Setup
from harness.counts import format_count, parse_count
from harness.engine.spec import EngineSpec, runnable
from harness.errors import InputError, UnsupportedError, located, quoted, suggestion
from harness.rules.variant import FLIP_XIANGQI, Variant, refuse_chance
from harness.search.flip.levels import DEFAULT_FLIP_BONUS, LEVELS


@dataclass(frozen=True)
class PlayerSpec:
    kind: str
    nodes: int = 0
    #: An engine's own binary.
    path: str | None = None

    @classmethod
    def parse(cls, text: str) -> "PlayerSpec":
        kind, _, rest = text.strip().partition(":")
        nodes, _, path = rest.partition(":")
        if kind.lower() == "engine" and nodes:
            with located(f"player {quoted(text)}"):
                return cls("engine", parse_count(nodes), path or None)
        if kind.lower() in ("random", *LEVELS) and not rest:
            return cls(kind.lower())
        hint = suggestion(
            text,
            ["random", "engine:100k", *LEVELS],
            otherwise="Write random, engine:NODES, engine:NODES:PATH, easy, normal or hard.",
        )
        raise InputError(f"{quoted(text)} is not a player. {hint}")

    @property
    def name(self) -> str:
        """Free of local paths, since run folders hold it."""
        parts = (self.kind, format_count(self.nodes) if self.nodes else "", Path(self.path or "").name)
        return ":".join(filter(None, parts))

    @property
    def is_bot(self) -> bool:
        return self.kind in LEVELS

    def require_binary(self) -> None:
        if self.path:
            runnable(self.path, str(EngineSpec(self.path)), "the player's path")

    def check(self, variant: Variant) -> None:
        if self.nodes:
            refuse_chance(variant, "Fairy-Stockfish")
        if self.is_bot and not variant.family.has_chance:
            raise UnsupportedError(
                f"the bot {self.kind} plays only {FLIP_XIANGQI}", f"Add --variant {FLIP_XIANGQI}."
            )

    def player(self, setup: Setup, flip_bonus: int = DEFAULT_FLIP_BONUS) -> Player:
        if self.is_bot:
            return Bot(self.kind, flip_bonus)
        if self.kind == "random":
            return RandomPlayer()
        self.require_binary()
        spec = replace(setup.engine, path=self.path or setup.engine.path)
        return EnginePlayer(replace(setup, engine=spec).vetted_engine(), self.nodes, label=self.name)
