"""The files of the published study, "Anti Xiangqi Is a Draw" (brianhliou/anti-xiangqi)."""

from typing import Any

from harness.counts import format_count
from harness.errors import InputError, located, quoted
from harness.rules.catalog import load_variant
from harness.rules.variant import FEWER_PIECES, Variant
from harness.rules.xiangqi import START_FEN
from harness.store.records import GameRecord, distinct
from harness.store.shapes import optional, required, side, words

#: The study's flavours, and our names for them.
FLAVOURS = {"antichess": "antixiangqi", "codrus": "codrusxiangqi", "losers": "losersxiangqi"}


def published_variant(data: dict[str, Any]) -> Variant:
    """The variant that a file's `rules` list names. It is antichess where the list names none."""
    name, stall = FLAVOURS["antichess"], "draw"
    stated: dict[str, str] = {}
    for rule in words(data, "rules") if "rules" in data else ():
        key, _, value = rule.lower().partition("=")
        if stated.setdefault(key, value) != value:
            raise InputError(f"its rules give {quoted(key)} two values")
        if key == "flavour" and value in FLAVOURS:
            name = FLAVOURS[value]
        elif key == "stall" and value.replace("-", "") in ("fewerpieces", "draw"):
            stall = "draw" if value == "draw" else FEWER_PIECES
        # Generals that may not face each other along a file are what a royal general means here.
        elif rule != "facing=file":
            raise InputError(
                f"its rule {quoted(rule)} is unknown. Name the rules with --variant and --stall."
            )
    return load_variant(name, stall=stall)


def published_games(data: dict[str, Any]) -> list[GameRecord]:
    """The games of a sweep file. Each takes its `leaf` number as its id."""
    nodes = optional(data, "nodes", int)
    player = f"engine:{format_count(nodes)}" if nodes else "engine"
    games = []
    for index, row in enumerate(required(data, "rows", list)):
        with located(f"row {index + 1}"):
            moves = words(row, "moves")
            if optional(row, "plies", int) not in (None, len(moves)):
                raise InputError(f"`plies` is {row['plies']}, but there are {len(moves)} moves")
            games.append(
                GameRecord(
                    id=required(row, "leaf", int),
                    start=START_FEN,
                    players={"red": player, "black": player},
                    opening=words(row, "opening"),
                    moves=moves,
                    winner=side(row, "winner"),
                    reason=required(row, "reason", str),
                )
            )
    return distinct(games)
