"""On the last ply of a line, the search needs to know only that the game goes on, which is quick to see."""

from harness.search.core.bans import keep_legal
from harness.search.core.endings import is_over
from harness.search.core.reach import occupied, pop_first, reach
from harness.search.core.special_moves import with_promotions
from harness.search.jit import compiled
from harness.search.records import Array, Record


@compiled
def surely_goes_on(rules: Record, position: Record, scratch: Array) -> bool:
    """Whether a piece on the board has a plain move. If a capture or a drop is due, that is a move too."""
    if is_over(rules, position):
        return False
    low, high = occupied(position)
    own, walls = position.occupied[position.turn], position.walls
    pieces_low, pieces_high = own[0], own[1]
    while pieces_low | pieces_high:
        origin, pieces_low, pieces_high = pop_first(pieces_low, pieces_high)
        lower, upper = reach(rules, position, origin, low, high)
        lower, upper = lower & ~(own[0] | walls[0]), upper & ~(own[1] | walls[1])
        while lower | upper:
            target, lower, upper = pop_first(lower, upper)
            scratch[0] = origin << 7 | target
            count = with_promotions(rules, position, scratch, 1) if rules.has_specials else 1
            if keep_legal(rules, position, scratch, count):
                return True
    return False
