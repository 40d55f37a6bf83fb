"""The rule situations of a variant, by which a fuzz run shows what it has tested."""

from collections.abc import Iterable
from functools import lru_cache

from harness.rules.game import Game
from harness.rules.variant import Variant


class Situations:
    def __init__(self, variant: Variant) -> None:
        #: Those that can arise in this variant, endings included, each with a few words on it.
        self.possible: dict[str, str] = {}

    def shown(self, game: Game) -> Iterable[str]:
        """Those that the game's position shows, apart from its ending."""
        return ()


situations_for = lru_cache(maxsize=64)(Situations)
