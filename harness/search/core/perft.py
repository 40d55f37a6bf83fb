"""Counting lines of play with the compiled move generator, on one thread and with no table."""

import numpy as np

from harness.rules import RefereedGame, general_states
from harness.search.core.encoder import encoder_of
from harness.search.core.layout import MAX_MOVES
from harness.search.core.making import make, unmake
from harness.search.core.movegen import generate, mobility
from harness.search.jit import compiled
from harness.search.records import Array, Record

#: The plies that one compiled call covers. Python walks those above, so that Ctrl-C is heard.
COMPILED_DEPTH = 5


@compiled
def _count(rules: Record, position: Record, depth: int, moves: Array, left: Array, undo: Array) -> int:
    """For a depth of 2 or more. The three arrays hold each ply's moves, those to go, and their undoing."""
    total, ply = 0, 0
    left[0] = generate(rules, position, moves[0])
    while ply or left[0]:
        if left[ply]:
            left[ply] -= 1
            undo[ply] = make(rules, position, moves[ply, left[ply]])
            ply += 1
            if ply < depth - 1:
                left[ply] = generate(rules, position, moves[ply])
                continue
            total += mobility(rules, position, moves[ply])[0]
        ply -= 1
        unmake(rules, position, moves[ply, left[ply]], undo[ply])
    return total


class Counter:
    """Making one loads the compiled code, so that `divide` only counts."""

    def __init__(self, game: RefereedGame) -> None:
        self._encoder = encoder_of(game.variant)
        self._rules, self._position = self._encoder.rules, self._encoder.position(general_states(game)[-1])
        self._moves = np.zeros((COMPILED_DEPTH, MAX_MOVES), np.int64)
        self._left, self._undo = np.zeros((2, COMPILED_DEPTH), np.int64)
        self.divide(3)

    def divide(self, depth: int) -> dict[str, int]:
        counts = {}
        for move in self._moves[0, : generate(self._rules, self._position, self._moves[0])].tolist():
            undo = make(self._rules, self._position, move)
            counts[self._encoder.text(move)] = self._perft(depth - 1)
            unmake(self._rules, self._position, move, undo)
        return counts

    def _perft(self, depth: int) -> int:
        if 2 <= depth <= COMPILED_DEPTH:
            return _count(self._rules, self._position, depth, self._moves, self._left, self._undo)
        return sum(self.divide(depth).values()) if depth else 1
