"""Counting lines of play with the referee."""

from typing import TypeVar

from harness.rules.protocol import Referee

State = TypeVar("State")


def perft(referee: Referee[State], state: State, depth: int) -> int:
    """The number of lines `depth` plies long. As in the engine, a draw does not end a line."""
    if depth == 0:
        return 1
    moves = referee.legal_moves(state)
    if depth == 1:
        return len(moves)
    return sum(perft(referee, referee.play(state, move), depth - 1) for move in moves)


def divide(referee: Referee[State], state: State, depth: int) -> dict[str, int]:
    """`perft`, for each first move."""
    return {move: perft(referee, referee.play(state, move), depth - 1) for move in referee.legal_moves(state)}
