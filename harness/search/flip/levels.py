"""The bots' levels. docs/flip.md describes how they think. This much needs no Numba."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Level:
    #: Each option's worth is off by up to this much.
    noise: int = 0
    #: Sees threats only roughly.
    rough: bool = False
    #: Follows the best options through the worst reply and its own best answer.
    deep: bool = False


LEVELS = {"easy": Level(noise=60, rough=True), "normal": Level(noise=8), "hard": Level(deep=True)}
