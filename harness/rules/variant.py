"""A variant as a value that can be stored or sent to a worker, and the referee that it stands for."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from harness import defaults
from harness.errors import InputError, UnsupportedError, located, quoted, suggestion
from harness.rules.chessboard.names import NAMES as CHESS_VARIANTS
from harness.rules.flip.referee import FLIP_RULES, PLACE, FlipReferee
from harness.rules.ini import parse_ini
from harness.rules.protocol import Referee
from harness.rules.xiangqi.referee import XiangqiReferee
from harness.rules.xiangqi.stanza import BASE, clean_text, clean_values, switches_from
from harness.rules.xiangqi.switches import Switches

FEWER_PIECES = "fewer-pieces"
STALL_RULES = ("draw", FEWER_PIECES)
#: The variants that need no stanza, because the engine has them too.
BUILT_IN = (BASE, *CHESS_VARIANTS)
#: The one variant that has neither a stanza nor an engine.
FLIP_XIANGQI = "flipxiangqi"
MAX_TURN_LIMIT = 1000


@dataclass(frozen=True)
class Variant:
    """A whole rule set. Get one from `load_variant`."""

    name: str
    #: The cleaned stanza with its parents folded in. It is empty for a built-in variant.
    stanza: str = ""
    #: What becomes of a game that stalls: one of STALL_RULES.
    stall: str = "draw"
    #: The user's file that it was loaded with. It serves messages, and is never stored.
    ini: str | None = field(default=None, compare=False, repr=False)
    #: These two are for flip xiangqi alone.
    flip_rule: str = field(default=PLACE, repr=False)
    turn_limit: int = field(default=defaults.TURN_LIMIT, repr=False)

    @property
    def is_flip(self) -> bool:
        return not self.stanza and self.name == FLIP_XIANGQI

    @property
    def slug(self) -> str:
        """The name, and whatever changes the rules besides a stanza, for the name of a file."""
        if self.is_flip:
            return f"{self.name}-{self.flip_rule}" + f"-{self.turn_limit}" * (
                self.turn_limit != Variant.turn_limit
            )
        return f"{self.name}-{self.stall}" if self.stall == FEWER_PIECES else self.name

    @property
    def is_8x8(self) -> bool:
        """A stanza is always for the xiangqi board, even if it bears the name of an 8x8 variant."""
        return not self.stanza and self.name in CHESS_VARIANTS

    def __str__(self) -> str:
        if self.is_flip:
            limit = f", {self.turn_limit} turns" * (self.turn_limit != Variant.turn_limit)
            return f"{self.name} ({self.flip_rule}{limit})"
        return f"{self.name} with the {self.stall} rule" if self.stall == FEWER_PIECES else self.name


@lru_cache(maxsize=64)
def referee_for(variant: Variant) -> Referee[Any]:
    """The variant's referee. A variant may come from a stored file, so everything in it is checked."""
    if variant.stall not in STALL_RULES:
        raise InputError(
            f"{quoted(variant.stall)} is no stall rule. {suggestion(variant.stall, STALL_RULES)}"
        )
    if variant.is_flip:
        return _flip_referee(variant)
    if (variant.flip_rule, variant.turn_limit) != (Variant.flip_rule, Variant.turn_limit):
        raise InputError(f"the flip rule and the turn limit are for {FLIP_XIANGQI}, not for {variant.name}")
    if not variant.stanza and variant.name not in BUILT_IN:
        raise InputError(f"{quoted(variant.name)} is not built in, and has no stanza")
    if variant.is_8x8:
        return _chess_referee(variant)
    switches = switches_from(stanza_values(variant)) if variant.stanza else Switches()
    referee = XiangqiReferee(switches, fewer_pieces=variant.stall == FEWER_PIECES)
    with located("startFen"):
        referee.parse_fen(switches.start_fen)
    return referee


def _flip_referee(variant: Variant) -> FlipReferee:
    _refuse_stall_rule(variant)
    if variant.flip_rule not in FLIP_RULES:
        raise InputError(
            f"{quoted(variant.flip_rule)} is no flip rule. {suggestion(variant.flip_rule, FLIP_RULES)}"
        )
    if not 1 <= variant.turn_limit <= MAX_TURN_LIMIT:
        raise InputError(f"the turn limit must be from 1 to {MAX_TURN_LIMIT}")
    return FlipReferee(variant.flip_rule, variant.turn_limit)


def refuse_chance(variant: Variant, who: str) -> None:
    """For the engine and the solver."""
    if variant.is_flip:
        raise UnsupportedError(
            f"{who} cannot take {variant.name}, since it is a game of chance",
            f"Try `harness match hard easy --variant {variant.name}`.",
        )


def _refuse_stall_rule(variant: Variant) -> None:
    if variant.stall == FEWER_PIECES:
        raise InputError(
            f"--stall {FEWER_PIECES} is for the xiangqi board, not for {variant.name}. Leave it out."
        )


def _chess_referee(variant: Variant) -> Referee[Any]:
    _refuse_stall_rule(variant)
    from harness.rules.chessboard.referee import ChessReferee  # python-chess is slow to import.

    return ChessReferee(variant.name)


def stanza_values(variant: Variant) -> dict[str, str]:
    """The keys and values of the variant's stanza."""
    if not variant.stanza:
        return {}
    stanzas = parse_ini(variant.stanza, "the stored stanza")
    values = clean_values(entry for stanza in stanzas.values() for entry in stanza.entries)
    if variant.name not in stanzas or variant.stanza != clean_text(variant.name, values):
        raise InputError(f"the stored stanza of {quoted(variant.name)} has been edited")
    return values
