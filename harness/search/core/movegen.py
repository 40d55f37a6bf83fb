"""Listing the legal moves."""

from harness.search.core.bans import keep_legal
from harness.search.core.endings import is_over
from harness.search.core.layout import HALF
from harness.search.core.making import is_capture
from harness.search.core.reach import has, occupied, reach
from harness.search.core.special_moves import (
    is_drop_due,
    with_castling,
    with_drops,
    with_en_passant,
    with_promotions,
)
from harness.search.jit import compiled, inlined, lowest_bit, popcount
from harness.search.records import Array, Record


@compiled
def _list(rules: Record, position: Record, onto_low: int, onto_high: int, moves: Array) -> int:
    """Write the legal moves onto these squares, and any en passant, to `moves`. Returns their number."""
    low, high = occupied(position)
    count = 0
    for half in range(2):
        pieces = position.occupied[position.turn, half]
        while pieces:
            origin = HALF * half + lowest_bit(pieces)
            pieces &= pieces - 1
            lower, upper = reach(rules, position, origin, low, high)
            for base, targets in ((0, lower & onto_low), (HALF, upper & onto_high)):
                while targets:
                    moves[count] = origin << 7 | base + lowest_bit(targets)
                    count += 1
                    targets &= targets - 1
    if rules.has_specials:
        count = with_promotions(rules, position, moves, count)
        if position.en_passant:
            count = with_en_passant(rules, position, moves, count)
    return keep_legal(rules, position, moves, count)


@inlined
def captures(rules: Record, position: Record, moves: Array) -> int:
    """The legal captures alone, in a game that goes on and where no drop is due."""
    enemy = position.occupied[position.turn ^ 1]
    return _list(rules, position, enemy[0], enemy[1], moves)


@compiled
def all_moves(rules: Record, position: Record, moves: Array) -> int:
    """The legal moves in a game that goes on, where no capture is due."""
    count = 0
    if position.held[position.turn]:
        count = keep_legal(rules, position, moves, with_drops(rules, position, moves, 0))
        if count and is_drop_due(rules, position):
            return count
    own, walls = position.occupied[position.turn], position.walls
    count += _list(rules, position, ~(own[0] | walls[0]), ~(own[1] | walls[1]), moves[count:])
    return with_castling(rules, position, moves, count) if position.rights else count


@compiled
def generate(rules: Record, position: Record, moves: Array) -> int:
    """Write the legal moves to `moves`, and return how many there are."""
    if is_over(rules, position):
        return 0
    count = captures(rules, position, moves) if rules.must_capture else 0
    return count if count else all_moves(rules, position, moves)


@inlined
def _may_promote(rules: Record, position: Record, square: int, lower: int, upper: int) -> bool:
    zone = rules.promotion_zone[position.turn]
    touches_zone = (lower & zone[0]) | (upper & zone[1]) != 0 or has(zone[0], zone[1], square)
    return bool(rules.promotes[position.board[square]] and touches_zone)


@compiled
def mobility(rules: Record, position: Record, scratch: Array) -> tuple[int, bool]:
    """The number of legal moves, and whether they are compulsory captures. It lists them only if need be."""
    if is_over(rules, position):
        return 0, False
    low, high = occupied(position)
    enemy = position.occupied[position.turn ^ 1]
    taking = quiet = 0
    extras = position.en_passant | position.rights | position.held[position.turn]
    must_list = rules.royal or rules.has_bans or extras != 0
    for half in range(0 if must_list else 2):
        pieces = position.occupied[position.turn, half]
        while pieces:
            square = HALF * half + lowest_bit(pieces)
            lower, upper = reach(rules, position, square, low, high)
            taking += popcount(lower & enemy[0]) + popcount(upper & enemy[1])
            quiet += popcount(lower & ~low) + popcount(upper & ~high)
            must_list |= rules.has_specials and _may_promote(rules, position, square, lower, upper)
            pieces &= pieces - 1
    if must_list:
        count = generate(rules, position, scratch)
        return count, count > 0 and rules.must_capture and is_capture(position, scratch[0])
    compelled = rules.must_capture and taking > 0
    return taking if compelled else taking + quiet, compelled
