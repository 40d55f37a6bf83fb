"""The rules that a stanza can change. The defaults are those of the engine's built-in xiangqi."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from harness.rules.protocol import Side
from harness.rules.xiangqi.board import (
    ADVISOR,
    ELEPHANT,
    EVERYWHERE,
    GENERAL,
    HOME_KINDS,
    OWN_HALF,
    PALACE,
    letter,
)
from harness.rules.xiangqi.fen import START_FEN

#: Stands for the whole army among the piece kinds of an extinction rule.
ALL_PIECES = "*"


class Value(StrEnum):
    """What an ending is worth to the side that it befalls."""

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"

    def winner(self, side: Side) -> Side | None:
        return {Value.WIN: side, Value.LOSS: side.other, Value.DRAW: None}[self]


def xiangqi_regions() -> dict[str, frozenset[int]]:
    homes = {GENERAL: PALACE, ADVISOR: PALACE, ELEPHANT: OWN_HALF}
    return {letter(side, kind): home[side] for kind, home in homes.items() for side in Side}


@dataclass(frozen=True)
class Switches:
    start_fen: str = START_FEN
    #: A royal general may not be left open to capture. Otherwise it is a piece like any other.
    royal: bool = True
    #: Royal generals may not face each other along an open line.
    flying_general: bool = True
    must_capture: bool = False
    #: The squares that a piece, by its letter, may stand on. A piece that is not listed goes anywhere.
    regions: Mapping[str, frozenset[int]] = field(default_factory=xiangqi_regions)

    #: A capture also removes the capturer and the eight neighbours, except pieces of immune kinds.
    blast: bool = False
    blast_immune: tuple[str, ...] = ()

    #: The game ends when a side is down to `extinction_count` pieces of any one of `extinction_kinds`.
    extinction_value: Value | None = None
    extinction_kinds: tuple[str, ...] = ()
    extinction_count: int = 0
    checkmate_value: Value = Value.LOSS
    stalemate_value: Value = Value.LOSS
    #: `stalemate_value` goes to the side with fewer pieces, whoever is stalemated.
    stalemate_by_count: bool = False

    #: Full moves without a capture that end the game, or 0 for no limit.
    move_limit: int = 50
    #: The occurrence of a position that ends the game, or 0 for none.
    repetition_limit: int = 3
    repetition_value: Value = Value.DRAW
    perpetual_check_loses: bool = True
    #: The engine's chasing rule is in force. The referee cannot judge it, and says so where it could matter.
    chasing: bool = True

    def region(self, piece: str) -> frozenset[int]:
        return self.regions.get(piece, EVERYWHERE)

    @property
    def guards_stay_home(self) -> bool:
        """Whether no general, advisor or elephant can cross the river."""
        return all(self.region(letter(side, kind)) <= OWN_HALF[side] for side in Side for kind in HOME_KINDS)
