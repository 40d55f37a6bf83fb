"""The rule situations of a variant, by which a fuzz run shows what it has tested and steers toward the rest.

A situation counts only where it shows in the move list: a blocked leg is not tested while a compulsory
capture elsewhere forbids the horse's quiet moves anyway.
"""

from functools import lru_cache
from typing import cast

from harness.diff.situations.mechanisms import situations_of
from harness.diff.situations.pieces import PieceSituations
from harness.diff.situations.scene import Scene
from harness.rules.game import Game
from harness.rules.protocol import Diffable
from harness.rules.variant import Variant, general_referee, referee_for


class Situations:
    def __init__(self, variant: Variant) -> None:
        self._referee = general_referee(variant)
        self._pieces, self._mechanisms = PieceSituations(self._referee), situations_of(self._referee)
        #: Those that can arise in this variant, endings included, each with a few words on it.
        self.possible = {
            **self._pieces.possible,
            **{situation.name: situation.words for situation in self._mechanisms},
            **{reason.value: "ending" for reason in cast(Diffable, referee_for(variant)).reasons()},
        }

    def shown(self, game: Game) -> list[str]:
        """Those that the game's position shows, apart from its ending."""
        referee = self._referee
        state = game.state if game.referee is referee else referee.fens.parse(game.fen())[0]
        if not referee.legal_moves(state):
            return []
        scene = Scene(referee, state)
        of_pieces = self._pieces.shown(state, compelled=scene.compelled)
        return [*sorted(of_pieces), *(each.name for each in self._mechanisms if each.shows(scene))]


situations_for = lru_cache(maxsize=64)(Situations)
