"""Walking through positions from Python."""

import numpy as np

from harness.search.core.encoder import Encoder
from harness.search.core.layout import MAX_MOVES
from harness.search.core.making import play, unmake
from harness.search.core.movegen import generate
from harness.search.jit import compiled
from harness.search.records import Array

_LIST, _PUSH, _POP = range(3)


# Records come in arrays of one, which Numba unboxes twenty times as fast as a bare record.
@compiled
def _act(rules: Array, position: Array, moves: Array, action: int, move: int, given: int) -> tuple[int, int]:
    """The three are one function, so that the code that they share is compiled once."""
    if action == _PUSH:
        return play(rules[0], position[0], move, given)
    if action == _POP:
        unmake(rules[0], position[0], move, given)
        return 0, 0
    return generate(rules[0], position[0], moves), 0


class Cursor:
    """`box` is an array of one position, which `push` and `pop` change."""

    def __init__(self, encoder: Encoder, box: Array) -> None:
        self.encoder, self.box, self.position = encoder, box, box[0]
        self._moves = np.zeros(MAX_MOVES, np.int64)
        self._given = encoder.boxed_rules, box, self._moves

    @property
    def key(self) -> int:
        return int(self.position["key"])

    def moves(self) -> list[int]:
        moves: list[int] = self._moves[: _act(*self._given, _LIST, 0, 0)[0]].tolist()
        return moves

    def push(self, move: int, clock: int) -> tuple[int, int]:
        """Returns what `pop` needs, and the clock after the move."""
        return _act(*self._given, _PUSH, move, clock)

    def pop(self, move: int, undo: int) -> None:
        _act(*self._given, _POP, move, undo)
