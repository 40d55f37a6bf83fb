"""The transposition table.

A value depends on the clock, so each entry names the clock that it holds for. A proof holds at that clock
or any lower one, and a disproof at that clock or any higher one. An estimate decides nothing, so a higher
clock may borrow it. With the clock as part of a node, no line can return to a node, and the search needs
no check for cycles. A new entry replaces the position's last of the same kind, or else the position's many
clocks would crowd each other out of their bucket.
"""

import numpy as np

from harness.search.jit import compiled, inlined, prefetch
from harness.search.records import Array, Record, record

#: A proof or disproof number that can never be met.
INFINITE = 1 << 30
BUCKET = 4
#: What a value from elsewhere is taken to have cost.
SETTLED_WORK = 5000

ENTRY = record(
    key=np.int64,
    # How many more leaves the attacker must prove, and the defender disprove, by the search's estimate.
    proof=np.int32,
    disproof=np.int32,
    # Nodes spent below here. The cheapest entry of a bucket makes way.
    work=np.int32,
    clock=np.int32,
)


def new_table(memory: int, budget: int) -> Array:
    """As large as `memory` bytes allow, and no larger than the budget can fill."""
    entries = min(memory // ENTRY.itemsize, budget // 4 + 1024)
    return np.zeros(entries - entries % BUCKET, ENTRY)


@inlined
def _bucket(table: Array, key: int) -> int:
    return ((key >> 31) * (len(table) // BUCKET) >> 32) * BUCKET


@inlined
def _is_estimate(entry: Record) -> bool:
    return bool(entry.proof > 0 and entry.disproof > 0)


@inlined
def _supersedes(node: Record, entry: Record) -> bool:
    same_verdict = entry.proof == node.proof == 0 or entry.disproof == node.disproof == 0
    return bool(entry.clock == node.clock or _is_estimate(entry) or same_verdict)


@inlined
def expect(table: Array, key: int) -> None:
    """Announce a `look_up`, so that the wait for memory overlaps with other work."""
    prefetch(table[_bucket(table, key)])
    prefetch(table[_bucket(table, key) + BUCKET - 1])


@inlined
def look_up(table: Array, child: Record) -> bool:
    """Fill in the child's numbers, if the table knows them for its key and clock."""
    start, found = _bucket(table, child.key), False
    for index in range(start, start + BUCKET):
        entry = table[index]
        if entry.key != child.key:
            continue
        is_proven = entry.proof == 0 and child.clock <= entry.clock
        settled = is_proven or (entry.disproof == 0 and child.clock >= entry.clock)
        borrowed = _is_estimate(entry) and entry.clock < child.clock and entry.work > child.work
        if settled or borrowed or entry.clock == child.clock:
            child.proof, child.disproof = entry.proof, entry.disproof
            child.holds_to, child.work = entry.clock, entry.work
            found = True
        if settled:
            break
    return found


@inlined
def store(table: Array, node: Record) -> None:
    """A proof is stored under the highest clock at which it holds."""
    start = _bucket(table, node.key)
    slot = start
    for index in range(start, start + BUCKET):
        entry = table[index]
        if entry.key == node.key and _supersedes(node, entry):
            slot = index
            break
        if entry.work < table[slot].work:
            slot = index
    entry = table[slot]
    entry.key, entry.proof, entry.disproof = node.key, node.proof, node.disproof
    entry.work = min(node.work, INFINITE)
    entry.clock = node.holds_to if node.proof == 0 else node.clock


@compiled
def settle(table: Array, key: int, clock: int, won: bool) -> None:
    """Store a verdict from elsewhere: a proof that holds up to that clock, or a disproof from it on."""
    start = slot = _bucket(table, key)
    for index in range(start, start + BUCKET):
        entry = table[index]
        if entry.key == key and (entry.disproof if won else entry.proof):
            entry.key, entry.work = 0, 0
        slot = index if entry.work < table[slot].work else slot
    entry = table[slot]
    entry.key, entry.clock, entry.work = key, clock, SETTLED_WORK
    entry.proof, entry.disproof = (0, INFINITE) if won else (INFINITE, 0)
