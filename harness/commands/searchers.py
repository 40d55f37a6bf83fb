"""The option that gives the engine a net, or puts the learned player in its place."""

import re
from dataclasses import replace
from pathlib import Path

from harness.commands.base import Command, R
from harness.commands.options import Type, option
from harness.counts import parse_count
from harness.errors import InputError, OptionError, quoted
from harness.players.engine import Limits
from harness.players.spec import PlayerSpec
from harness.report.text.games import engine_caveat
from harness.rules import Variant
from harness.store.records import LEARNED


def _parse_learned(text: str, others: tuple[str, ...] = ()) -> PlayerSpec:
    """As in a match, but the nodes may be left out."""
    kind, _, rest = text.strip().partition(":")
    nodes, _, folder = rest.partition(":") if rest[:1].isdigit() else ("", "", rest.removeprefix(":"))
    if kind.lower() != LEARNED:
        names = ", ".join((*others, LEARNED))
        raise InputError(f"{quoted(text)} is none of {names}, learned:NODES and learned:NODES:DIR")
    try:
        return PlayerSpec(LEARNED, Limits(parse_count(nodes) if nodes else 0), folder or None)
    except InputError as error:
        raise InputError(f"{error}\nIf that is a folder, begin it with ./") from None


def _parse_player(text: str) -> PlayerSpec | None:
    """None stands for the engine as it is."""
    kind, _, rest = text.strip().partition(":")
    if kind.lower() != "engine":
        return _parse_learned(text, ("engine", "engine:option.EvalFile=FILE"))
    if not rest:
        return None
    has_nodes = rest[0].isdigit() or re.search(r"(^|,)\s*nodes\s*=", rest, re.IGNORECASE)
    given = PlayerSpec.parse(text if has_nodes else f"engine:1,{rest}")
    settings = (("EvalFile", str(given.eval_file)),) if given.eval_file else ()
    plain = PlayerSpec("engine", Limits(given.limits.nodes), settings=settings)
    if replace(given, settings=settings) != plain or len(given.settings) > len(settings):
        raise InputError("here the engine takes only its nodes and option.EvalFile=FILE. A match takes more.")
    return plain if has_nodes else replace(plain, limits=Limits())


def _in_plan(player: PlayerSpec | None, folder: Path) -> PlayerSpec | None:
    if player and player.eval_file:
        return replace(player, settings=(("EvalFile", str(folder / player.eval_file)),))
    return player and replace(player, path=player.path and str(folder / player.path))


PLAYER = Type("PLAYER", _parse_player, in_plan=_in_plan)
GUIDE = Type("learned[:NODES][:DIR]", _parse_learned, in_plan=_in_plan)


class WithPlayer(Command[R]):
    player: PlayerSpec | None = option(
        PLAYER,
        "Who searches: engine:option.EvalFile=FILE for the engine with a net, or learned[:NODES][:DIR].  "
        "[default: engine]",
    )

    @property
    def is_learned(self) -> bool:
        return self.player is not None and not self.player.is_engine

    @property
    def eval_file(self) -> Path | None:
        return self.player.eval_file if self.player else None

    def move_budget(self, nodes: int | None, default: int | None = None) -> int:
        """From --nodes or from the player's name."""
        own = self.player and self.player.limits.nodes
        if own and nodes not in (None, own):
            raise OptionError("{nodes} and {player} give different budgets. Leave one out.")
        if not (found := nodes or own or default):
            raise OptionError(f"{self.command_name()} needs {{nodes}}")
        return found

    def check_player(self, variant: Variant) -> None:
        if self.player:
            self.player.check(variant)

    def caveat(self, variant: Variant) -> str:
        return "" if self.is_learned else engine_caveat(variant)
