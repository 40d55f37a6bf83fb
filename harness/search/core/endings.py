"""The endings on the board: those that come at once, and those of a side that has no move."""

from harness.search.core.attacks import attackers, is_attacked, is_checked
from harness.search.core.bans import is_allowed
from harness.search.core.layout import ARMY, BANK, CHECKS, DRAW, KINDS, LOSS, NOWHERE, WIN
from harness.search.core.making import make, unmake
from harness.search.core.pseudo_royals import is_threatened
from harness.search.core.reach import occupied, pop_first, reach
from harness.search.jit import compiled, inlined
from harness.search.records import Record

#: From `sudden_result`: no rule of the variant has ended the game.
GOES_ON = 2


@compiled
def _extinction(rules: Record, position: Record) -> int:
    """It befalls the side that has just moved first."""
    waiter = position.turn ^ 1
    for side in (waiter, position.turn):
        needed = rules.extinction_needs + (rules.extinction_claim and side != waiter)
        for kind in range(2 * KINDS if position.extinct[side] else 0):
            piece = KINDS * side + kind % KINDS + BANK * (kind // KINDS)
            if position.count[piece] <= rules.floor[piece] and position.count[piece ^ KINDS] >= needed:
                result: int = rules.extinction_result
                return -result if side == waiter else result
    return GOES_ON


@compiled
def _has_arrived(rules: Record, position: Record, side: int) -> bool:
    flag, army, runners, is_safe = rules.flag[side], position.occupied[side], 0, True
    must_be_safe = rules.flag_must_be_safe and not (rules.flag_move and side == position.turn)
    low, high = flag[0] & army[0], flag[1] & army[1]
    while low | high:
        square, low, high = pop_first(low, high)
        if rules.is_runner[position.board[square]]:
            runners += 1
            is_safe &= not (must_be_safe and is_attacked(rules, position, square, side ^ 1))
    if runners == 0 or runners >= rules.flag_needs:
        return bool(runners > 0 and (is_safe or runners > rules.flag_needs))
    low, high = occupied(position)
    return bool(rules.blocked_flag_wins and (flag[0] & ~low) | (flag[1] & ~high) == 0)


@inlined
def _king_runs(rules: Record, position: Record, side: int) -> bool:
    """The core takes `flagMove` only where the runners are the kings, or no king is a runner."""
    return bool(rules.is_runner[position.board[position.king[side]]])


@compiled
def _has_a_last_move(rules: Record, position: Record) -> bool:
    """Whether the mover plays on, though the other side has arrived. A king does only if it can draw."""
    side, king = position.turn, position.king[position.turn]
    if not (rules.flag_move and _king_runs(rules, position, side)):
        return bool(rules.flag_move and not rules.flag_must_be_safe)
    if side == 0 or is_checked(rules, position, side):
        return False
    low, high = occupied(position)
    low, high = reach(rules, position, king, low, high)
    low &= rules.flag[side, 0] & ~position.occupied[side, 0] & ~position.walls[0]
    high &= rules.flag[side, 1] & ~position.occupied[side, 1] & ~position.walls[1]
    can_draw = False
    while low | high and not can_draw:
        target, low, high = pop_first(low, high)
        undo = make(rules, position, king << 7 | target)
        is_safe = not is_checked(rules, position, side)
        unmake(rules, position, king << 7 | target, undo)
        can_draw = is_safe and is_allowed(rules, position, king << 7 | target)
    return can_draw


@compiled
def _flags(rules: Record, position: Record) -> int:
    mover, waiter = position.turn, position.turn ^ 1
    if (rules.flag_move or rules.flag_must_be_safe) and _has_arrived(rules, position, mover):
        may_be_level = not rules.flag_move or (mover == 0 and _king_runs(rules, position, waiter))
        return DRAW if may_be_level and _has_arrived(rules, position, waiter) else WIN
    return (
        LOSS if _has_arrived(rules, position, waiter) and not _has_a_last_move(rules, position) else GOES_ON
    )


@compiled
def _has_a_line(rules: Record, position: Record, side: int) -> bool:
    low, high = position.occupied[side, 0], position.occupied[side, 1]
    while low | high:
        first, low, high = pop_first(low, high)
        for way in range(4):
            square, in_a_row, in_line, is_unbroken = first, 0, 0, True
            while square != NOWHERE and rules.line_ways >> way & 1:
                piece = position.board[square]
                counts = rules.connects[piece] != 0 and piece >> 4 & 1 == side
                is_unbroken &= counts
                in_a_row, in_line = in_a_row + is_unbroken, in_line + counts
                square = rules.neighbours[square, way] & 127
            if 0 < rules.row_needs <= in_a_row or 0 < rules.line_needs <= in_line:
                return True
    return False


@compiled
def sudden_result(rules: Record, position: Record) -> int:
    """For the side to move."""
    result, waiter = _extinction(rules, position), position.turn ^ 1
    if result == GOES_ON and rules.has_flags:
        result = _flags(rules, position)
    if result == GOES_ON and rules.counts_checks and position.hand[CHECKS + KINDS * waiter] == 0:
        result = LOSS
    if result == GOES_ON and rules.line_ways and _has_a_line(rules, position, waiter):
        result = -rules.line_result
    return result


@inlined
def is_over(rules: Record, position: Record) -> bool:
    may_be = position.extinct[0] | position.extinct[1] | rules.has_goals
    return bool(may_be and sudden_result(rules, position) != GOES_ON)


@inlined
def in_check(rules: Record, position: Record, side: int) -> bool:
    """Whether a king or a pseudo-royal piece is attacked."""
    return is_checked(rules, position, side) or (rules.pseudo_royal and is_threatened(rules, position, side))


@compiled
def _is_pawn_drop_mate(rules: Record, position: Record) -> bool:
    king = position.king[position.turn]
    low, high = attackers(rules, position, king, position.turn ^ 1) if king != NOWHERE else (0, 0)
    are_pawns = low | high != 0
    while low | high:
        square, low, high = pop_first(low, high)
        are_pawns &= rules.is_shogi_pawn[position.board[square]] != 0
    return are_pawns


@inlined
def drawn(rules: Record, position: Record) -> int:
    """What a drawn game counts as, for the side to move."""
    return int(rules.draw_odds * (1 - 2 * position.turn))


@compiled
def final_result(rules: Record, position: Record) -> int:
    """The result for the side to move, which has no move."""
    result, side = sudden_result(rules, position), position.turn
    if result != GOES_ON:
        return result
    if in_check(rules, position, side):
        return (
            WIN if position.dropped and _is_pawn_drop_mate(rules, position) else int(rules.checkmate_result)
        )
    result = rules.stalemate_result
    if rules.stalemate_by_count:
        own = position.count[KINDS * side + ARMY] - position.held[side]
        other = position.count[KINDS * (side ^ 1) + ARMY] - position.held[side ^ 1]
        result *= (own < other) - (own > other)
    return result or drawn(rules, position)
