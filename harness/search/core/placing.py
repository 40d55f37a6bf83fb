"""Putting pieces on the board and in hands, with the counts and the key kept right."""

from harness.search.core.layout import (
    ARMY,
    BLACK_TO_MOVE,
    EN_PASSANT_KEYS,
    FILES,
    HALF,
    KEYS,
    KINDS,
    NOWHERE,
    RIGHTS_KEYS,
    VICTIM_KEYS,
)
from harness.search.core.reach import pop_first
from harness.search.jit import compiled, inlined
from harness.search.records import Record


@inlined
def _toggle(position: Record, piece: int, square: int) -> None:
    half = square >= HALF
    position.occupied[piece >> 4 & 1, int(half)] ^= 1 << (square - HALF * half)
    position.key ^= KEYS[piece & 63, square & 127]


@inlined
def _count(rules: Record, position: Record, piece: int, change: int) -> None:
    position.roamers[piece >> 4 & 1] += change * rules.roams[piece & 63]
    for counted in (rules.like[piece & 63] & 63, (piece & KINDS) + ARMY):
        before = position.count[counted]
        position.count[counted] = before + change
        if min(before, before + change) == rules.floor[counted]:
            position.extinct[piece >> 4 & 1] -= change


@inlined
def lift_victim(rules: Record, position: Record, piece: int, square: int) -> None:
    """As `lift`, for the plain captures on which the speed depends. A king is never among those."""
    _toggle(position, piece, square)
    position.board[square] = 0
    _count(rules, position, piece, -1)


@inlined
def restore_victim(rules: Record, position: Record, piece: int, square: int) -> None:
    _toggle(position, piece, square)
    position.board[square] = piece
    _count(rules, position, piece, 1)


@compiled
def put(rules: Record, position: Record, piece: int, square: int) -> None:
    restore_victim(rules, position, piece, square)
    if rules.is_king[piece]:
        position.king[piece >> 4 & 1] = square


@compiled
def lift(rules: Record, position: Record, square: int) -> int:
    """Take a piece off the board, and return it."""
    piece: int = position.board[square] & 63
    lift_victim(rules, position, piece, square)
    if rules.is_king[piece]:
        position.king[piece >> 4 & 1] = NOWHERE
    return piece


@inlined
def pass_turn(position: Record) -> None:
    position.turn ^= 1
    position.key ^= BLACK_TO_MOVE


@inlined
def shift(rules: Record, position: Record, origin: int, target: int) -> None:
    """Move a piece to an empty square."""
    piece = position.board[origin] & 63
    position.board[origin] = 0
    position.board[target] = piece
    _toggle(position, piece, origin)
    _toggle(position, piece, target)
    if rules.is_king[piece]:
        position.king[piece >> 4 & 1] = target


@compiled
def hold(rules: Record, position: Record, piece: int, change: int) -> None:
    """One more or one less in a hand: a piece, or a check to give."""
    before = position.hand[piece] & 127
    position.hand[piece] = before + change
    position.key ^= rules.hand_keys[piece, before] ^ rules.hand_keys[piece, before + change]
    if piece % KINDS:
        position.held[piece >> 4 & 1] += change
        _count(rules, position, piece, change)


@inlined
def extras_key(en_passant: int, victim: int, rights: int) -> int:
    key: int = EN_PASSANT_KEYS[en_passant] ^ VICTIM_KEYS[(victim - en_passant) % FILES] ^ RIGHTS_KEYS[rights]
    return key


@inlined
def set_extras(position: Record, en_passant: int, victim: int, rights: int) -> None:
    position.key ^= extras_key(position.en_passant, position.victim, position.rights)
    position.key ^= extras_key(en_passant, victim, rights)
    position.en_passant, position.victim, position.rights = en_passant, victim, rights


@compiled
def clear_board(rules: Record, position: Record, turn: int) -> None:
    """Leave the walls and the hands, and give `turn` the move."""
    low = position.occupied[0, 0] | position.occupied[1, 0]
    high = position.occupied[0, 1] | position.occupied[1, 1]
    while low | high:
        square, low, high = pop_first(low, high)
        lift(rules, position, square)
    if position.turn != turn:
        pass_turn(position)
