"""Keys that stand for others with a value of another type. All but `pawnTypes` are older keys."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from harness.rules.protocol import Side
from harness.rules.stanza.values import (
    BOOLEAN,
    MAX_RANKS,
    PIECES_IN_ORDER,
    RANK,
    Region,
    ValueType,
    whole_ranks,
)


@dataclass(frozen=True)
class Shorthand:
    type: ValueType
    meaning: str
    #: From its value and the board's last rank, the fields of the rule set that it sets.
    fields: Callable[[Any, int], Mapping[str, Any]]


def _ranks_from_each_edge(first: int, last: int, height: int) -> dict[Side, Region]:
    numbers = range(first, last + 1)
    mirrored = (height + 1 - n for n in numbers if n <= height)
    return {Side.RED: whole_ranks(*numbers), Side.BLACK: whole_ranks(*mirrored)}


def _pawn_types(kinds: tuple[str, ...], _: int) -> dict[str, Any]:
    unordered = dict.fromkeys(Side, frozenset(kinds))
    return {
        "promotion_pawn_types": dict.fromkeys(Side, kinds),
        "en_passant_types": unordered,
        "n_move_rule_types": unordered,
    }


#: A later one overrides an earlier, and the keys that they stand for override them all.
SHORTHANDS = {
    "pawnTypes": Shorthand(
        PIECES_IN_ORDER, "Sets `promotionPawnTypes`, `enPassantTypes` and `nMoveRuleTypes`.", _pawn_types
    ),
    "promotionRank": Shorthand(
        RANK,
        "Each side's `promotionRegion` is this rank and those beyond.",
        lambda rank, height: {"promotion_region": _ranks_from_each_edge(rank, MAX_RANKS, height)},
    ),
    "doubleStepRankMin": Shorthand(
        RANK,
        "Each side's `doubleStepRegion` runs from this rank to the second. `doubleStepRank` overrides it.",
        lambda rank, height: {"double_step_region": _ranks_from_each_edge(rank, 2, height)},
    ),
    "doubleStepRank": Shorthand(
        RANK,
        "Each side's `doubleStepRegion` runs from the second rank to this one.",
        lambda rank, height: {"double_step_region": _ranks_from_each_edge(2, rank, height)},
    ),
    "dropOnTop": Shorthand(
        BOOLEAN, "`enclosingDrop = top`.", lambda on_top, _: {"enclosing_drop": "top"} if on_top else {}
    ),
}
