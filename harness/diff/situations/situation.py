"""A situation: one side of the edge of one rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from harness.diff.situations.scene import Scene
from harness.diff.situations.sketch import Sketch
from harness.game import Game
from harness.rules.protocol import Reason, Side


def _once(_: Side) -> Sequence[Any]:
    return [None]


@dataclass(frozen=True)
class Situation:
    name: str
    words: str
    shows: Callable[[Scene], object]
    #: An attempt at a game that shows it, in one of its forms.
    build: Callable[[Sketch, Any], Game]
    #: For a side, the forms that are each worth a position: the wings of castling, the pieces that can check.
    forms: Callable[[Side], Sequence[Any]] = _once
    #: Whether it is looked for in positions that have no legal move, too.
    when_over: bool = False


def ending(
    reason: Reason, build: Callable[[Sketch, Any], Game], forms: Callable[[Side], Sequence[Any]] = _once
) -> Situation:
    return Situation(
        reason.value, "ending", lambda scene: scene.reason is reason, build, forms, when_over=True
    )


def each_of(*forms: Any) -> Callable[[Side], Sequence[Any]]:
    return lambda _: forms
