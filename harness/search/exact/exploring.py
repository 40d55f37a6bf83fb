"""Finding the positions of a graph, and its edges.

An edge is twice a node's number, plus 1 if the move resets the clock. If it is negative, it holds a value in
place of a node: that of a game that is over, that a capture wins at once, or that a table has.
"""

import numpy as np

from harness.search.core.endings import final_result, is_over
from harness.search.core.layout import KINDS, LOSS, MAX_MOVES, POSITION
from harness.search.core.making import make, play, unmake
from harness.search.core.movegen import captures, generate, mobility
from harness.search.core.placing import clear_board, hold, put, set_extras
from harness.search.core.reach import pop_first
from harness.search.core.special_moves import is_drop_due
from harness.search.exact.layout import MATE, MISSING, RUN_BITS
from harness.search.exact.lookup import distance, is_known, men, stored_value
from harness.search.exact.minimax import is_harassed
from harness.search.exact.packing import EN_PASSANT, HAND, MAX_WORDS, RIGHTS, TURN, VICTIM
from harness.search.jit import compiled, inlined
from harness.search.records import Array, Record, record

#: In a list of new edges, in place of a node whose number is not yet known.
NEW = 1 << 40
_OFFSET = 1 << 15

WORK = record(position=POSITION, moves=(np.int64, (2, MAX_MOVES)), image=(np.int64, (MAX_WORDS,)))


@inlined
def constant_edge(value: int, resets: int) -> int:
    return -1 - ((value + _OFFSET) << 1 | resets)


@inlined
def edge_constant(edge: int) -> tuple[int, int]:
    """The value, and whether the move resets the clock."""
    return (-1 - edge >> 1) - _OFFSET, -1 - edge & 1


@inlined
def _add_digit(packing: Record, code: Array, field: int, digit: int) -> None:
    code[packing.word[field]] += digit * packing.weight[field]


@compiled
def _pack(packing: Record, work: Record, code: Array) -> None:
    position, image, is_first = work.position, work.image[:], True
    for view in range(packing.view_count):
        swap, squares = packing.swaps[view], packing.images[view]
        # Where the sides can be exchanged, Red is made the one to move.
        if packing.swaps[packing.view_count - 1] and swap != KINDS * position.turn:
            continue
        for word in range(packing.words):
            image[word] = 0
        low, high = men(position)
        while low | high:
            square, low, high = pop_first(low, high)
            _add_digit(packing, image, squares[square], packing.digit[position.board[square] ^ swap])
        for piece in packing.held:
            if piece == 0:
                break
            _add_digit(packing, image, HAND + (piece ^ swap), position.hand[piece] & 127)
        if position.en_passant:
            _add_digit(packing, image, EN_PASSANT, squares[position.en_passant])
            _add_digit(packing, image, VICTIM, squares[position.victim])
        _add_digit(packing, image, RIGHTS, position.rights)
        _add_digit(packing, image, TURN, position.turn ^ swap // KINDS)
        word = 0
        while word < packing.words - 1 and image[word] == code[word]:
            word += 1
        for other in range(packing.words if is_first or image[word] < code[word] else 0):
            code[other] = image[other]
        is_first = False


@inlined
def _digit(packing: Record, code: Array, field: int) -> int:
    return int(code[packing.word[field]] // packing.weight[field] % packing.radix[field])


@compiled
def _unpack(rules: Record, packing: Record, code: Array, position: Record) -> None:
    clear_board(rules, position, _digit(packing, code, TURN))
    for square in range(HAND):
        digit = _digit(packing, code, square) if packing.radix[square] > 1 else 0
        if digit:
            put(rules, position, packing.piece[digit], square)
    for piece in packing.held:
        if piece == 0:
            break
        change = _digit(packing, code, HAND + piece) - position.hand[piece]
        for _ in range(abs(change)):
            hold(rules, position, piece, 1 if change > 0 else -1)
    position.dropped = 0
    set_extras(
        position,
        _digit(packing, code, EN_PASSANT),
        _digit(packing, code, VICTIM),
        _digit(packing, code, RIGHTS),
    )


@inlined
def _home_slot(slots: Array, code: Array) -> int:
    mixed = 0
    for word in code:
        mixed = (mixed ^ word ^ word >> 31) * 0x2545F4914F6CDD1D
    return (mixed >> 30 ^ mixed >> 47) & len(slots) - 1


@compiled
def _slot(codes: Array, slots: Array, code: Array) -> int:
    """The one that holds the position's number plus 1, or the empty one that would."""
    slot = _home_slot(slots, code)
    while slots[slot]:
        word, other = 0, codes[slots[slot] - 1]
        while word < len(code) and other[word] == code[word]:
            word += 1
        if word == len(code):
            break
        slot = slot + 1 & len(slots) - 1
    return slot


@compiled
def _wins_by_a_capture(rules: Record, position: Record, moves: Array) -> bool:
    if rules.extinction_result != LOSS or (position.held[position.turn] and is_drop_due(rules, position)):
        return False
    for move in moves[: captures(rules, position, moves)]:
        victim = rules.like[position.board[move & 127]]
        if rules.blasts or position.count[victim] == rules.floor[victim] + 1:
            undo = make(rules, position, move)
            wins = is_over(rules, position) and final_result(rules, position) == LOSS
            unmake(rules, position, move, undo)
            if wins:
                return True
    return False


@compiled
def _settled_value(rules: Record, tables: Array, work: Record, most_plies: int) -> int:
    """The value, or MISSING if it needs a node. A table's win or loss may take at most so many plies."""
    position, moves = work.position, work.moves[1]
    if is_over(rules, position) or (position.dropped and mobility(rules, position, moves)[0] == 0):
        return MATE * final_result(rules, position)
    value = stored_value(tables, position)
    if is_known(value) and distance(value) <= most_plies:
        return value
    return MATE - 1 if _wins_by_a_capture(rules, position, moves) else MISSING


@compiled
def find(
    rules: Array,
    packing: Array,
    tables: Array,
    work: Array,
    codes: Array,
    slots: Array,
    code: Array,
    most_plies: int,
) -> int:
    """The edge that would lead to the position in `work`, or NEW. Its code is left in `code`."""
    _pack(packing[0], work[0], code)
    value = _settled_value(rules[0], tables, work[0], most_plies)
    if value != MISSING:
        return constant_edge(value, 0)
    node = slots[_slot(codes, slots, code)] - 1
    return int(2 * node) if node >= 0 else NEW


@compiled
def expand(
    boxed_rules: Array,
    boxed_packing: Array,
    tables: Array,
    boxed_work: Array,
    codes: Array,
    slots: Array,
    values: Array,
    nodes: tuple[int, int],
    most_plies: tuple[int, int],
    counts: Array,
    found: Array,
) -> int:
    """List the edges of a stretch of nodes, and return how many there are. Threads may do this at once.

    A row of `found` is an edge, and the code of its position. `most_plies` is by whether the clock is reset.
    """
    rules, packing, work = boxed_rules[0], boxed_packing[0], boxed_work[0]
    position, total = work.position, 0
    for node in range(nodes[0], nodes[1]):
        _unpack(rules, packing, codes[node], position)
        count, before, last_constant = generate(rules, position, work.moves[0]), total, 0
        values[node] = (
            is_harassed(rules, position) << RUN_BITS if count else MATE * final_result(rules, position)
        )
        for move in work.moves[0, :count]:
            undo, clock = play(rules, position, move, 0)
            resets = 1 - clock
            value = _settled_value(rules, tables, work, most_plies[resets])
            if value == MISSING:
                _pack(packing, work, found[total, 1:])
                found[total, 0], total = NEW | resets, total + 1
            elif constant_edge(value, resets) != last_constant:
                found[total, 0] = last_constant = constant_edge(value, resets)
                total += 1
            unmake(rules, position, move, undo)
        counts[node - nodes[0]] = total - before
    for row in range(total):
        known = slots[_slot(codes, slots, found[row, 1:])] - 1 if found[row, 0] >= NEW else -1
        if known >= 0:
            found[row, 0] = 2 * known | found[row, 0] & 1
    return total


@compiled
def insert(codes: Array, slots: Array, found: Array, edges: Array, count: int) -> int:
    """Give the new positions numbers from `count` on, and write the edges. Returns the number of nodes."""
    for row in range(len(found)):
        edge = found[row, 0]
        if edge >= NEW:
            slot = _slot(codes, slots, found[row, 1:])
            if slots[slot] == 0:
                for word in range(codes.shape[1]):
                    codes[count, word] = found[row, 1 + word]
                slots[slot] = count = count + 1
            edge = 2 * (slots[slot] - 1) | edge & 1
        edges[row] = edge
    return count


@compiled
def rehash(codes: Array, slots: Array, first: int, last: int) -> None:
    for node in range(first, last):
        slot = _home_slot(slots, codes[node])
        while slots[slot]:
            slot = slot + 1 & len(slots) - 1
        slots[slot] = node + 1
