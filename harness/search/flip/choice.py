"""From a state of the game to a bot's move."""

from collections import Counter
from random import Random

import numpy as np

from harness.rules import Side
from harness.rules.flip.board import FILES, NAMES, RANKS
from harness.rules.flip.referee import FLIP, PASS, STRIKE
from harness.rules.flip.state import FlipState
from harness.rules.general.geometry import EMPTY
from harness.rules.xiangqi import KINDS, owner
from harness.search.flip.judgement import NOWHERE, Ints, judge, list_moves, placements
from harness.search.flip.levels import Level


class Deliberation:
    """It sees the state, which says what the pool holds, and nothing that could tell the next draw."""

    def __init__(self, state: FlipState, rule: str, level: Level, rng: Random) -> None:
        self._state, self._level, self._rng, self._may_strike = state, level, rng, rule == STRIKE
        ranks = range(RANKS) if state.mover is Side.RED else reversed(range(RANKS))
        #: The real square behind each one of the board as the bot sees it.
        self._squares = [rank * FILES + file for rank in ranks for file in range(FILES)]
        self._board = np.array([self._code(state.board[square]) for square in self._squares])

    def _code(self, piece: str) -> int:
        if piece == EMPTY:
            return 0
        return (1 + KINDS.index(piece.lower())) * (1 if owner(piece) is self._state.mover else -1)

    def move(self, flip_bonus: int) -> str:
        state = self._state
        if state.in_hand:
            piece = self._code(state.in_hand)
            _, (square, _) = self._best(placements(self._board, piece, self._may_strike), piece)
            return f"{state.in_hand}@{square}"
        if state.just_placed is not None:
            placed = self._squares.index(state.just_placed)
            moves = list_moves(self._board, 1, placed)
            allowed = moves if self._may_strike else moves[self._board[moves[:, 1]] == 0]
            _, (origin, target) = self._best(np.vstack([[placed, placed], allowed]))
            return PASS if origin == target else origin + target
        moves = list_moves(self._board, 1, NOWHERE)
        if not len(moves):
            return FLIP
        worth, (origin, target) = self._best(moves)
        if state.pool and self._flip_worth() + flip_bonus * state.turns_since_flip + self._noise() > worth:
            return FLIP
        return origin + target

    def _flip_worth(self) -> float:
        """The average, over the pool, of the best placement of each kind."""
        pool, total = self._state.pool, 0.0
        for piece, count in Counter(map(self._code, pool)).items():
            options = placements(self._board, piece, self._may_strike)
            total += count * max(self._worths(options, piece, can_flip=len(pool) > 1))
        return total / len(pool)

    def _best(self, options: Ints, piece: int = 0) -> tuple[float, list[str]]:
        # Shuffled, so that where many options are equal, a deep look does not always take the same corner's.
        options = options[self._rng.sample(range(len(options)), len(options))]
        worths = [
            worth + self._noise() for worth in self._worths(options, piece, can_flip=bool(self._state.pool))
        ]
        best = max(worths)
        return best, [NAMES[self._squares[square]] for square in options[worths.index(best)]]

    def _worths(self, options: Ints, piece: int, *, can_flip: bool) -> list[float]:
        worths: list[float] = judge(
            self._board, piece, options, self._level.rough, self._level.deep, can_flip
        ).tolist()
        return worths

    def _noise(self) -> float:
        return self._rng.uniform(-self._level.noise, self._level.noise)
