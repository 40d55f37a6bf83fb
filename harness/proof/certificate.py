"""A certificate: a strategy by which one side wins against every defence, or keeps the other from winning."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.errors import InputError
from harness.rules import Line, Side, Variant
from harness.rules.catalog import known_as
from harness.rules.variant import referee_for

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

    Without `wins`, the claim is that the attacker cannot win. It then has every move and the defender one,
    and links may go round in circles. Two such certificates make a draw.
    """

    variant: Variant
    line: Line
    attacker: Side
    nodes: Sequence[Sequence[Link]]
    wins: bool = True

    def __post_init__(self) -> None:
        require_short_opening(self.line)

    @property
    def size(self) -> int:
        """The number of moves."""
        return sum(map(len, self.nodes))

    def heights(self) -> list[int]:
        """For each node that the root leads to, the plies of its longest line. It must be a checked win."""
        heights, stack = [0] * len(self.nodes), [0] if self.nodes else []
        while stack:
            children = [child for _, child in self.nodes[stack[-1]] if child is not None]
            if waiting := [child for child in children if not heights[child]]:
                stack += waiting
            else:
                heights[stack.pop()] = 1 + max((heights[child] for child in children), default=0)
        return heights

    def main_line(self) -> list[str]:
        """The attacker's moves against the longest defence."""
        heights, moves = self.heights(), []
        node: int | None = 0 if self.nodes else None
        while node is not None:
            move, node = max(self.nodes[node], key=lambda link: 0 if link[1] is None else heights[link[1]])
            moves.append(move)
        return moves

    @property
    def claim(self) -> str:
        referee = referee_for(self.variant)
        is_opening = self.line.moves and self.line.fen == referee.fen(referee.start())
        where = f"after {' '.join(self.line.moves)}" if is_opening else f"from {self.line}"
        # A new name may look like a known one, as `chess96O` does.
        rules = str(self.variant) if known_as(self.variant.name) else f"{self.variant} (a user's own rules)"
        return (
            f"{self.variant.sides[self.attacker]} {'wins' if self.wins else 'cannot win'} in {rules} {where}"
        )


def require_short_opening(line: Line) -> None:
    if len(line.moves) > MAX_OPENING:
        raise InputError(f"the opening of a proof is longer than the limit of {MAX_OPENING:,} plies")
