"""A line of play as a plain value: a position, and moves from it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Line:
    fen: str
    moves: tuple[str, ...] = ()
    name: str = field(default="", compare=False)

    def __str__(self) -> str:
        """As UCI's `position fen` takes it, and as a position file holds it."""
        return f"{self.fen} moves {' '.join(self.moves)}" if self.moves else self.fen
