"""The option that puts the learned player in the engine's place."""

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
    """None stands for the engine."""
    return None if text.strip().lower() == "engine" else _parse_learned(text, ("engine",))


def _in_plan(player: PlayerSpec | None, folder: Path) -> PlayerSpec | None:
    return player and replace(player, path=player.path and str(folder / player.path))


LEARNED_PLAYER = Type("learned[:NODES][:DIR]", _parse_player, in_plan=_in_plan)
GUIDE = replace(LEARNED_PLAYER, parse=_parse_learned)


class WithPlayer(Command[R]):
    player: PlayerSpec | None = option(
        LEARNED_PLAYER, "Search with the learned player.  [default: the engine]"
    )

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
        return "" if self.player else engine_caveat(variant)
