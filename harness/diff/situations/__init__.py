"""The situations in which a variant's rules decide something: how to tell each, and how to build it.

Each mechanism has a file. A situation counts only where it shows in the move list or the result: a blocked
leg is not tested while a compulsory capture elsewhere forbids the horse's quiet moves anyway.
"""

from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any

from harness.diff.situations import (
    captures,
    castling,
    clocks,
    drops,
    en_passant,
    goals,
    kings,
    mates,
    pieces,
    promotion,
    repetitions,
)
from harness.diff.situations.kit import Kit
from harness.diff.situations.scene import Scene
from harness.diff.situations.situation import Situation
from harness.diff.situations.sketch import Sketch, Unbuilt
from harness.game import Game
from harness.rules import Side, Variant, general_states

_FILES = pieces, captures, kings, castling, en_passant, promotion, drops, mates, goals, clocks, repetitions


class Situations:
    def __init__(self, variant: Variant) -> None:
        self._kit = Kit(variant)
        self.all = [each for mechanism in _FILES for each in mechanism.situations(self._kit)]
        #: Those that the variant's rules allow for, each with a few words on it.
        self.possible = {each.name: each.words for each in self.all}

    def shown(self, game: Game) -> list[str]:
        """Those that the game's position shows."""
        scene = Scene(self._kit.referee, general_states(game)[-1])
        return [each.name for each in self.all if each.is_in(scene)]

    def build(self, situation: Situation, side: Side, form: Any, rng: Random, attempts: int) -> Game | None:
        """A game that shows the situation, if one of the attempts comes off."""
        for _ in range(attempts):
            with suppress(Unbuilt):
                sketch = Sketch(self._kit, side, rng)
                game = situation.build(sketch, form) or sketch.game()
                if situation.is_in(Scene(self._kit.referee, game.state)):
                    return game
        return None


situations_for = lru_cache(maxsize=64)(Situations)
