"""The games on offer, and a new room from a player's choice among them."""

import logging
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from harness.analysis.chain import walk_chain
from harness.counts import format_count
from harness.errors import InputError, UnsupportedError, quoted, suggestion
from harness.play.limits import Refusal
from harness.play.messages import Message
from harness.play.room import FRIEND, Room, Seat
from harness.play.scoring import WIN_SCORES
from harness.report.boards import board_kind
from harness.rules.catalog import DEFAULT_VARIANT, Catalog, with_flip_settings
from harness.rules.descriptions import in_words
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.rules.stanza.ini import read_ini
from harness.rules.variant import FLIP_XIANGQI, Variant
from harness.store.sources import RuleChoice

log = logging.getLogger(__name__)


class Menu:
    """Flip xiangqi and every variant on the xiangqi board. `choice` names the one that is offered first."""

    def __init__(self, choice: RuleChoice) -> None:
        own = read_ini(choice.ini) if choice.ini else {}
        catalog = Catalog(own)
        self.first = choice.name or next(reversed(own), DEFAULT_VARIANT)
        if catalog.load(self.first).is_8x8:
            raise UnsupportedError(
                f"{self.first} is played on the 8x8 board",
                f"Choose a variant of xiangqi, or {FLIP_XIANGQI}.",
            )
        for warning in (warning for name in own if name == self.first for warning in catalog.warnings(name)):
            log.warning("Warning: %s", warning)
        self._variants: dict[str, Variant] = {}
        for name in catalog.names():
            try:
                variant = catalog.load(name)
            except InputError as error:
                log.warning("Warning: %s is left out. %s", name, error)
                continue
            if variant.is_flip:
                self._variants[name] = with_flip_settings(variant, choice.flip_rule, choice.turn_limit)
            elif not variant.is_8x8:
                self._variants[name] = catalog.load(name, choice.stall or "draw")

    def to_json(self) -> dict[str, Any]:
        offered = [
            {**rules_json(variant), "grid": board_kind(variant).grid(Game(variant).fen())}
            for variant in self._variants.values()
        ]
        return {"first": self.first, "variants": offered}

    def variant(self, name: str) -> Variant:
        if name not in self._variants:
            raise Refusal(f"There is no variant {quoted(name)}. {suggestion(name, self._variants)}")
        return self._variants[name]

    def new_room(self, wish: Message, levels: Collection[str], max_nodes: int) -> Room:
        """`levels` are those that the player has unlocked."""
        variant = self.variant(wish.required("variant", str))
        game = _game(with_flip_settings(variant, wish.optional("flip_rule", str), None), wish)
        room = Room(game, wish.required("opponent", str), [Seat(wish.player())], opening=len(game.moves))
        opponents = [*WIN_SCORES, FRIEND] if variant.is_flip else ["engine", FRIEND]
        if room.opponent not in opponents:
            raise Refusal(f"The opponent must be one of {', '.join(opponents)}.")
        if room.opponent == "engine":
            nodes, side = wish.required("nodes", int), wish.required("side", str)
            if not 1 <= nodes <= max_nodes:
                raise Refusal(f"The engine's budget must be from 1 to {max_nodes:,} nodes.")
            if side not in list(Side):
                raise Refusal("The side must be red or black.")
            room.opponent, room.seats[0].side = f"engine:{format_count(nodes)}", Side(side)
        elif room.opponent != FRIEND:
            if room.opponent not in levels:
                raise Refusal(f"Beat the level below to unlock {room.opponent}.", 403)
            room.roll_for_red()
        return room


def _game(variant: Variant, wish: Message) -> Game:
    fen, endpoint = wish.optional("fen", str), wish.optional("endpoint", int)
    if variant.is_flip and (fen, endpoint) != (None, None):
        raise Refusal("Flip xiangqi always begins with an empty field.")
    if endpoint is None:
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


@lru_cache(maxsize=64)
def rules_json(variant: Variant) -> dict[str, Any]:
    flip = {"flip_rule": variant.flip_rule, "turn_limit": variant.turn_limit}
    details = flip if variant.is_flip else {"words": in_words(variant), "stall": variant.stall}
    return {"name": variant.name, "board": board_kind(variant).name, **details}
