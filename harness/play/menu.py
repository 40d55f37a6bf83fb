"""The games on offer, and a new room from a player's choice among them."""

import logging
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from random import SystemRandom
from typing import Any

from harness.analysis.chain import walk_chain
from harness.arena.chess960 import can_shuffle, shuffled_game, shuffles_by_default
from harness.counts import format_count
from harness.errors import InputError, UnsupportedError, quoted, suggestion
from harness.game import Game
from harness.play.limits import Refusal
from harness.play.messages import NewRoom
from harness.play.modes import ENGINE, mode_of
from harness.play.room import Room
from harness.play.room_fields import FRIEND, Seat
from harness.players.nets import net_for, net_rules, nnue_variant, read_net
from harness.rules import Line, Variant
from harness.rules.catalog import DEFAULT_VARIANT, OTHER_NAMES, Catalog, with_flip_settings
from harness.rules.stanza.ini import read_ini
from harness.rules.variant import FLIP_XIANGQI
from harness.store.records import LEARNED
from harness.store.sources import RuleChoice

log = logging.getLogger(__name__)


class Menu:
    """Every variant that loads. `choice` names the one that is offered first."""

    def __init__(self, choice: RuleChoice, net: Path | None = None) -> None:
        self._net = net
        own = read_ini(choice.ini) if choice.ini else {}
        self._choice, self._catalog = choice, Catalog(own)
        #: Most are loaded only when someone asks for them.
        self._variants: dict[str, Variant] = {}
        faults: dict[str, InputError] = {}
        for name in own:
            try:
                self._catalog.load(name)
            except InputError as error:
                faults[name] = error
        self._names = [name for name in self._catalog.names() if name not in faults]
        usable = [name for name in own if name not in faults] or list(own) or [DEFAULT_VARIANT]
        self.first = self._catalog.load(choice.name or usable[-1]).name
        if self.first not in self._names:  # Such as atomic960.
            self._names.append(self.first)
        for warning in self._catalog.warnings(self.first) if self.first in own else ():
            log.warning("Warning: %s", warning)
        for name, fault in faults.items():
            log.warning("Warning: %s is left out. %s", name, fault)
        for name in {self.first, FLIP_XIANGQI} - faults.keys():
            self.variant(name)  # A wrong setting is better reported now than in the first game.
        if net:
            self._check_net(net)

    def _check_net(self, net: Path) -> None:
        if (name := nnue_variant(net) if net.is_file() else net_rules(net).name) not in self._names:
            raise InputError(
                f"the net in {net} is for {name}, which is not on offer.\nGive the --ini that defines it."
            )
        if net.is_dir():
            read_net(net, self.variant(name))

    def offered(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "source": self._source(name),
                "also": [other for other, own in OTHER_NAMES.items() if own == name],
            }
            for name in sorted(self._names)
        ]

    def _source(self, name: str) -> str:
        if self._catalog.is_own(name):
            return "own"
        return "shipped" if name in self._catalog.stanzas or name == FLIP_XIANGQI else "built-in"

    def variant(self, name: str) -> Variant:
        """With those of the command line's settings that it can take."""
        if name not in self._names:
            raise Refusal(f"There is no variant {quoted(name)}. {suggestion(name, self._names, most=3)}")
        if name not in self._variants:
            variant, choice = self._catalog.load(name), self._choice
            if "flip_rule" in variant.family.settings:
                variant = with_flip_settings(variant, choice.flip_rule, choice.turn_limit)
            if choice.stall and "stall" in variant.family.settings and not variant.missing_keys:
                variant = self._catalog.load(name, choice.stall)
            self._variants[name] = variant
        return self._variants[name]

    def opponents(self, variant: Variant) -> list[str]:
        learned = [LEARNED] if net_for(variant, self._net) else []
        return [*mode_of(variant).opponents, *learned, FRIEND]

    def new_room(self, wish: NewRoom, levels: Collection[str], max_nodes: int) -> Room:
        """`levels` are those that the player has unlocked."""
        variant = self.variant(wish.variant)
        game = _game(with_flip_settings(variant, wish.flip_rule, None), wish)
        room = Room(game, wish.opponent, [Seat(wish.player)], opening=len(game.moves))
        opponents = self.opponents(game.variant)
        if room.opponent not in opponents:
            raise Refusal(f"The opponent must be one of {', '.join(opponents)}.")
        if room.opponent in (ENGINE, LEARNED):
            nodes, side = wish.nodes, variant.sides.side(wish.side or "")
            if nodes is None or not 1 <= nodes <= max_nodes:
                raise Refusal(f"The engine's budget, nodes, must be from 1 to {max_nodes:,} nodes.")
            if side is None:
                raise Refusal(f"The side must be {variant.sides.red} or {variant.sides.black}.")
            room.opponent, room.seats[0].side = f"{room.opponent}:{format_count(nodes)}", side
        elif room.opponent != FRIEND:
            if room.opponent not in levels:
                raise Refusal(f"Beat the level below to unlock {room.opponent}.", 403)
            room.roll_for_red()
        return room


def _game(variant: Variant, wish: NewRoom) -> Game:
    fen, endpoint = wish.fen, wish.endpoint
    is_chosen = (fen, endpoint) != (None, None)
    if (why := mode_of(variant).fixed_start) and is_chosen:
        raise Refusal(why)
    if wish.shuffle and (is_chosen or not can_shuffle(variant)):
        raise Refusal("Only the usual start of a variant that castles on both wings can be shuffled.")
    if wish.shuffle or (wish.shuffle is None and not is_chosen and shuffles_by_default(variant)):
        game = shuffled_game(variant, SystemRandom())
    elif endpoint is None:
        game = Game(variant, fen)
    elif fen is not None:
        raise Refusal("Give an endpoint or a FEN, not both.")
    elif endpoint in endpoints(variant):
        game = Game.from_line(variant, endpoints(variant)[endpoint])
    else:
        raise Refusal(f"{variant.name} has no endpoint {endpoint} to play from.")
    if outcome := game.outcome():
        raise Refusal(f"In that position the game is already over: {outcome}.")
    return game


@lru_cache(maxsize=64)
def endpoints(variant: Variant) -> dict[int, Line]:
    """Those where the game goes on, numbered as a sweep numbers them."""
    try:
        chain = walk_chain(variant)
    except UnsupportedError:
        return {}
    numbered = enumerate(chain.distinct_endpoints)
    return {number: Line(chain.root.fen, node.opening) for number, node in numbered if not node.outcome}
