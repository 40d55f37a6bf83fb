"""Pieces that a side cannot spare, as the referee's module of this name defines them."""

from harness.search.core.attacks import attackers
from harness.search.core.layout import CASTLING, RIGHT_SHIFT, TURN_BACK, TURN_OVER
from harness.search.core.making import make, named, unmake
from harness.search.core.placing import lift, put
from harness.search.core.reach import has, including, pop_first, without
from harness.search.jit import compiled, inlined
from harness.search.records import Record

Squares = tuple[int, int]
_ANY_NUMBER = 1 << 20


@compiled
def _vital(rules: Record, position: Record, side: int, most: int, only: int) -> Squares:
    """The side's pieces of the vital kinds of which it has at most so many. `only` is one kind, or 0."""
    found_low = found_high = 0
    low, high = position.occupied[side, 0], position.occupied[side, 1]
    while low | high:
        square, low, high = pop_first(low, high)
        like = rules.like[position.board[square]] & 63
        if rules.is_vital[like] and position.count[like] <= most and only in (0, like):
            found_low, found_high = including(found_low, found_high, square)
    return found_low, found_high


@inlined
def _royals(rules: Record, position: Record, side: int) -> Squares:
    return _vital(rules, position, side, rules.royal_count, 0)


@compiled
def _can_be_taken(rules: Record, position: Record, square: int, enemy: int, royals: Squares) -> bool:
    """Whether the enemy has a capture there that spares its own `royals`."""
    low, high = attackers(rules, position, square, enemy)
    if rules.blasts and low | high:
        low, high = low & ~royals[0], high & ~royals[1]
        for way in range(8):
            if has(royals[0], royals[1], rules.neighbours[square, way] & 127):
                return False
    return low | high != 0


@compiled
def _is_threatened(rules: Record, position: Record, side: int, own: Squares, theirs: Squares) -> bool:
    low, high = own
    while low | high:
        square, low, high = pop_first(low, high)
        if _can_be_taken(rules, position, square, side ^ 1, theirs):
            return True
    low, high = _vital(rules, position, side, _ANY_NUMBER, 0) if rules.duple_check else (0, 0)
    are_all_attacked = low | high != 0
    while are_all_attacked and low | high:
        square, low, high = pop_first(low, high)
        are_all_attacked = _can_be_taken(rules, position, square, side ^ 1, theirs)
    return are_all_attacked


@compiled
def is_threatened(rules: Record, position: Record, side: int) -> bool:
    own, theirs = _royals(rules, position, side), _royals(rules, position, side ^ 1)
    return _is_threatened(rules, position, side, own, theirs)


@compiled
def _passes_a_check(rules: Record, position: Record, start: int, landing: int, theirs: Squares) -> bool:
    """The castling rook may stand in the king's way."""
    king, found = lift(rules, position, start), False
    for square in range(start, landing, 1 if landing > start else -1):
        found |= _can_be_taken(rules, position, square, position.turn ^ 1, theirs)
    put(rules, position, king, start)
    return found


@inlined
def _moved(squares: Squares, origin: int, target: int) -> Squares:
    low, high = without(squares[0], squares[1], origin)
    return including(low, high, target) if has(squares[0], squares[1], origin) else squares


@compiled
def keeps_them_safe(rules: Record, position: Record, move: int) -> bool:
    """Which pieces are pseudo-royal is settled before the move."""
    origin, target, side = move >> 7 & 127, move & 127, position.turn
    own, theirs = _royals(rules, position, side), _royals(rules, position, side ^ 1)
    if move & CASTLING:
        target = position.castlers[move >> RIGHT_SHIFT, 2] & 127
        if has(own[0], own[1], origin) and _passes_a_check(rules, position, origin, target, theirs):
            return False
    own, like = _moved(own, origin, target), rules.like[named(move)] & 63
    if rules.is_vital[like] and not move & (TURN_OVER | TURN_BACK):
        low, high = _vital(rules, position, side, _ANY_NUMBER, like)
        low, high = including(low, high, target)
        are_few = position.count[like] < rules.royal_count
        own = (own[0] | low, own[1] | high) if are_few else (own[0] & ~low, own[1] & ~high)
    undo = make(rules, position, move)
    friends, enemies = position.occupied[side], position.occupied[side ^ 1]
    is_safe = (own[0] & ~friends[0]) | (own[1] & ~friends[1]) == 0
    left = theirs[0] & enemies[0], theirs[1] & enemies[1]
    if is_safe and not (rules.blasts and left != theirs):
        is_safe = not _is_threatened(rules, position, side, own, left)
    unmake(rules, position, move, undo)
    return bool(is_safe)
