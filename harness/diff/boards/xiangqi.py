"""Fuzzing and shrinking on the xiangqi board."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from harness.diff.boards.protocol import Convention
from harness.diff.boards.xiangqi_situations import possible_situations, situations_in
from harness.engine.endings import Ruling
from harness.rules.game import Game
from harness.rules.protocol import DRAW, Reason
from harness.rules.xiangqi.board import EMPTY, KIND_NAMES, MOVES, put
from harness.rules.xiangqi.fen import Position, format_fen, parse_fen
from harness.rules.xiangqi.placement import random_placement
from harness.rules.xiangqi.referee import XiangqiReferee

#: The share of placements whose clock is about to run out.
LATE_CLOCKS = 0.02


def _ends_as_the_clock_runs_out(game: Game, ruling: Ruling) -> bool:
    outcome = game.outcome()
    if not outcome or outcome.reason is not Reason.STALEMATE:
        return False
    return ruling.on_the_board == outcome.value and ruling.by_claim == DRAW


def _hangs_on_chasing(game: Game, ruling: Ruling) -> bool:
    outcome = game.outcome()
    return bool(outcome and outcome.caveat) and not ruling.on_the_board


_STALEMATE_ON_THE_CLOCK = Convention(
    "stalemate-on-the-clock",
    "A stalemate once the clock has run out. The referee and pyffish's game_result judge the stalemate "
    "first; the engine's search calls it a draw.",
    _ends_as_the_clock_runs_out,
)
_CHASING = Convention(
    "chasing-rule",
    "The engine's xiangqi punishes a perpetual chase, and gives more time to a side that is often checked. "
    "The referee has neither rule.",
    _hangs_on_chasing,
)


class XiangqiBoard:
    def __init__(self, referee: XiangqiReferee) -> None:
        self._referee = referee
        self._clock_limit = 2 * referee.switches.move_limit
        self.situations = possible_situations(referee)
        self.conventions = [_STALEMATE_ON_THE_CLOCK, *[_CHASING] * referee.switches.chasing]

    def situations_in(self, game: Game) -> Iterable[str]:
        return situations_in(self._referee, game.state)

    def placement(self, rng: Random) -> str:
        """Mostly few pieces, so that a compulsory capture does not hide every quiet move."""
        least = self._referee.switches.extinction_count + 1
        mover, other = rng.choice([(1, 6), (2, 6), (3, 3), (3, 3), (6, 6), (6, 6), (18, 18)])
        sizes = least + rng.randrange(mover), least + rng.randrange(other)
        position = random_placement(self._referee, rng, sizes, huddle=rng.choice((0, 0.5, 0.9)))
        late = self._clock_limit and rng.random() < LATE_CLOCKS
        clock = max(self._clock_limit - rng.randint(0, 3), 0) if late else 0
        return format_fen(replace(position, clock=clock, fullmove=clock + 1))

    def nearly_drawn(self, game: Game) -> bool:
        state: Position = game.state
        if self._clock_limit and state.clock >= self._clock_limit - 2:
            return True
        return any(earlier.board == state.board for earlier in game.states[-3 : -state.clock - 2 : -2])

    def history_needed(self, state: Position) -> int:
        return state.clock

    def pieces(self, fen: str) -> list[int]:
        return [square for square, piece in enumerate(parse_fen(fen).board) if piece != EMPTY]

    def without(self, fen: str, pieces: Iterable[int]) -> str:
        position = parse_fen(fen)
        board = position.board
        for square in pieces:
            board = put(board, square, EMPTY)
        return format_fen(replace(position, board=board))

    def describe_move(self, fen: str, move: str) -> str:
        if move not in MOVES:
            return "text that is no move"
        board, (origin, target) = parse_fen(fen).board, MOVES[move]
        if board[origin] == EMPTY:
            return "move from an empty square"
        return f"{KIND_NAMES[board[origin].lower()]} {'move' if board[target] == EMPTY else 'capture'}"
