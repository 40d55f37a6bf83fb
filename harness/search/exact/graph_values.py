"""The passes over a graph by which its nodes are valued. Threads may make one over different stretches."""

from harness.search.exact.exploring import edge_constant
from harness.search.exact.layout import ANY_DISTANCE, DECISIVE, MATE, RUN_BITS
from harness.search.exact.lookup import distance, is_decisive
from harness.search.exact.minimax import fold, folded
from harness.search.jit import compiled, inlined
from harness.search.records import Array


@inlined
def _fold_edges(
    edges: Array, quiet: Array, reset: Array, horizon: int, room: tuple[int, int]
) -> tuple[int, int, bool]:
    """`quiet` and `reset` are the nodes' values, after a move that leaves the clock and one that resets it.

    A node's win or loss counts up to `horizon` plies, and an edge's own up to `room`, by whether it resets
    the clock. Also returns whether one did not count.
    """
    best, their_run, is_pending = -MATE, 0, False
    for edge in edges:
        if edge < 0:
            value, resets = edge_constant(edge + 0)
            is_late = distance(value) > room[resets]
        else:
            value = (reset[edge >> 1] if edge & 1 else quiet[edge >> 1]) + 0
            is_late = distance(value) > horizon
        best, their_run = fold(best, their_run, 0 if is_late else value)
        is_pending |= is_late
    return best, their_run, is_pending


@compiled
def revalue(starts: Array, edges: Array, values: Array, plies: int, first: int, last: int) -> int:
    """Settle the wins and losses in one ply more, or with ANY_DISTANCE, lengthen the runs of the draws.

    Returns the number of nodes that have changed or may yet.
    """
    busy = 0
    for node in range(first, last):
        if 0 <= values[node] < DECISIVE and starts[node] < starts[node + 1]:
            own = edges[starts[node] : starts[node + 1]]
            best, their_run, is_pending = _fold_edges(own, values, values, plies, (plies, plies))
            value = folded(best, their_run, values[node] >> RUN_BITS != 0)
            if is_decisive(value) or (plies == ANY_DISTANCE and value != values[node]):
                values[node], is_pending = value, True
            busy += is_pending
    return busy


@compiled
def step_clock(
    starts: Array,
    edges: Array,
    later: Array,
    reset: Array,
    now: Array,
    room: tuple[int, int],
    first: int,
    last: int,
) -> None:
    """The values at one clock, from those at the next and at 0. `now` starts with the ended games'."""
    for node in range(first, last):
        if starts[node] < starts[node + 1]:
            best = _fold_edges(edges[starts[node] : starts[node + 1]], later, reset, ANY_DISTANCE, room)[0]
            now[node] = best if is_decisive(best) else 0
