"""Single moves in a search's position, for Python to call.

Each takes its records in arrays of one, which Numba unboxes twenty times as fast as a bare record.
"""

from harness.search.core.making import clock_after, make, unmake
from harness.search.core.movegen import generate
from harness.search.jit import Array, compiled


@compiled
def push(rules: Array, search: Array, move: int, clock: int) -> tuple[int, int]:
    clock = clock_after(rules[0], search[0].position, move, clock)
    return make(rules[0], search[0].position, move), clock


@compiled
def pop(rules: Array, search: Array, move: int, undo: int) -> None:
    unmake(rules[0], search[0].position, move, undo)


@compiled
def list_moves(rules: Array, search: Array, moves: Array) -> int:
    return generate(rules[0], search[0].position, moves)
