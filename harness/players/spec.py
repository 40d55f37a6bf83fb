"""Players as the command line names them: `random`, `engine:100k`, `engine:tc=2+0.02,name=long`, `hard`."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.counts import MAX_COUNT, format_count, parse_count
from harness.engine.options import Settings, names_a_file
from harness.engine.spec import EngineSpec, runnable
from harness.errors import InputError, UnsupportedError, located, quoted, suggestion
from harness.players.clocks import TimeControl
from harness.players.engine import EnginePlayer, Limits
from harness.players.learned import LearnedPlayer
from harness.players.nets import PLAYER, find_net
from harness.players.player import Player
from harness.rules import Variant, refuse_chance
from harness.rules.variant import FLIP_XIANGQI
from harness.search.core.support import core_referee
from harness.search.flip.levels import LEVELS
from harness.store.records import HUMAN, LEARNED
from harness.store.specs import Entrant, PlayerDetails

MAX_NAME_LENGTH = 60
_MAXIMA = {"nodes": MAX_COUNT, "depth": 200, "movetime": 10**8}
_KEYS = (*_MAXIMA, "tc", "cmd", "name", "option.NAME")
#: The options that are known not to bring chance into a search, as `Skill Level` does.
_STEADY = ("hash", "threads", "evalfile", "use nnue")
#: A comma within a value stays there, unless what follows looks like a setting.
_NEXT_SETTING = re.compile(r",(?=\s*(?:\w+|option\.[^=,]+)\s*=)", re.IGNORECASE)


@dataclass(frozen=True)
class PlayerSpec:
    kind: str
    limits: Limits = field(default_factory=Limits)
    #: An engine's own binary, or the folder of a learned player's net.
    path: str | None = None
    label: str = ""
    settings: Settings = ()

    @classmethod
    def parse(cls, text: str) -> "PlayerSpec":
        kind, _, rest = text.strip().partition(":")
        nodes, _, path = rest.partition(":")
        if kind.lower() == "engine" and nodes:
            with located(f"player {quoted(text)}"):
                if "=" in nodes:
                    return _with_settings(rest)
                return cls("engine", Limits(parse_count(nodes)), path or None)
        if kind.lower() == LEARNED and nodes:
            with located(f"player {quoted(text)}"):
                return cls(LEARNED, Limits(parse_count(nodes)), path or None)
        if kind.lower() in ("random", *LEVELS) and not rest:
            return cls(kind.lower())
        forms = "Write random, engine:NODES[:PATH], engine:tc=10+0.1, learned:NODES or a bot."
        hint = suggestion(text, ["random", "engine:100k", "learned:100k", *LEVELS], otherwise=forms)
        raise InputError(f"{quoted(text)} is not a player. {hint}")

    @property
    def name(self) -> str:
        """Free of local paths, since run folders hold it."""
        limits, program = self.limits, Path(self.path or "").name
        if self.label or not (self.settings or limits.depth or limits.is_timed):
            parts = (self.kind, format_count(limits.nodes) if limits.nodes else "", program)
            return self.label or ":".join(filter(None, parts))
        named = {"cmd": program, **vars(limits), "nodes": limits.nodes and format_count(limits.nodes)}
        for key, value in self.settings:
            named[f"option.{key}"] = Path(value).name if names_a_file(key) else value
        return f"{self.kind}:{','.join(f'{key}={value}' for key, value in named.items() if value)}"

    @property
    def is_bot(self) -> bool:
        return self.kind in LEVELS

    @property
    def is_engine(self) -> bool:
        return self.kind == "engine"

    @property
    def searches(self) -> bool:
        """Whether it gives scores, and left to itself would play the same game again."""
        return self.kind in ("engine", LEARNED)

    @property
    def eval_file(self) -> Path | None:
        return next(
            (Path(value) for name, value in self.settings if name.lower() == "evalfile" and value), None
        )

    @property
    def threads(self) -> int:
        given = (value for name, value in self.settings if name.lower() == "threads" and value.isdecimal())
        return int(next(given, "1")[:9])

    def found_from(self, folder: Path) -> "PlayerSpec":
        """With the files that its options name found from `folder`, since the engine starts elsewhere."""
        settings = []
        for name, value in self.settings:
            is_there = names_a_file(name) and value and (folder / value).exists()
            settings.append((name, str((folder / value).absolute()) if is_there else value))
        return replace(self, settings=tuple(settings))

    def require_binary(self) -> None:
        if self.path and self.is_engine:
            runnable(self.path, str(EngineSpec(self.path)), "the player's path")

    def check(self, variant: Variant) -> None:
        if self.is_engine:
            refuse_chance(variant, "Fairy-Stockfish")
        if self.kind == LEARNED:
            core_referee(variant, PLAYER)
            if not self.path:  # In a study, a folder may be written by an earlier step.
                find_net(None, variant)
        if self.is_bot and not variant.family.has_chance:
            raise UnsupportedError(
                f"the bot {self.kind} plays only {FLIP_XIANGQI}", f"Add --variant {FLIP_XIANGQI}."
            )

    def entrant(self, player: Player) -> Entrant:
        """As a run knows the player that was made from this."""
        if isinstance(player, LearnedPlayer):
            return Entrant(self.name, PlayerDetails(nets=(player.digest,)))
        if not isinstance(player, EnginePlayer):
            return Entrant(self.name)
        engine, is_plain = player.engine, self == PlayerSpec(self.kind, Limits(self.limits.nodes), self.path)
        is_free = engine.dialect or any(name.lower() not in _STEADY for name, _ in self.settings)
        details = PlayerDetails(
            plays="" if is_plain else replace(self, label="").name,
            nets=tuple(digest for _, digest in engine.hashes),
            repeatable=not (self.limits.is_timed or self.threads > 1 or is_free),
            unchecked=tuple(engine.dialect.unchecked) if engine.dialect else (),
        )
        return Entrant(self.name, details, engine.identity)


def _with_settings(text: str) -> PlayerSpec:
    given: dict[str, str] = {}
    for place, setting in enumerate(_NEXT_SETTING.split(text.rstrip(", "))):
        key, equals, value = map(str.strip, setting.partition("="))
        key, value = (key, value) if equals or place else ("nodes", key)
        key = f"option.{key[7:]}" if key.lower().startswith("option.") else key.lower()
        if key not in _KEYS and not key.startswith("option."):
            hint = suggestion(key, _KEYS, otherwise=f"The settings are {', '.join(_KEYS)}.")
            raise InputError(f"{quoted(key)} is not a setting. {hint}")
        if key.lower() in map(str.lower, given):
            raise InputError(f"{quoted(key)} is given twice")
        if not (value.isprintable() and (value or key.startswith("option."))):
            raise InputError(f"{quoted(key)} needs a value on one line")
        given[key] = value
    nodes, depth, movetime = (
        parse_count(given[key], 1, most) if key in given else 0 for key, most in _MAXIMA.items()
    )
    limits = Limits(nodes, depth, movetime, TimeControl.parse(given["tc"]) if "tc" in given else None)
    if limits == Limits():
        raise InputError("it needs a limit: tc, nodes, depth or movetime")
    label = given.get("name", "")
    if len(label) > MAX_NAME_LENGTH or label.partition(":")[0] in (HUMAN, LEARNED, "random", *LEVELS):
        raise InputError(
            f"a name may have {MAX_NAME_LENGTH} characters, and may not be another kind of player's"
        )
    options = (
        (key.removeprefix("option."), value) for key, value in given.items() if key.startswith("option.")
    )
    return PlayerSpec("engine", limits, given.get("cmd"), label, tuple(sorted(options)))
