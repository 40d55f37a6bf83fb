"""Players as the command line names them: `random`, `engine:100k`, `engine:100k:PATH`."""

from dataclasses import dataclass, replace
from pathlib import Path

from harness.arena.players import EnginePlayer, Player, RandomPlayer
from harness.arena.setup import Setup
from harness.counts import format_count, parse_count
from harness.errors import InputError, located, quoted, suggestion


@dataclass(frozen=True)
class Entrant:
    kind: str
    nodes: int = 0
    #: An engine's own binary.
    path: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Entrant":
        kind, _, rest = text.strip().partition(":")
        nodes, _, path = rest.partition(":")
        if kind.lower() == "engine" and nodes:
            with located(f"player {quoted(text)}"):
                return cls("engine", parse_count(nodes), path or None)
        if kind.lower() == "random" and not rest:
            return cls("random")
        hint = suggestion(
            text, ["random", "engine:100k"], otherwise="Write random, engine:NODES or engine:NODES:PATH."
        )
        raise InputError(f"{quoted(text)} is not a player. {hint}")

    @property
    def name(self) -> str:
        """Free of local paths, since run folders hold it."""
        parts = (self.kind, format_count(self.nodes) if self.nodes else "", Path(self.path or "").name)
        return ":".join(filter(None, parts))

    def player(self, setup: Setup) -> Player:
        if self.kind == "random":
            return RandomPlayer()
        spec = replace(setup.engine, path=self.path or setup.engine.path)
        return EnginePlayer(replace(setup, engine=spec).vetted_engine(), self.nodes, label=self.name)
