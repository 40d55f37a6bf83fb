"""Every position that can follow some given ones, with its exact value."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import numpy as np

from harness.errors import InputError
from harness.rules.general.position import Position
from harness.search.core.layout import MAX_MOVES
from harness.search.exact import exploring, graph_values
from harness.search.exact.layout import ANY_DISTANCE, MISSING
from harness.search.exact.packing import packing_for
from harness.search.exact.shelf import Shelf
from harness.search.exact.threads import MOST, threads
from harness.search.records import Array

#: The nodes that a thread expands at a time.
BATCH = 2048
MAX_NODES, MAX_EDGES = (1 << 30) - 1, (1 << 32) - 1
#: Beside its code: a node's value, and where its edges start.
_NODE_BYTES = 2 + 4


class OutOfRoomError(InputError):
    """`args` is the number of positions found by then."""


class Graph:
    """It ends at the shelf's tables. With `clocked`, it goes on wherever the clock could change their values.

    `note` is told now and then how far the work has come.
    """

    def __init__(
        self,
        shelf: Shelf,
        roots: Sequence[Position],
        memory: int,
        jobs: int,
        note: Callable[[str], object],
        *,
        clocked: bool = False,
    ) -> None:
        self._shelf, self._encoder, self._memory, self._jobs, self._note = (
            shelf,
            shelf.materials.encoder,
            memory,
            jobs,
            note,
        )
        self._limit = 2 * shelf.variant.rules.n_move_rule
        self._most_plies = (0, self._limit) if clocked else (ANY_DISTANCE, ANY_DISTANCE)
        self._packing = packing_for(shelf.materials, roots).base
        self._words = words = int(self._packing[0]["words"])
        # The system gives these memory only as they fill.
        capacity = min(memory // (8 * words + _NODE_BYTES), MAX_NODES)
        self._codes, self._values = np.zeros((capacity, words), np.int64), np.zeros(capacity, np.int16)
        self._starts = np.zeros(capacity + 1, np.uint32)
        self._edges, self._slots = np.zeros(min(memory // 4, MAX_EDGES), np.int32), np.zeros(1024, np.int32)
        self._work = [np.zeros(1, exploring.WORK) for _ in range(jobs)]
        for work in self._work:
            work["position"] = self._encoder.position(roots[0])
        self.positions = self.moves = 0
        self._probe, self._row = np.zeros(1, exploring.WORK), np.zeros((1, 1 + words), np.int64)
        for root in roots:
            self._edge_to(self._encoder.position(root).base)
            self._row[0, 0] = exploring.NEW
            self._insert(self._row, np.zeros(1, np.int32))
        self._explore()

    @property
    def memory_used(self) -> int:
        return self.positions * (8 * self._words + _NODE_BYTES) + 4 * (self.moves + len(self._slots))

    def _edge_to(self, box: Array) -> int:
        self._probe["position"] = box
        given = self._encoder.boxed_rules, self._packing, self._shelf.shapes, self._probe
        return exploring.find(*given, self._codes, self._slots, self._row[0, 1:], self._most_plies[0])

    def _insert(self, found: Array, edges: Array) -> None:
        most = self.positions + len(found)
        needed = self.memory_used + len(found) * (8 * self._words + _NODE_BYTES + 4)
        slots = max(len(self._slots), 1 << (most * 5 // 4).bit_length())
        if (
            needed + 4 * (slots - len(self._slots)) > self._memory
            or most > MAX_NODES
            or len(edges) < len(found)
        ):
            raise OutOfRoomError(self.positions)
        if slots > len(self._slots):
            self._slots = np.zeros(slots, np.int32)
            for first in range(0, self.positions, MOST):
                exploring.rehash(self._codes, self._slots, first, min(first + MOST, self.positions))
        self.positions = exploring.insert(self._codes, self._slots, found, edges, self.positions)

    def _explore(self) -> None:
        """Breadth first. Threads list the moves of a batch each, and then the new positions are numbered."""
        buffers = [np.zeros((BATCH * MAX_MOVES, 1 + self._words), np.int64) for _ in self._work]
        given, done = (self._encoder.boxed_rules, self._packing, self._shelf.shapes), 0

        def expand(work: Array, found: Array, first: int, last: int) -> tuple[Array, Array]:
            counts, graph = np.zeros(last - first, np.int64), (self._codes, self._slots, self._values)
            total = exploring.expand(*given, work, *graph, (first, last), self._most_plies, counts, found)
            return counts, found[:total]

        with ThreadPoolExecutor(self._jobs) as pool:
            while done < self.positions:
                firsts = range(done, self.positions, BATCH)[: self._jobs]
                lasts = [min(first + BATCH, self.positions) for first in firsts]
                for counts, found in list(pool.map(expand, self._work, buffers, firsts, lasts)):
                    self._insert(found, self._edges[self.moves :])
                    self._starts[done + 1 : done + 1 + len(counts)] = self.moves + np.cumsum(counts)
                    done, self.moves = done + len(counts), self.moves + len(found)
                self._note(f"{self.positions:,} positions found, and {done:,} explored")

    def solve(self) -> None:
        """Value every node, as if no clock ran."""
        arrays = self._starts, self._edges, self._values
        with threads(self._jobs) as spread:
            for plies in count():
                self._note(f"{self.positions:,} positions, settled up to {plies} plies")
                if not sum(spread(partial(graph_values.revalue, *arrays, plies), self.positions)):
                    break
            find_runs = partial(graph_values.revalue, *arrays, ANY_DISTANCE)
            while self._encoder.rules["harassment"] and sum(spread(find_runs, self.positions)):
                self._note("looking for draws that rest on repeated attacks")

    def value(self, box: Array) -> int:
        edge = self._edge_to(box)
        if edge < 0:
            return exploring.edge_constant(edge)[0]
        return MISSING if edge == exploring.NEW else int(self._values[edge >> 1])

    def values_under_the_clock(self, roots: Sequence[Position]) -> list[int]:
        """Those of some of the graph's roots, at their own clocks. Draws have no runs."""
        size, limit = self.positions, self._limit
        if self.memory_used + 8 * size > self._memory:
            raise OutOfRoomError(size)
        nodes = [self._node_of(root) for root in roots]
        ended = np.where(self._starts[:size] == self._starts[1 : size + 1], self._values[:size], np.int16(0))
        edges = self._edges[: self.moves]
        stretches = (edges[first : first + MOST] for first in range(0, len(edges), MOST))
        has_resets = any(((each > 0) & (each & 1 == 1)).any() for each in stretches)
        found, reset = [0] * len(roots), ended
        with threads(self._jobs) as spread:
            while True:
                later = ended
                for clock in range(
                    limit - 1, (0 if has_resets else min(root.clock for root in roots)) - 1, -1
                ):
                    self._note(f"{size:,} positions, with {limit - clock} plies on the clock")
                    now, room = ended.copy(), (limit - clock - 1, limit)
                    spread(
                        partial(graph_values.step_clock, self._starts, edges, later, reset, now, room), size
                    )
                    for place, root in enumerate(roots):
                        found[place] = int(now[nodes[place]]) if root.clock <= clock else found[place]
                    is_steady, later = clock < limit - 2 and np.array_equal(now, later), now
                    if is_steady:
                        break
                if not has_resets or np.array_equal(later, reset):
                    return found
                reset = later

    def _node_of(self, root: Position) -> int:
        self._edge_to(self._encoder.position(root).base)
        self._row[0, 0], edge = exploring.NEW, np.zeros(1, np.int32)
        exploring.insert(self._codes, self._slots, self._row, edge, self.positions)
        return int(edge[0]) >> 1
