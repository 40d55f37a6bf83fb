"""A certificate: a strategy by which one side wins against every defence."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.errors import UnsupportedError
from harness.rules.catalog import Catalog
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.rules.variant import FEWER_PIECES, Variant, referee_for

#: The most moves that a certificate may hold.
MAX_MOVES = 5_000_000

#: A move, and the number of the node that proves the position after it. None if the move ends the game.
Link = tuple[str, int | None]


@dataclass(frozen=True)
class Certificate:
    """The claim that `attacker` wins from the end of `line`, and the nodes that are to bear it out.

    A node has one link where the attacker is to move, and one for each legal move where the defender is.
    Node 0 is the root. There are no nodes if the game is already over.
    """

    variant: Variant
    line: Line
    attacker: Side
    nodes: Sequence[Sequence[Link]]

    @property
    def size(self) -> int:
        """The number of moves."""
        return sum(map(len, self.nodes))

    @property
    def claim(self) -> str:
        start = referee_for(self.variant).start()
        from_start = self.line.fen == referee_for(self.variant).fen(start)
        where = (
            f"after {' '.join(self.line.moves)}" if from_start and self.line.moves else f"from {self.line}"
        )
        catalog = Catalog({})
        redefined = self.variant.name in catalog.names() and catalog.load(self.variant.name) != self.variant
        return f"{self.attacker.title()} wins in {'a redefined ' * redefined}{self.variant.name} {where}"


def require_provable(variant: Variant) -> None:
    if variant.is_8x8:
        raise UnsupportedError(f"proofs are for the xiangqi board, and {variant.name} is not played on it")
    if variant.stall == FEWER_PIECES:
        raise UnsupportedError(f"neither the solver nor the checker knows --stall {FEWER_PIECES}")
