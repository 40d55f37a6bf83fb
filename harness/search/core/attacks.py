"""Who attacks a square, and whether a king is in check."""

from harness.search.core.layout import NOWHERE, SLIDES
from harness.search.core.reach import has, including, occupied, pop_first, reach, straight
from harness.search.jit import compiled, inlined
from harness.search.records import Record


@compiled
def attackers(rules: Record, position: Record, square: int, side: int) -> tuple[int, int]:
    """Where the pieces of `side` stand that could capture on the square, if there were a piece on it."""
    low, high = occupied(position)
    low, high = including(low, high, square)
    found_low = found_high = 0
    origins, army = rules.origins[side, square], position.occupied[side]
    suspects_low, suspects_high = origins[0] & army[0], origins[1] & army[1]
    while suspects_low | suspects_high:
        origin, suspects_low, suspects_high = pop_first(suspects_low, suspects_high)
        attacks = rules.reach[position.board[origin], origin].attacks
        if has(attacks[0], attacks[1], square):
            lower, upper = reach(rules, position, origin, low, high)
            if has(lower, upper, square):
                found_low, found_high = including(found_low, found_high, origin)
    return found_low, found_high


@inlined
def is_attacked(rules: Record, position: Record, square: int, side: int) -> bool:
    low, high = attackers(rules, position, square, side)
    return low | high != 0


@inlined
def is_checked(rules: Record, position: Record, side: int) -> bool:
    """Whether a royal king is attacked."""
    king = position.king[side]
    return bool(king != NOWHERE and is_attacked(rules, position, king, side ^ 1))


@compiled
def is_exposed(rules: Record, position: Record, side: int) -> bool:
    """Whether a king is in check, or faces the other where that is forbidden."""
    if rules.flying_general and max(position.king[0], position.king[1]) != NOWHERE:
        low, high = occupied(position)
        lower, upper = straight(rules, SLIDES, position.king[side], low, high)
        if has(lower, upper, position.king[side ^ 1]):
            return True
    return is_checked(rules, position, side)


@compiled
def passers(rules: Record, position: Record, square: int) -> tuple[int, int]:
    """The mover's pieces that could capture en passant there. One that can just move there does only that."""
    low, high = occupied(position)
    found_low = found_high = 0
    left_low, left_high = attackers(rules, position, square, position.turn)
    while left_low | left_high:
        origin, left_low, left_high = pop_first(left_low, left_high)
        lower, upper = reach(rules, position, origin, low, high)
        if rules.takes_en_passant[position.board[origin]] and not has(lower, upper, square):
            found_low, found_high = including(found_low, found_high, origin)
    return found_low, found_high
