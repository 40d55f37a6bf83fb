"""Where a piece reaches, as a set of squares."""

from harness.search.core.layout import (
    DIAGONALS,
    FILES,
    GATES,
    HALF,
    LEAPS,
    NOWHERE,
    ODD_PATHS,
    SLIDES_DIAGONALLY,
    SPREAD,
)
from harness.search.jit import compiled, inlined, lowest_bit, popcount
from harness.search.records import Record

_A_FILE, _RANK = int(SPREAD[31]), (1 << FILES) - 1
#: Multiplying by this brings the five bits of the a file together, at bit _GATHERED.
_GATHER, _GATHERED = sum(1 << (FILES - 1) * n for n in range(5)), 4 * (FILES - 1)


@inlined
def occupied(position: Record) -> tuple[int, int]:
    sides, walls = position.occupied, position.walls
    return sides[0, 0] | sides[1, 0] | walls[0], sides[0, 1] | sides[1, 1] | walls[1]


@inlined
def has(low: int, high: int, square: int) -> bool:
    return (high >> (square - HALF) if square >= HALF else low >> square) & 1 != 0


@inlined
def including(low: int, high: int, square: int) -> tuple[int, int]:
    return (low, high | 1 << square - HALF) if square >= HALF else (low | 1 << square, high)


@inlined
def without(low: int, high: int, square: int) -> tuple[int, int]:
    return (low, high & ~(1 << square - HALF)) if square >= HALF else (low & ~(1 << square), high)


@inlined
def pop_first(low: int, high: int) -> tuple[int, int, int]:
    """The first square of a set that is not empty, and the rest."""
    if low:
        return lowest_bit(low), low & low - 1, high
    return HALF + lowest_bit(high), low, high & high - 1


@inlined
def _on_file(half: int, file: int) -> int:
    return (half >> file & _A_FILE) * _GATHER >> _GATHERED & 31


@inlined
def straight(rules: Record, way: int, square: int, low: int, high: int) -> tuple[int, int]:
    """Along the rank and the file, given the occupied squares of the two halves."""
    rank = (square & 127) // FILES
    file, upper = square - rank * FILES & 15, square >= HALF
    shift = square - file - HALF * upper
    across = (rules.lines[way, file, (high if upper else low) >> shift & _RANK] & _RANK) << shift
    along = rules.lines[way, rank, _on_file(low, file) | _on_file(high, file) << 5]
    lower, higher = SPREAD[along & 31] << file, SPREAD[along >> 5 & 31] << file
    return lower | (0 if upper else across), higher | (across if upper else 0)


@inlined
def _diagonally(rules: Record, way: int, square: int, low: int, high: int) -> tuple[int, int]:
    """A diagonal has one square on each file, so a product with the a file piles it up on the fifth rank."""
    lower = upper = 0
    for slope in range(2):
        line = DIAGONALS[square, slope]
        files = (low & line[0] | high & line[1]) * _A_FILE >> 4 * FILES & _RANK
        reached = (rules.lines[way, (square & 127) % FILES, files] & _RANK) * _A_FILE
        lower, upper = lower | reached & line[0], upper | reached & line[1]
    return lower, upper


@inlined
def _allowed(targets: Record, low: int, high: int) -> tuple[int, int]:
    return targets.empty[0] ^ targets.change[0] & low, targets.empty[1] ^ targets.change[1] & high


@compiled
def _by_odd_paths(rules: Record, position: Record, square: int, low: int, high: int) -> tuple[int, int]:
    piece, lower, upper = position.board[square], 0, 0
    for index in range(rules.reach[piece, square].odd_count):
        path = rules.odd_paths[piece, square, index]
        is_open = popcount(path.between[0] & low) + popcount(path.between[1] & high) == path.screens
        is_open &= path.hurdle == NOWHERE or position.board[path.hurdle] != 0
        if is_open and (path.captures if has(low, high, path.target & 127) else path.moves):
            lower, upper = including(lower, upper, path.target & 127)
    return lower, upper


@inlined
def reach(rules: Record, position: Record, square: int, low: int, high: int) -> tuple[int, int]:
    """The empty squares that the piece on `square` can go to, and the occupied ones that it attacks."""
    piece = position.board[square & 127]
    ways, tables = rules.ways[piece] & 127, rules.reach[piece, square & 127]
    lower = upper = 0
    if ways & 1 << LEAPS:
        blocked = 0
        for gate in range(GATES):
            blocked |= (position.board[tables.gates[gate]] != 0) << gate
        lower, upper = _allowed(tables.leaps[blocked], low, high)
        ways ^= 1 << LEAPS
    while ways:
        way = lowest_bit(ways) & 7
        ways &= ways - 1
        if way == ODD_PATHS:
            below, above = _by_odd_paths(rules, position, square, low, high)
            return lower | below, upper | above
        if way < SLIDES_DIAGONALLY:
            below, above = straight(rules, way, square, low, high)
        else:
            below, above = _diagonally(rules, way - SLIDES_DIAGONALLY, square, low, high)
        allowed = _allowed(tables.lines[way], low, high)
        lower, upper = lower | below & allowed[0], upper | above & allowed[1]
    return lower, upper
