"""What each kind of board provides."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from harness.engine.endings import Ruling
from harness.rules.game import Game


@dataclass(frozen=True)
class Convention:
    """A known difference over when a game ends, which is no fault of either party."""

    name: str
    description: str
    #: Asked only where the referee's result and pyffish's differ, or pyffish gives two.
    explains: Callable[[Game, Ruling], bool]


class Board(Protocol):
    #: The rule situations that can arise in this variant, endings included, each with a few words on it.
    @property
    def situations(self) -> Mapping[str, str]: ...

    @property
    def conventions(self) -> Sequence[Convention]: ...

    def situations_in(self, game: Game) -> Iterable[str]:
        """Those of `situations` that the game's position shows, apart from its ending."""

    def placement(self, rng: Random) -> str:
        """The FEN of a random position that the referee accepts. Rare situations should turn up often."""

    def nearly_drawn(self, game: Game) -> bool:
        """Whether the clock is within two plies of its limit or past it, or the position is a repetition."""

    def history_needed(self, state: Any) -> int:
        """How many plies back a position could lie and still count towards a repetition."""

    def pieces(self, fen: str) -> Sequence[int]:
        """A number for each piece that `without` can remove."""

    def without(self, fen: str, pieces: Iterable[int]) -> str:
        """The FEN with those pieces gone, and whatever depended on them. The referee may refuse it."""

    def describe_move(self, fen: str, move: str) -> str:
        """The sort of move, legal or not, for grouping: `horse move`, `cannon capture`, `castling`."""
