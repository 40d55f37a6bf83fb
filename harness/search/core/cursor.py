"""Walking through positions from Python."""

import numpy as np

from harness.search.core.encoder import Encoder
from harness.search.core.layout import MAX_MOVES
from harness.search.core.making import play, unmake
from harness.search.core.movegen import generate
from harness.search.jit import compiled
from harness.search.records import Array


# Records come in arrays of one, which Numba unboxes twenty times as fast as a bare record.
@compiled
def _push(rules: Array, position: Array, move: int, clock: int) -> tuple[int, int]:
    return play(rules[0], position[0], move, clock)


@compiled
def _pop(rules: Array, position: Array, move: int, undo: int) -> None:
    unmake(rules[0], position[0], move, undo)


@compiled
def _list_moves(rules: Array, position: Array, moves: Array) -> int:
    return generate(rules[0], position[0], moves)


class Cursor:
    """`box` is an array of one position, which `push` and `pop` change."""

    def __init__(self, encoder: Encoder, box: Array) -> None:
        self.encoder, self.box, self.position = encoder, box, box[0]
        self._moves = np.zeros(MAX_MOVES, np.int64)

    @property
    def key(self) -> int:
        return int(self.position["key"])

    def moves(self) -> list[int]:
        moves: list[int] = self._moves[
            : _list_moves(self.encoder.boxed_rules, self.box, self._moves)
        ].tolist()
        return moves

    def push(self, move: int, clock: int) -> tuple[int, int]:
        """Returns what `pop` needs, and the clock after the move."""
        return _push(self.encoder.boxed_rules, self.box, move, clock)

    def pop(self, move: int, undo: int) -> None:
        _pop(self.encoder.boxed_rules, self.box, move, undo)
