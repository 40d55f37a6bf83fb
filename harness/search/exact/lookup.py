"""From a position to its entry in a table, and back."""

from harness.search.core.placing import clear_board, put
from harness.search.core.reach import pop_first
from harness.search.exact.layout import (
    BINOMIALS,
    DECISIVE,
    MATE,
    MATERIAL_KEYS,
    MISSING,
    OUTSIDE,
    RUN_BITS,
    RUN_LIMIT,
)
from harness.search.jit import compiled, inlined, int16_at, popcount
from harness.search.records import Array, Record


@inlined
def is_decisive(value: int) -> bool:
    return abs(value) >= DECISIVE


@inlined
def distance(value: int) -> int:
    """The plies of a win or a loss, and 0 for a draw."""
    return MATE - abs(value) if abs(value) >= DECISIVE else 0


@inlined
def men(position: Record) -> tuple[int, int]:
    sides = position.occupied
    return sides[0, 0] | sides[1, 0], sides[0, 1] | sides[1, 1]


@compiled
def index_in_view(table: Record, view: int, position: Record) -> int:
    """-1 if a piece is not among its group's squares."""
    index: int = (position.turn ^ table.flipped) * table.half
    low, high = men(position)
    while low | high:
        square, low, high = pop_first(low, high)
        piece = position.board[square]
        group = table.group_of[piece]
        place, order = table.places[view, group, square] & 255, 1
        if place == OUTSIDE:
            return -1
        others_low, others_high = men(position) if table.counts[group] > 1 else (0, 0)
        while others_low | others_high:
            other, others_low, others_high = pop_first(others_low, others_high)
            order += position.board[other] == piece and table.places[view, group, other] < place
        index += (BINOMIALS[place, order] if order > 1 else place) * table.strides[group]
    return index


@compiled
def index_of(table: Record, position: Record) -> int:
    low, high = men(position)
    lead, best = -1, -1
    while table.leader and (lead < 0 or position.board[lead] != table.leader):
        lead, low, high = pop_first(low, high)
    for view in range(table.view_count):
        if lead < 0 or table.places[view, 0, lead] != OUTSIDE:
            index = index_in_view(table, view, position)
            best = index if best < 0 else min(best, index)
    return best


@compiled
def arrange(rules: Record, table: Record, index: int, position: Record) -> bool:
    """Set up the entry's position. False if two pieces would share a square."""
    turn, rest = divmod(index, table.half)
    clear_board(rules, position, turn)
    for group in range(table.group_count):
        number, rest = divmod(rest, table.strides[group])
        for order in range(table.counts[group], 0, -1):
            place = number if order == 1 else order - 1
            while order > 1 and BINOMIALS[place + 1, order] <= number:
                place += 1
            number -= BINOMIALS[place, order]
            if position.board[table.squares[group, place]]:
                return False
            put(rules, position, table.pieces[group], table.squares[group, place] & 127)
    return True


@compiled
def stored_value(tables: Array, position: Record) -> int:
    """From tables that are sorted by key. It may be INVALID or MISSING."""
    low, high = men(position)
    if len(tables) == 0 or popcount(low) + popcount(high) > tables[0].most_pieces:
        return MISSING
    key = 0
    while low | high:
        square, low, high = pop_first(low, high)
        key += MATERIAL_KEYS[position.board[square]]
    first, last = 0, len(tables) - 1
    while first < last:
        middle = (first + last) // 2
        first, last = (middle + 1, last) if tables[middle].key < key else (first, middle)
    table = tables[first]
    extras = position.en_passant | position.rights | position.held[0] | position.held[1]
    if table.key != key or extras | (position.walls[0] ^ table.walls[0]) | (
        position.walls[1] ^ table.walls[1]
    ):
        return MISSING
    index = index_of(table, position)
    return int(int16_at(table.address, index)) if index >= 0 else MISSING


@inlined
def is_known(value: int) -> bool:
    return value >= 0 or value <= -DECISIVE


@inlined
def is_doubted(draw: int) -> bool:
    """Whether a side may have to harass the other for ever to hold it."""
    return RUN_LIMIT in (draw & RUN_LIMIT, draw >> RUN_BITS)
