"""Depth-first proof-number search, with a 1+ε threshold.

The whole state lives in four arrays, so the search can stop after any number of nodes and go on later.
`frames` is the path from the root. `pool` holds the root at index 0, and then each frame's children.

Repetition needs no tracking within the search. Whoever can win can do so without repeating a position,
and `prover` cuts the loops out of a proof. Only positions that the opening has used up are barred.
"""

import numpy as np

from harness.proof.certificate import MAX_OPENING
from harness.search.core.endings import final_result
from harness.search.core.layout import ARMY, KINDS, LOSS, MAX_MOVES, POSITION, WIN
from harness.search.core.making import clock_after, is_capture, key_after, make, unmake
from harness.search.core.movegen import generate, mobility
from harness.search.exact.lookup import distance, is_decisive, is_known, stored_value
from harness.search.jit import compiled, inlined
from harness.search.records import Array, Record, record
from harness.search.solver.horizon import surely_goes_on
from harness.search.solver.transpositions import INFINITE, expect, look_up, store

MAX_DEPTH = 400
POOL_SIZE = 64 * MAX_DEPTH + MAX_MOVES
#: A defender with a free choice is this many times harder to beat, move for move, than one who must capture.
FREE_MOVE_WEIGHT = 4
#: Each quiet move of the defender's on the way to a leaf doubles its proof number, up to this many times.
MAX_DOUBLINGS = 16
#: A child is searched until it is worse than the next best by this many quarters: ε is 0.25 among the
#: attacker's moves, and 4 among the defender's, all of which a proof must answer anyway.
ATTACKER_PATIENCE, DEFENDER_PATIENCE = 1, 16

NODE = record(
    move=np.int64,  # that leads here
    key=np.int64,
    clock=np.int64,
    proof=np.int64,
    disproof=np.int64,
    holds_to=np.int64,  # the highest clock at which a proof of this node holds
    work=np.int64,
)
FRAME = np.dtype(
    [
        ("node", np.int64),  # its index in the pool
        ("undo", np.int64),  # for the move that leads here
        ("first", np.int64),  # its children are pool[first:end]
        ("end", np.int64),  # 0 until they are listed
        ("proof_limit", np.int64),  # leave the node once either number reaches its limit
        ("disproof_limit", np.int64),
        ("entered_at", np.int64),  # the node count then
        ("respites", np.int64),  # the defender's quiet moves between the root and here
    ]
)
SEARCH = np.dtype(
    [
        ("position", POSITION),
        ("attacker", np.int64),
        ("clock_limit", np.int64),
        # The index of the top frame, or -1 between searches. The next starts from the present position.
        ("depth", np.int64),
        # Positions generated and judged so far.
        ("nodes", np.int64),
        # Whether to give up on a line once the defender cannot reach the pieces that the attacker must lose.
        ("cut_stranded", np.bool_),
        # Whether a line was given up for any reason but the rules. A failure is then no refutation.
        ("cut_used", np.bool_),
        # Whether the clock runs out sooner than the rules have it, which also gives up on a line.
        ("clock_is_short", np.bool_),
        # Whether nothing resets the clock, so that it limits the length of a line.
        ("counts_every_ply", np.bool_),
        ("barred_count", np.int64),
        # Sorted.
        ("barred", np.int64, (MAX_OPENING,)),
        ("moves", np.int64, (2, MAX_MOVES)),
    ],
    align=True,
)


@inlined
def _settle(node: Record, won: bool) -> None:
    node.proof, node.disproof = (0, INFINITE) if won else (INFINITE, 0)
    node.holds_to = INFINITE


@inlined
def _stranded(rules: Record, position: Record, attacker: int) -> bool:
    """Whether the attacker must lose a piece that stays at home, and the defender has nothing to send there.

    This overlooks a win by stalemate.
    """
    if position.roamers[attacker ^ 1]:
        return False
    for piece in range(KINDS * attacker, KINDS * attacker + KINDS):
        left = position.count[piece] - position.roamers[attacker] * (piece % KINDS == ARMY)
        if rules.floor[piece] >= 0 and (left <= rules.floor[piece] or rules.roams[piece]):
            return False
    return True


@inlined
def _is_barred(search: Record, key: int) -> bool:
    count = search.barred_count
    place = np.searchsorted(search.barred[:count], key) if count else 0
    return bool(place < count and search.barred[place] == key)


@inlined
def _settled_by_a_table(tables: Array, search: Record, node: Record) -> bool:
    """A table's win holds if it is over before the clock is, and no repetition can stand in its way."""
    value = stored_value(tables, search.position)
    wins = is_decisive(value) and (value > 0) == (search.position.turn == search.attacker)
    holds_to = search.clock_limit - distance(value)
    if not is_known(value) or (wins and (node.clock > holds_to or search.barred_count > 0)):
        return False
    _settle(node, wins)
    node.holds_to = holds_to
    return True


@compiled
def _estimate(rules: Record, tables: Array, search: Record, node: Record, respites: int) -> None:
    """First numbers for the present position, from its mobility and from how forcing the line to it is."""
    position = search.position
    is_last = search.counts_every_ply and node.clock + 1 >= search.clock_limit
    if is_last and surely_goes_on(rules, position, search.moves[1][:]):
        count, compelled = 1, False
    else:
        count, compelled = mobility(rules, position, search.moves[1][:])
    attacking = position.turn == search.attacker
    weight = 1 << min(respites, MAX_DOUBLINGS)
    if count == 0:
        _settle(node, final_result(rules, position) == (WIN if attacking else LOSS))
    elif node.clock >= search.clock_limit or _is_barred(search, node.key):
        search.cut_used |= search.clock_is_short and node.clock >= search.clock_limit
        _settle(node, False)
    elif len(tables) and _settled_by_a_table(tables, search, node):
        return
    elif search.cut_stranded and _stranded(rules, position, search.attacker):
        search.cut_used = True
        _settle(node, False)
    elif attacking:
        node.proof, node.disproof = weight, count
    else:
        node.proof, node.disproof = weight * count * (1 if compelled else FREE_MOVE_WEIGHT), 1


@compiled
def _expand(rules: Record, tables: Array, search: Record, frame: Record, pool: Array, table: Array) -> None:
    """List and judge the children of the present position, up to one that settles it."""
    position, clock = search.position, pool[frame.node].clock
    frame.end = frame.first + generate(rules, position, search.moves[0][:])
    for index in range(frame.first, frame.end):
        child, move = pool[index], search.moves[0, index - frame.first]
        child.move, child.key, child.work = move, key_after(rules, position, move), 0
        child.clock = clock + 1 if search.counts_every_ply else clock_after(rules, position, move, clock)
        expect(table, child.key)
    attacking = position.turn == search.attacker
    for index in range(frame.first, frame.end):
        child = pool[index]
        search.nodes += 1
        # An estimate borrowed from a lower clock must not carry a line past the limit.
        if child.clock >= search.clock_limit or not look_up(table, child):
            undo = make(rules, position, child.move)
            _estimate(rules, tables, search, child, frame.respites)
            unmake(rules, position, child.move, undo)
        if (child.proof if attacking else child.disproof) == 0:
            frame.end = index + 1
            break


@compiled
def _gather(search: Record, frame: Record, pool: Array) -> tuple[int, int]:
    """Work out the frame's numbers from its children's.

    The mover needs one child, and the other side needs them all. Returns the index of the mover's most
    promising child, and the number of the next best.
    """
    node, attacking = pool[frame.node], search.position.turn == search.attacker
    best, least, second, total = frame.first, INFINITE, INFINITE, 0
    holds_to = search.clock_limit - 1
    for index in range(frame.first, frame.end):
        child = pool[index]
        mine, theirs = (child.proof, child.disproof) if attacking else (child.disproof, child.proof)
        total += theirs
        if mine < least:
            best, least, second = index, mine, least
        elif mine < second:
            second = mine
        if child.proof == 0 and child.clock:
            holds_to = min(holds_to, child.holds_to - 1)
    total = min(total, INFINITE - 1) if least else INFINITE
    node.proof, node.disproof = (least, total) if attacking else (total, least)
    node.holds_to = holds_to
    return best, second


@compiled
def _descend(rules: Record, search: Record, frames: Array, pool: Array, best: int, second: int) -> None:
    frame, child = frames[search.depth], pool[best]
    if search.depth + 1 == MAX_DEPTH or frame.end + MAX_MOVES > POOL_SIZE:
        search.cut_used = True
        _settle(child, False)
        return
    node, below = pool[frame.node], frames[search.depth + 1]
    attacking = search.position.turn == search.attacker
    rival = second + second * (ATTACKER_PATIENCE if attacking else DEFENDER_PATIENCE) // 4 + 1
    below.respites = frame.respites + (not attacking and not is_capture(search.position, child.move))
    if attacking:
        below.proof_limit = min(frame.proof_limit, rival)
        below.disproof_limit = frame.disproof_limit - node.disproof + child.disproof
    else:
        below.proof_limit = frame.proof_limit - node.proof + child.proof
        below.disproof_limit = min(frame.disproof_limit, rival)
    below.node, below.first, below.end, below.entered_at = best, frame.end, 0, search.nodes
    below.undo = make(rules, search.position, child.move)
    search.depth += 1


@compiled
def advance(
    tables: Array, boxed_rules: Array, boxed: Array, frames: Array, pool: Array, table: Array, node_limit: int
) -> int:
    """Search until the node count reaches the limit, and return -1, or until the root is settled.

    Then the position is the root's again, and the index of the root's best child is returned.
    """
    rules, search = boxed_rules[0], boxed[0]
    if search.depth < 0:
        root, frame = pool[0], frames[0]
        root.key, root.work, search.depth = search.position.key, 0, 0
        frame.node, frame.first, frame.end, frame.entered_at, frame.respites = 0, 1, 0, search.nodes, 0
        frame.proof_limit = frame.disproof_limit = INFINITE
    while True:
        frame = frames[search.depth]
        node = pool[frame.node]
        if frame.end == 0:
            _expand(rules, tables, search, frame, pool, table)
        best, second = _gather(search, frame, pool)
        if node.proof < frame.proof_limit and node.disproof < frame.disproof_limit:
            if search.nodes >= node_limit:
                return -1
            _descend(rules, search, frames, pool, best, second)
            continue
        node.work += search.nodes - frame.entered_at
        store(table, node)
        search.depth -= 1
        if search.depth < 0:
            return best
        unmake(rules, search.position, node.move, frame.undo)
