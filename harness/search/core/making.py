"""Making a move, and taking it back."""

from harness.search.core.layout import (
    ARMY,
    BLACK_TO_MOVE,
    CASTLING,
    EN_PASSANT,
    EN_PASSANT_KEYS,
    FILES,
    HALF,
    KEYS,
    KINDS,
    NOWHERE,
    RIGHT_SHIFT,
    RIGHTS_KEYS,
    SQUARES,
)
from harness.search.core.reach import has
from harness.search.jit import Record, compiled, inlined


@inlined
def _toggle(position: Record, piece: int, square: int) -> None:
    half = square >= HALF
    position.occupied[piece >> 4 & 1, int(half)] ^= 1 << (square - HALF * half)
    position.key ^= KEYS[piece & 31, square & 127]


@inlined
def _recount(rules: Record, position: Record, piece: int, square: int, change: int) -> None:
    """A piece comes onto the board, or leaves it."""
    _toggle(position, piece, square)
    position.board[square] = piece * (change > 0)
    position.roamers[piece >> 4 & 1] += change * rules.roams[piece & 31]
    for counted in (piece & 31, (piece & KINDS) + ARMY):
        before = position.count[counted]
        position.count[counted] = before + change
        if min(before, before + change) == rules.floor[counted]:
            position.extinct[piece >> 4 & 1] -= change


@inlined
def _shift(rules: Record, position: Record, origin: int, target: int) -> None:
    """Move a piece, and pass the turn."""
    piece = position.board[origin] & 31
    position.board[origin] = 0
    position.board[target] = piece
    _toggle(position, piece, origin)
    _toggle(position, piece, target)
    if rules.is_king[piece]:
        position.king[piece >> 4] = target
    position.turn ^= 1
    position.key ^= BLACK_TO_MOVE


@inlined
def _behind(square: int, side: int) -> int:
    return square + FILES * (2 * side - 1)


@inlined
def passer(rules: Record, position: Record, square: int, side: int, wing: int) -> int:
    """Where a pawn of `side` stands, to the left or the right, that attacks the square; or NOWHERE."""
    origin = _behind(square, side) + 2 * wing - 1
    if not 0 <= origin < SQUARES:
        return NOWHERE
    piece = position.board[origin]
    attacks = rules.reach[piece, origin].attacks
    is_own_pawn = rules.is_pawn[piece] and piece >> 4 == side
    return origin if is_own_pawn and has(attacks[0], attacks[1], square) else NOWHERE


@inlined
def _set_extras(position: Record, en_passant: int, rights: int) -> None:
    position.key ^= EN_PASSANT_KEYS[position.en_passant] ^ EN_PASSANT_KEYS[en_passant]
    position.key ^= RIGHTS_KEYS[position.rights] ^ RIGHTS_KEYS[rights]
    position.en_passant, position.rights = en_passant, rights


@inlined
def _rights_after(position: Record, origin: int, target: int) -> int:
    rights: int = position.rights
    for right in range(4):
        king, rook = position.castlers[right, 0], position.castlers[right, 1]
        rights &= ~((king in (origin, target) or rook in (origin, target)) << right)
    return rights


@inlined
def _castle(rules: Record, position: Record, move: int, back: bool) -> None:
    """The squares that the two pieces leave may be those on which they land."""
    squares, start = position.castlers[move >> RIGHT_SHIFT], 2 * back
    rook = position.board[squares[start + 1]] & 31
    _recount(rules, position, rook, squares[start + 1] & 127, -1)
    _shift(rules, position, squares[start] & 127, squares[2 - start] & 127)
    _recount(rules, position, rook, squares[3 - start] & 127, 1)


@compiled
def _finish_special(rules: Record, position: Record, move: int) -> int:
    """Returns what `unmake` needs of that: the last en passant square and rights, and the piece."""
    origin, target, side = move >> 7 & 127, move & 127, position.turn
    piece, passed = position.board[target] & 31, (origin + target) // 2
    undo: int = position.en_passant << 8 | piece << 16 | position.rights << 24
    zone, en_passant = rules.en_passant_zone[side], 0
    is_double_step = rules.is_pawn[piece] and abs(target - origin) == 2 * FILES and move < 1 << 14
    for wing in range(2 if is_double_step and has(zone[0], zone[1], passed) else 0):
        if passer(rules, position, passed, side, wing) != NOWHERE:
            en_passant = passed
    _set_extras(position, en_passant, _rights_after(position, origin, target) if position.rights else 0)
    promoted = move >> 14 & 31
    if promoted:
        _recount(rules, position, piece, target, -1)
        _recount(rules, position, promoted, target, 1)
    return undo


@inlined
def victim_square(move: int, mover: int) -> int:
    return _behind(move & 127, mover) if move & EN_PASSANT else move & 127


@compiled
def make(rules: Record, position: Record, move: int) -> int:
    """Returns what `unmake` needs. Its lowest byte is the captured piece."""
    if move & CASTLING:
        undo: int = position.en_passant << 8 | position.rights << 24
        squares = position.castlers[move >> RIGHT_SHIFT]
        _set_extras(position, 0, _rights_after(position, squares[0] & 127, squares[1] & 127))
        _castle(rules, position, move, False)
        return undo
    victim = victim_square(move, position.turn)
    captured: int = position.board[victim] & 31
    if captured:
        _recount(rules, position, captured, victim, -1)
    _shift(rules, position, move >> 7 & 127, move & 127)
    return captured | _finish_special(rules, position, move) if rules.has_specials else captured


@compiled
def unmake(rules: Record, position: Record, move: int, undo: int) -> None:
    target = move & 127
    if rules.has_specials:
        _set_extras(position, undo >> 8 & 127, undo >> 24)
        if move & CASTLING:
            _castle(rules, position, move, True)
            return
        promoted = move >> 14 & 31
        if promoted:
            _recount(rules, position, promoted, target, -1)
            _recount(rules, position, undo >> 16 & 31, target, 1)
    _shift(rules, position, target, move >> 7 & 127)
    captured = undo & 31
    if captured:
        _recount(rules, position, captured, victim_square(move, position.turn), 1)


@inlined
def key_after(rules: Record, position: Record, move: int) -> int:
    origin, target = move >> 7 & 127, move & 127
    piece, captured = position.board[origin], position.board[target]
    change = KEYS[piece, origin] ^ KEYS[piece, target] ^ KEYS[captured, target]
    key: int = position.key ^ BLACK_TO_MOVE ^ change
    if rules.has_specials and (position.en_passant | position.rights or rules.promotes[piece]):
        undo = make(rules, position, move)
        key = position.key
        unmake(rules, position, move, undo)
    return key


@compiled
def clock_after(rules: Record, position: Record, move: int, clock: int) -> int:
    """A capture resets it, as does a promotion, or a pawn's move that cannot be taken back."""
    origin, target = move >> 7 & 127, move & 127
    if move & CASTLING:
        return clock + 1
    if position.board[target] or move >> 14:
        return 0
    progress = rules.reach[position.board[origin], origin].progress
    return 0 if rules.has_specials and has(progress[0], progress[1], target) else clock + 1


@inlined
def play(rules: Record, position: Record, move: int, clock: int) -> tuple[int, int]:
    """Make the move. Returns what `unmake` needs, and the clock after it."""
    later = clock_after(rules, position, move, clock)
    return make(rules, position, move), later
