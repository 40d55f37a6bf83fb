"""Exact values for a small ending, by retrograde analysis of every position that it can lead to.

The values go into the transposition table, where the proof search finds them. A certificate then spells out
just the part that it needs, so the checker has no table to trust.
"""

import math
from collections import Counter
from functools import lru_cache

import numpy as np

from harness.search.core.encoder import Encoder
from harness.search.core.endings import final_result
from harness.search.core.layout import LOSS, MAX_MOVES, POSITION, WIN
from harness.search.core.making import play, unmake
from harness.search.core.movegen import generate
from harness.search.jit import compiled, inlined
from harness.search.records import Array, Record, record
from harness.search.solver.search import ProofSearch
from harness.search.solver.transpositions import settle

#: The most positions of one ending, and the moves that there is room for in each, on average.
MAX_POSITIONS, MOVES_EACH = 1_000_000, 24
#: `needs` of a position that the attacker does not win.
NEVER = 1 << 20

_NODE = record(
    position=POSITION,
    # Its moves are edges[first:end]. Each is twice the next node's number, plus 1 if it resets the clock.
    first=np.int64,
    end=np.int64,
)


def size_of(tables: Encoder, position: Record) -> float:
    """About how many positions its pieces can make."""
    homes = Counter(_homes(tables, int(piece), at) for at, piece in enumerate(position["board"]) if piece)
    return 2 * math.prod(math.comb(len(squares) + count - 1, count) for squares, count in homes.items())


@lru_cache(maxsize=4096)
def _homes(tables: Encoder, piece: int, square: int) -> frozenset[tuple[int, int]]:
    """Where the piece can come to stand."""
    code = next(code for code, number in tables.pieces.items() if number == piece)
    found = [tables.squares.index(square)]
    for at in found:
        found += {path.target for path in tables.referee.movement.reaches[at][code].paths}.difference(found)
    return frozenset((piece, at) for at in found)


@inlined
def _number(slots: Array, keys: Array, key: int, count: int) -> int:
    """That of the position, which is `count` if it is new."""
    slot = key & len(slots) - 1
    while slots[slot] and keys[slots[slot] - 1] != key:
        slot = slot + 1 & len(slots) - 1
    if not slots[slot]:
        slots[slot], keys[count] = count + 1, key
    number: int = slots[slot] - 1
    return number


@compiled
def _explore(rules: Record, nodes: Array, keys: Array, slots: Array, edges: Array, moves: Array) -> int:
    """From nodes[0], breadth first. Returns the number of positions, or 0 if there is no room for them."""
    count, edge, number = 1, 0, 0
    _number(slots, keys, nodes[0].position.key, number)
    while number < count:
        node = nodes[number]
        position, node.first = node.position, edge
        if count + MAX_MOVES > len(nodes) or edge + MAX_MOVES > len(edges):
            return 0
        for index in range(generate(rules, position, moves)):
            undo, clock = play(rules, position, moves[index], 0)
            child = _number(slots, keys, position.key, count)
            if child == count:
                nodes[count].position = position
                count += 1
            unmake(rules, position, moves[index], undo)
            edges[edge], edge = 2 * child + (clock == 0), edge + 1
        node.end, number = edge, number + 1
    return count


@compiled
def _value(
    rules: Record, nodes: Array, edges: Array, needs: Array, attacker: int, limit: int, table: Array
) -> None:
    """`needs` is the clock that a win takes: the plies for which the game goes on before it is next reset."""
    for number in range(len(needs)):
        node = nodes[number]
        wanted = WIN if node.position.turn == attacker else LOSS
        is_won = node.first == node.end and final_result(rules, node.position) == wanted
        needs[number] = 0 if is_won else NEVER
    changed = True
    while changed:
        changed = False
        for number in range(len(needs) - 1, -1, -1):
            node = nodes[number]
            attacking = node.position.turn == attacker
            best = NEVER if attacking or node.first == node.end else 0
            for edge in edges[node.first : node.end]:
                below = needs[edge >> 1]
                cost = 1 + below * (not edge & 1) if below < NEVER else NEVER
                best = min(best, cost) if attacking else max(best, cost)
            if best < needs[number] and best <= limit:
                needs[number], changed = best, True
    for number in range(len(needs)):
        holds_to = max(limit - needs[number], -1)
        for clock in range(holds_to, holds_to + 2):
            if 0 <= clock < limit and nodes[number].first < nodes[number].end:
                settle(table, nodes[number].position.key, clock, clock == holds_to)


def solve_ending(search: ProofSearch) -> int:
    """Returns the number of positions whose values are now in its table: none, if there are too many."""
    tables, position = search.encoder, search.position
    size = size_of(tables, position)
    if size > MAX_POSITIONS:
        return 0
    room = 2 * int(size) + 2 * MAX_MOVES
    nodes, edges = np.zeros(room, _NODE), np.zeros(MOVES_EACH * room, np.int32)
    keys, slots = np.zeros(room, np.int64), np.zeros(2 << room.bit_length(), np.int32)
    nodes[0]["position"] = position
    count = _explore(tables.rules, nodes, keys, slots, edges, np.zeros(MAX_MOVES, np.int64))
    needs = np.zeros(count, np.int64)
    _value(tables.rules, nodes, edges, needs, search.attacker, search.clock_limit, search.table)
    return count
