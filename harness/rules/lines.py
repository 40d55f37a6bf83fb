"""A line of play as a plain value: a position, and moves from it."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Line:
    fen: str
    moves: tuple[str, ...] = ()
    name: str = field(default="", compare=False)

    def __str__(self) -> str:
        """As UCI's `position fen` takes it, and as a position file holds it."""
        return f"{self.fen} moves {' '.join(self.moves)}" if self.moves else self.fen


def shift_ranks(move: str, by: int) -> str:
    """A move for, or from, software that counts the ranks otherwise.

    >>> shift_ranks("h2h9", 1)
    'h3h10'
    """
    return re.sub(r"[0-9]{1,2}", lambda rank: str(int(rank[0]) + by), move) if by else move
