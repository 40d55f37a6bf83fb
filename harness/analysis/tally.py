"""Counting results."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from harness.rules import Side
from harness.store.records import UNFINISHED, GameRecord


@dataclass(frozen=True)
class Tally:
    red: int
    black: int
    draws: int

    @classmethod
    def of(cls, games: Iterable[GameRecord]) -> "Tally":
        winners = Counter(game.winner for game in games if game.reason != UNFINISHED)
        return cls(winners[Side.RED], winners[Side.BLACK], winners[None])

    @property
    def games(self) -> int:
        return self.red + self.black + self.draws


def endings(games: Iterable[GameRecord]) -> dict[str, int]:
    """How many games ended for each reason, commonest first."""
    return dict(Counter(str(game.reason) for game in games).most_common())
