"""A situation: one side of the edge of one rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from harness.diff.situations.scene import Scene
from harness.diff.situations.sketch import Sketch
from harness.game import Game
from harness.rules import Reason, Side
from harness.rules.general.position import Action

#: An attempt at a game that shows a situation, in one of its forms. None stands for `sketch.game()`.
Builder = Callable[[Sketch, Any], Game | None]
#: For a side, the forms that are each worth a position: the wings of castling, the pieces that can check.
Forms = Callable[[Side], Sequence[Any]]


def each_of(*forms: Any) -> Forms:
    return lambda _: forms


_ONCE = each_of(None)


@dataclass(frozen=True)
class Situation:
    name: str
    words: str
    shows: Callable[[Scene], object]
    build: Builder
    forms: Forms = _ONCE
    #: Whether it is looked for in positions that have no legal move, too.
    when_over: bool = False

    def is_in(self, scene: Scene) -> bool:
        return bool((scene.legal or self.when_over) and self.shows(scene))


def ending(reason: Reason, build: Builder, forms: Forms = _ONCE) -> Situation:
    return Situation(reason.value, "ending", lambda s: s.reason is reason, build, forms, when_over=True)


def checked_by(*actions: Action) -> Callable[[Scene], bool]:
    return lambda scene: any(map(scene.state.came_by, actions)) and scene.in_check
