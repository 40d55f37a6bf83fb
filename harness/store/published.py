"""The files of the published study, "Anti Xiangqi Is a Draw" (brianhliou/anti-xiangqi)."""

from typing import Any

from msgspec import Struct

from harness.counts import format_count
from harness.errors import InputError, quoted
from harness.rules import Side, Variant, load_variant
from harness.rules.variant import FEWER_PIECES
from harness.rules.xiangqi import START_FEN
from harness.store.records import GameRecord, distinct
from harness.store.schema import Words, conform, words

#: The study's flavours, and our names for them.
FLAVOURS = {"antichess": "antixiangqi", "codrus": "codrusxiangqi", "losers": "losersxiangqi"}


class _Rules(Struct):
    rules: Words = ""


class _Row(Struct):
    leaf: int
    opening: Words
    moves: Words
    reason: str
    winner: Side | None = None
    plies: int | None = None


class _Sweep(Struct):
    rows: list[_Row]
    nodes: int | None = None


def published_variant(data: dict[str, Any]) -> Variant:
    """The variant that a file's `rules` list names. It is antichess where the list names none."""
    name, stall = FLAVOURS["antichess"], "draw"
    stated: dict[str, str] = {}
    for rule in words(conform(data, _Rules).rules):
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
    sweep, games = conform(data, _Sweep), []
    engine = f"engine:{format_count(sweep.nodes)}" if sweep.nodes else "engine"
    players = {"red": engine, "black": engine}
    for number, row in enumerate(sweep.rows, 1):
        if row.plies not in (None, len(moves := words(row.moves))):
            raise InputError(f"row {number}: `plies` is {row.plies}, but there are {len(moves)} moves")
        opening = words(row.opening)
        games.append(GameRecord(row.leaf, START_FEN, players, opening, moves, row.winner, row.reason))
    return distinct(games)
