"""How a key is declared. The declarations themselves are the fields of `RuleSet`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from harness.rules.protocol import Side
from harness.rules.stanza.values import BOOLEAN, ValueType

COLOURS = {Side.RED: "White", Side.BLACK: "Black"}


class Sides(Enum):
    """How a key that has a value for each side is written."""

    #: Only as `keyWhite` and `keyBlack`.
    APART = auto()
    #: Also as `key`, for both.
    EITHER = auto()
    #: The same, but `key` overrides the other two.
    BOTH_WINS = auto()


@dataclass(frozen=True)
class Key:
    name: str
    type: ValueType
    default: Any
    meaning: str
    sides: Sides | None = None
    #: Names that the engine has given up but still reads, each with the sides that it sets.
    older: Mapping[str, tuple[Side, ...]] = field(default_factory=dict)
    #: It serves a GUI or the engine's evaluation, and changes no rule.
    cosmetic: bool = False
    #: Only the engine's built-in variants can have it.
    built_in: bool = False
    #: rules/words has no sentence of its own for it, and gives `meaning` instead.
    quoted: bool = False

    def spellings(self) -> Iterator[tuple[str, tuple[Side, ...]]]:
        """Each name under which it is read, with the sides that it sets. A later one overrides an earlier."""
        yield from self.older.items()
        if self.sides in (None, Sides.EITHER):
            yield self.name, tuple(Side)
        if self.sides:
            yield from ((self.name + colour, (side,)) for side, colour in COLOURS.items())
        if self.sides is Sides.BOTH_WINS:
            yield self.name, tuple(Side)


def key(
    name: str, type_: ValueType, default: Any, meaning: str, sides: Sides | None = None, **more: Any
) -> Any:
    """A field of `RuleSet`. With `sides`, it maps each side to a value; the default may be such a map."""
    if sides and not isinstance(default, dict):
        default = dict.fromkeys(Side, default)
    declared = Key(name, type_, default, meaning, sides, **more)
    return field(default_factory=lambda: default, compare=not declared.cosmetic, metadata={"key": declared})


def switch(name: str, meaning: str, **more: Any) -> Any:
    """A rule that is off by default, and that `meaning` describes in full."""
    return key(name, BOOLEAN, False, meaning, quoted=True, **more)
