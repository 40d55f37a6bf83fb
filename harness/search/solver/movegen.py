"""Making and listing moves, on the records of `layout`."""

from harness.search.jit import Array, Record, compiled, inlined, lowest_bit, popcount
from harness.search.solver.layout import (
    ARMY,
    AROUND,
    BLACK_TO_MOVE,
    CANNON,
    CHARIOT,
    FILES,
    GATES,
    GENERAL,
    HALF,
    KEYS,
    LINES,
    NOWHERE,
    SPREAD,
)

_A_FILE = int(SPREAD[31])
#: Multiplying by this brings the five bits of the a file together at bit 32.
_GATHER = 0x01_01_01_01_01
_RANK = (1 << FILES) - 1


@inlined
def _toggle(position: Record, piece: int, square: int) -> None:
    half = square >= HALF
    position.occupied[piece >> 3, int(half)] ^= 1 << (square - HALF * half)
    position.key ^= KEYS[piece, square]


@inlined
def _recount(rules: Record, position: Record, piece: int, change: int) -> None:
    for counted in (piece, (piece & 8) + ARMY):
        before = position.count[counted]
        position.count[counted] = before + change
        if min(before, before + change) == rules.floor[counted]:
            position.extinct[piece >> 3] -= change


@inlined
def _shift(position: Record, origin: int, target: int, left_behind: int) -> None:
    """Move a piece, and pass the turn."""
    piece = position.board[origin]
    position.board[target], position.board[origin] = piece, left_behind
    _toggle(position, piece, origin)
    _toggle(position, piece, target)
    if piece & 7 == GENERAL:
        position.general[piece >> 3] = target
    position.turn ^= 1
    position.key ^= BLACK_TO_MOVE


@compiled
def make(rules: Record, position: Record, move: int) -> int:
    """Returns the captured piece, which `unmake` needs."""
    target = move & 127
    captured: int = position.board[target] + 0
    if captured:
        _toggle(position, captured, target)
        _recount(rules, position, captured, -1)
    _shift(position, move >> 7, target, 0)
    return captured


@compiled
def unmake(rules: Record, position: Record, move: int, captured: int) -> None:
    target = move & 127
    _shift(position, target, move >> 7, captured)
    if captured:
        _toggle(position, captured, target)
        _recount(rules, position, captured, 1)


@inlined
def key_after(position: Record, move: int) -> int:
    origin, target = move >> 7, move & 127
    piece, captured = position.board[origin], position.board[target]
    key: int = (
        position.key ^ BLACK_TO_MOVE ^ KEYS[piece, origin] ^ KEYS[piece, target] ^ KEYS[captured, target]
    )
    return key


@inlined
def _slides(cannon: int, square: int, low: int, high: int) -> tuple[int, int]:
    """Where a chariot or a cannon reaches, given the occupied squares of the two halves."""
    rank = square // FILES
    file, upper = square - rank * FILES, square >= HALF
    shift = square - file - HALF * upper
    across = (LINES[cannon, file, (high if upper else low) >> shift & _RANK] & _RANK) << shift
    on_file = ((low >> file & _A_FILE) * _GATHER >> 32 & 31) | (
        (high >> file & _A_FILE) * _GATHER >> 32 & 31
    ) << 5
    along = LINES[cannon, rank, on_file]
    return SPREAD[along & 31] << file | (0 if upper else across), SPREAD[along >> 5] << file | (
        across if upper else 0
    )


@inlined
def _reach(rules: Record, position: Record, square: int, low: int, high: int) -> tuple[int, int]:
    """Where the piece on `square` reaches, squares of its own side included."""
    piece = position.board[square]
    kind = piece & 7
    if kind >= CHARIOT:
        lower, upper = _slides(kind - CHARIOT, square, low, high)
        return lower & rules.region[piece, 0], upper & rules.region[piece, 1]
    blocked = 0
    for gate in range(4):
        blocked |= (position.board[GATES[kind, square, gate]] != 0) << gate
    return rules.leaps[piece, square, blocked, 0], rules.leaps[piece, square, blocked, 1]


@inlined
def _occupied(position: Record) -> tuple[int, int]:
    return position.occupied[0, 0] | position.occupied[1, 0], position.occupied[0, 1] | position.occupied[
        1, 1
    ]


@inlined
def _has(low: int, high: int, square: int) -> bool:
    return (high >> (square - HALF) if square >= HALF else low >> square) & 1 != 0


@compiled
def exposed(rules: Record, position: Record, side: int) -> bool:
    """Whether a royal general could be captured, or faces the other where that is forbidden."""
    general, enemy = position.general[side], side ^ 1
    if general == NOWHERE:
        return False
    low, high = _occupied(position)
    first, second = _slides(0, general, low, high), _slides(CANNON - CHARIOT, general, low, high)
    rival = position.general[enemy]
    if rules.flying_general and rival != NOWHERE and _has(first[0], first[1], rival):
        return True
    for half in range(2):
        suspects = first[half] | second[half] | rules.leap_origins[enemy, general, half]
        suspects &= position.occupied[enemy, half]
        while suspects:
            lower, upper = _reach(rules, position, HALF * half + lowest_bit(suspects), low, high)
            if _has(lower, upper, general):
                return True
            suspects &= suspects - 1
    return False


@compiled
def _list(rules: Record, position: Record, onto_low: int, onto_high: int, moves: Array) -> int:
    """Write the legal moves onto the given squares to `moves`, and return how many there are."""
    low, high = _occupied(position)
    count = 0
    for half in range(2):
        pieces = position.occupied[position.turn, half]
        while pieces:
            origin = HALF * half + lowest_bit(pieces)
            pieces &= pieces - 1
            lower, upper = _reach(rules, position, origin, low, high)
            for base, targets in ((0, lower & onto_low), (HALF, upper & onto_high)):
                while targets:
                    moves[count] = origin << 7 | base + lowest_bit(targets)
                    count += 1
                    targets &= targets - 1
    return _keep_safe(rules, position, moves, count) if rules.royal and count else count


@compiled
def _keep_safe(rules: Record, position: Record, moves: Array, count: int) -> int:
    side = position.turn
    general = position.general[side]
    if general == NOWHERE:
        return count
    in_check, low, high = exposed(rules, position, side), AROUND[general, 0], AROUND[general, 1]
    kept = 0
    for index in range(count):
        move, safe = moves[index], True
        if in_check or _has(low, high, move >> 7) or _has(low, high, move & 127):
            captured = make(rules, position, move)
            safe = not exposed(rules, position, side)
            unmake(rules, position, move, captured)
        moves[kept] = move
        kept += safe
    return kept


@inlined
def is_extinct(position: Record) -> bool:
    return bool(position.extinct[0] | position.extinct[1])


@compiled
def generate(rules: Record, position: Record, moves: Array) -> int:
    """Write the legal moves to `moves`, and return how many there are."""
    if is_extinct(position):
        return 0
    own, enemy = position.turn, position.turn ^ 1
    if rules.must_capture:
        count = _list(rules, position, position.occupied[enemy, 0], position.occupied[enemy, 1], moves)
        if count:
            return count
    return _list(rules, position, ~position.occupied[own, 0], ~position.occupied[own, 1], moves)


@compiled
def mobility(rules: Record, position: Record, scratch: Array) -> tuple[int, bool]:
    """The number of legal moves, and whether they are compulsory captures. Only check needs them listed."""
    if rules.royal or is_extinct(position):
        count = generate(rules, position, scratch)
        return count, count > 0 and rules.must_capture and position.board[scratch[0] & 127] != 0
    low, high = _occupied(position)
    enemy_low, enemy_high = position.occupied[position.turn ^ 1, 0], position.occupied[position.turn ^ 1, 1]
    captures = quiet = 0
    for half in range(2):
        pieces = position.occupied[position.turn, half]
        while pieces:
            lower, upper = _reach(rules, position, HALF * half + lowest_bit(pieces), low, high)
            captures += popcount(lower & enemy_low) + popcount(upper & enemy_high)
            quiet += popcount(lower & ~low) + popcount(upper & ~high)
            pieces &= pieces - 1
    compelled = rules.must_capture and captures > 0
    return captures if compelled else captures + quiet, compelled


@compiled
def final_result(rules: Record, position: Record) -> int:
    """The result for the side to move, which has no move. Extinction befalls the other side first."""
    result: int = rules.stalemate_result
    if position.extinct[position.turn ^ 1]:
        result = -rules.extinction_result
    elif position.extinct[position.turn]:
        result = rules.extinction_result
    elif rules.royal and exposed(rules, position, position.turn):
        result = rules.checkmate_result
    return result
