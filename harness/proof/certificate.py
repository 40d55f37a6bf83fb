"""A certificate: a strategy by which one side wins against every defence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from harness.errors import InputError
from harness.rules.catalog import Catalog
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.rules.variant import Variant, referee_for

#: The most moves that a certificate may hold.
MAX_MOVES = 5_000_000
#: The longest opening. With no clock, the referee's time to play one grows with its square.
MAX_OPENING = 2_000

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

    def __post_init__(self) -> None:
        if len(self.line.moves) > MAX_OPENING:
            raise InputError(f"the opening of a proof is longer than the limit of {MAX_OPENING:,} plies")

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
        return f"{self.attacker.title()} wins in {honest_name(self.variant)} {where}"


@lru_cache(maxsize=64)
def shipped_or_own(variant: Variant) -> Variant:
    """The shipped rules that go by the variant's name, or if there are none, the variant itself."""
    catalog = Catalog({})
    return catalog.load(variant.name, variant.stall) if variant.name in catalog.names() else variant


def honest_name(variant: Variant) -> str:
    """Says so if other rules bear a shipped name."""
    return "a redefined " * (shipped_or_own(variant) != variant) + str(variant)
