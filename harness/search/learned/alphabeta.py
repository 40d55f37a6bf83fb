"""Alpha-beta with iterative deepening and a table, which knows the clock, repetition and the stall rule.

Depth is counted in quarters of a ply, and a ply costs by how much choice it offers: a forced move is free. A
side that must capture cannot stand pat, so the net is asked only where no capture is due.
"""

import math

import numpy as np

from harness.search.core.attacks import is_checked
from harness.search.core.endings import drawn, final_result, in_check, is_over
from harness.search.core.layout import ARMY, DROP, KINDS, MAX_MOVES, PIECES, POSITION, SQUARES
from harness.search.core.making import is_capture, named, play, unmake
from harness.search.core.movegen import all_moves, captures, mobility
from harness.search.exact.lookup import distance, is_decisive, is_doubted, is_known, stored_value
from harness.search.jit import compiled, inlined
from harness.search.learned.net import MOST_POINTS, evaluate, refresh, update
from harness.search.learned.weights import ONE, WIDTH
from harness.search.records import Array, Record, record

PLY, MAX_PLY, MAX_DEPTH = 4, 120, 240
MATE = 30_000
#: Any score beyond this is a mate, which a table may know from far away.
MATED = MATE - 10_000
NO_SCORE = MATE + 2
#: A first repetition, which the loser may yet leave, is worth less than a mate.
REPETITION = MOST_POINTS + 500
#: The earlier positions that are kept, for repetition.
MEMORY = 400
#: Where captured pieces come back, a repetition is looked for over so many plies.
RECYCLING_PLIES = 40
#: In the list of keys, this bit marks a check, where perpetual check is forbidden.
CHECK_MARK = -1 << 63
POOL_SIZE = 64 * MAX_PLY + MAX_MOVES
#: So far past the horizon, only the likeliest capture is followed.
NARROW_DEPTH = -3 * PLY
#: With no more pieces than this, a side is tested for stalemate even at the horizon.
FEW_PIECES = 3
#: For each quarter of a ply left: by how much the net must exceed beta for the search to take its word.
MARGIN, MARGIN_DEPTH = 20, 3 * PLY
#: Only so near to its limit does the clock tell positions apart in the table.
CLOSE_PLIES = 16
#: By the plies left and a quiet move's place in the order: how much less deep it is searched at first.
REDUCTIONS = np.array(
    [[PLY * math.log(1 + plies) * math.log(max(place, 1)) / 2 for place in range(64)] for plies in range(64)],
    np.int64,
)

LOWER, UPPER = 1, 2
ENTRY = record(key=np.int64, move=np.int32, score=np.int16, depth=np.uint8, bound=np.uint8)
SEARCH = np.dtype(
    [
        ("position", POSITION),
        ("nodes", np.int64),
        ("node_limit", np.int64),
        # The plies without progress that end a game, and whether a stalled game goes to the smaller army.
        ("clock_limit", np.int64),
        ("fewer_pieces", np.bool_),
        # By the side to move: what a repetition is for it, if the stall rule does not say.
        ("repetition_result", np.int64, (2,)),
        # What the root's mover would pay to avoid a draw. Who that is, and how many pieces roam there.
        ("contempt", np.int64),
        ("root_turn", np.int64),
        ("root_roamers", np.int64),
        # The root's best move so far, its score, and the last depth that was finished.
        ("move", np.int64),
        ("score", np.int64),
        ("depth", np.int64),
        # keys[MEMORY + ply] is that of the position at that ply. The game's earlier ones come before it.
        ("keys", np.int64, (MEMORY + MAX_PLY + 1,)),
        ("killers", np.int64, (MAX_PLY + 1,)),
        # By whether it is a capture, the piece and its target: how often such a move has been good.
        ("history", np.int32, (2, PIECES, SQUARES)),
        ("sums", np.int16, (MAX_PLY + 2, 2 * WIDTH)),
        ("pool", np.int64, (POOL_SIZE,)),
    ],
    align=True,
)


@inlined
def stalled(rules: Record, search: Record) -> int:
    """The result of a stalled game, for the side to move."""
    counts, own = search.position.count, KINDS * search.position.turn + ARMY
    lead: int = counts[own ^ KINDS] - counts[own]
    return max(min(lead, 1), -1) if search.fewer_pieces else drawn(rules, search.position)


@inlined
def has_stalled(search: Record, clock: int) -> bool:
    """Without the stall rule, a dead position may still be won by stalemate, so it is played on."""
    roamers = search.position.roamers
    return bool(clock >= search.clock_limit or (search.fewer_pieces and roamers[0] + roamers[1] == 0))


@inlined
def marked_key(rules: Record, position: Record) -> int:
    is_marked = rules.bars_perpetual_check and is_checked(rules, position, position.turn)
    return int(position.key | CHECK_MARK if is_marked else position.key)


@inlined
def repeatable(rules: Record, clock: int) -> int:
    """How many plies back the same position could lie."""
    return max(clock, RECYCLING_PLIES) if rules.recycles else clock


@inlined
def cycle_length(rules: Record, search: Record, ply: int, clock: int) -> int:
    """The plies since the position last stood, or 0."""
    for back in range(4, min(repeatable(rules, clock), MEMORY) + 1, 2):
        if search.keys[MEMORY + ply - back] & ~CHECK_MARK == search.position.key:
            return back
    return 0


@compiled
def repetition_result(rules: Record, search: Record, ply: int, cycle: int) -> int:
    """For the side to move. A side that was checked all through the cycle wins."""
    is_own_checked = is_other_checked = True
    for back in range(2, cycle + 1, 2):
        is_own_checked &= search.keys[MEMORY + ply - back] < 0
        is_other_checked &= search.keys[MEMORY + ply - back + 1] < 0
    if is_own_checked != is_other_checked:
        return 1 if is_own_checked else -1
    by_the_rules = 0 if search.fewer_pieces else search.repetition_result[search.position.turn]
    return int(by_the_rules or stalled(rules, search))


@inlined
def _table_score(tables: Array, search: Record, ply: int, clock: int) -> int:
    """NO_SCORE unless a table has the position, and the clock lets its value stand."""
    value = stored_value(tables, search.position)
    if not is_known(value) or clock + distance(value) > search.clock_limit:
        return NO_SCORE
    if is_decisive(value):
        return (MATE - ply - distance(value)) * (1 if value > 0 else -1)
    return NO_SCORE if is_doubted(value) else _draw(search)


@inlined
def lateness(search: Record, clock: int) -> int:
    return int(min(ONE * clock // min(search.clock_limit, 200), ONE))


@inlined
def _draw(search: Record) -> int:
    return int(-search.contempt if search.position.turn == search.root_turn else search.contempt)


@inlined
def _value(net: Record, search: Record, ply: int, clock: int) -> int:
    """A draw comes nearer as the clock runs and as pieces go."""
    position, late = search.position, lateness(search, clock)
    gone = ONE - ONE * (position.roamers[0] + position.roamers[1]) // max(search.root_roamers, 1)
    value = evaluate(net, search.sums[ply], search.sums[MAX_PLY + 1], position.turn, late)
    return int(value + _draw(search) * (late + gone) // ONE)


@inlined
def _key(search: Record, clock: int) -> int:
    key: int = search.position.key ^ clock * (clock + CLOSE_PLIES > search.clock_limit) * 0x2545F4914F6CDD1
    return key


@compiled
def stored_move(search: Record, table: Array, clock: int) -> int:
    entry = table[_key(search, clock) & len(table) - 1]
    return int(entry.move) if entry.key == _key(search, clock) else 0


@inlined
def _mover(position: Record, move: int) -> int:
    return named(move) if move & DROP else position.board[move >> 7 & 127] & 63


@inlined
def _order(search: Record, moves: Array, count: int, first: int, killer: int) -> None:
    """Put each move's promise above its 32 bits."""
    position = search.position
    for index in range(count):
        move = moves[index]
        taking = is_capture(position, move)
        promise = search.history[int(taking), _mover(position, move), move & 127] + (1 << 15)
        is_loud = taking or (named(move) != 0 and not move & DROP)
        promise += ((move == first) << 20) + (is_loud << 18) + ((move == killer) << 17)
        moves[index] = promise << 32 | move


@inlined
def _next_move(moves: Array, index: int, count: int) -> int:
    best = index
    for other in range(index + 1, count):
        best = other if moves[other] > moves[best] else best
    moves[index], moves[best] = moves[best], moves[index]
    move: int = moves[index] & 0xFFFFFFFF
    return move


@inlined
def _reward(search: Record, moves: Array, good: int, depth: int) -> None:
    """The move at `good` has refuted the position, and those before it have not."""
    position, plies = search.position, max(depth, 0) // PLY + 1
    bonus = min(32 * plies * plies, 2000)
    for index in range(good + 1):
        move = moves[index] & 0xFFFFFFFF
        row = search.history[int(is_capture(position, move)), _mover(position, move)]
        row[move & 127] += (bonus if index == good else -bonus) - (row[move & 127] * bonus >> 14)


@compiled
def _negamax(
    rules: Record,
    net: Record,
    tables: Array,
    search: Record,
    table: Array,
    ply: int,
    start: int,
    clock: int,
    depth: int,
    reduction: int,
    alpha: int,
    beta: int,
) -> int:
    """The moves go to the pool from `start`. `reduction` applies only if the mover has a free choice."""
    position, moves = search.position, search.pool[start:]
    search.nodes += 1
    search.keys[MEMORY + ply] = marked_key(rules, position)
    cycle = cycle_length(rules, search, ply, clock) if ply else 0
    if cycle:
        return REPETITION * repetition_result(rules, search, ply, cycle) or _draw(search)
    if is_over(rules, position):
        return (MATE - ply) * final_result(rules, position)
    known = _table_score(tables, search, ply, clock) if ply and len(tables) else NO_SCORE
    if known != NO_SCORE:
        return known
    count = captures(rules, position, moves) if rules.must_capture else 0
    is_free = count == 0 and not in_check(rules, position, position.turn)
    depth -= reduction * is_free
    may_stand = is_free and depth <= 0 and clock < search.clock_limit
    if may_stand and position.count[KINDS * position.turn + ARMY] <= FEW_PIECES:
        may_stand = mobility(rules, position, moves)[0] > 0
    if count == 0 and not may_stand:
        count = all_moves(rules, position, moves)
        if count == 0:
            return (MATE - ply) * final_result(rules, position)
    if ply and has_stalled(search, clock):
        return (MATE - ply) * stalled(rules, search) or _draw(search)
    if ply == MAX_PLY or start + count + MAX_MOVES > POOL_SIZE:
        return _value(net, search, ply, clock)

    best = -MATE
    if may_stand:
        best = _value(net, search, ply, clock)
        if rules.must_capture or best >= beta or depth <= 2 * NARROW_DEPTH:
            return best
        count = captures(rules, position, moves)

    key, is_narrow = _key(search, clock), beta - alpha == 1
    entry = table[key & len(table) - 1]
    first = entry.move + 0 if entry.key == key else 0
    if first and is_narrow and entry.depth >= depth:
        score: int = entry.score - ply * ((entry.score > MATED) - (entry.score < -MATED))
        if entry.bound & (LOWER if score >= beta else UPPER):
            return score
    if is_free and is_narrow and 0 < depth <= MARGIN_DEPTH and abs(beta) < MOST_POINTS:
        score = _value(net, search, ply, clock)
        if score - MARGIN * depth >= beta:
            return score

    depth_below = depth - (0 if count == 1 else PLY if is_free else 1 + (count > 2))
    _order(search, moves, count, first if ply else search.move, search.killers[ply])
    bound, best_move = UPPER, first
    for index in range(min(count, 1) if depth <= NARROW_DEPTH else count):
        move, floor = _next_move(moves, index, count), max(alpha, best)
        less = 0
        if is_free and not is_capture(position, move):
            less = REDUCTIONS[min(max(depth, 0) // PLY, 63), min(index, 63)]
        undo, later = play(rules, position, move, clock)
        update(net, position, move, undo, search.sums[ply], search.sums[ply + 1])
        # Later moves are tried with a narrow window and less depth, and again in full if they look good.
        ceiling = floor + 1 if index else beta
        while True:
            score = -_negamax(
                rules,
                net,
                tables,
                search,
                table,
                ply + 1,
                start + count,
                later,
                depth_below,
                less,
                -ceiling,
                -floor,
            )
            if score <= floor or (less == 0 and (ceiling == beta or score >= beta)):
                break
            ceiling, less = ceiling if less else beta, 0
        unmake(rules, position, move, undo)
        if search.nodes >= search.node_limit and search.move:
            return 0
        if score > best:
            best, best_move = score, move if score > alpha or not best_move else best_move
            bound = LOWER | UPPER if score > alpha else bound
            if ply == 0:
                search.move, search.score = move, score
        if score >= beta:
            bound = LOWER
            search.killers[ply] = move if is_free else search.killers[ply]
            _reward(search, moves, index, depth)
            break
    entry.key, entry.move, entry.depth, entry.bound = key, best_move, max(depth, 0), bound
    entry.score = best + ply * ((best > MATED) - (best < -MATED))
    return best


@compiled
def think(
    rules: Record, net: Record, tables: Array, search: Record, table: Array, clock: int, nodes: int
) -> None:
    """Search the present position, in which the game goes on, for about so many nodes.

    It goes on from whatever the table and the history hold, and leaves its answer in `search`.
    """
    search.nodes, search.node_limit, search.move, search.depth = 0, nodes, 0, 0
    position = search.position
    search.root_turn, search.root_roamers = position.turn, position.roamers[0] + position.roamers[1]
    refresh(net, position, search.sums[0])
    for depth in range(PLY, MAX_DEPTH, PLY):
        _negamax(rules, net, tables, search, table, 0, 0, clock, depth, 0, -MATE - 1, MATE + 1)
        if search.nodes >= nodes:
            break
        search.depth = depth // PLY
        # A few more plies may find a quicker mate.
        if abs(search.score) > MATED and 2 * search.depth >= MATE - abs(search.score):
            break
