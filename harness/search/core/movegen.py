"""Listing the legal moves, and judging a position that has none."""

from harness.search.core.layout import CASTLING, EN_PASSANT, HALF, KINDS, LOSS, NOWHERE, RIGHT_SHIFT, SLIDES
from harness.search.core.making import make, passer, unmake
from harness.search.core.reach import has, including, occupied, reach, straight
from harness.search.jit import Array, Record, compiled, inlined, lowest_bit, popcount

#: From `sudden_result`: no rule of the variant has ended the game.
GOES_ON = 2


@inlined
def _is_attacked(rules: Record, position: Record, king: int, enemy: int) -> bool:
    """Whether a king is in check on this square, or would be."""
    if king == NOWHERE:
        return False
    low, high = occupied(position)
    low, high = including(low, high, king)
    for half in range(2):
        suspects = rules.origins[enemy, king, half] & position.occupied[enemy, half]
        while suspects:
            origin = HALF * half + lowest_bit(suspects)
            attacks = rules.reach[position.board[origin], origin].attacks
            if has(attacks[0], attacks[1], king):
                lower, upper = reach(rules, position, origin, low, high)
                if has(lower, upper, king):
                    return True
            suspects &= suspects - 1
    return False


@inlined
def is_checked(rules: Record, position: Record, side: int) -> bool:
    return _is_attacked(rules, position, position.king[side], side ^ 1)


@inlined
def _exposed(rules: Record, position: Record, side: int) -> bool:
    """Whether a king is in check, or faces the other where that is forbidden."""
    if rules.flying_general and position.king[side ^ 1] != NOWHERE:
        low, high = occupied(position)
        lower, upper = straight(rules, SLIDES, position.king[side], low, high)
        if has(lower, upper, position.king[side ^ 1]):
            return True
    return is_checked(rules, position, side)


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
        count = _with_pawn_moves(rules, position, moves, count)
    return _keep_safe(rules, position, moves, count) if rules.royal and count else count


@compiled
def _with_pawn_moves(rules: Record, position: Record, moves: Array, count: int) -> int:
    """Add each form of promotion, and the captures en passant."""
    side = position.turn
    zone = rules.promotion_zone[side]
    for index in range(count - 1, -1, -1):
        move = moves[index]
        if rules.promotes[position.board[move >> 7]] and has(zone[0], zone[1], move & 127):
            for piece in range(KINDS * side + 1, KINDS * side + KINDS):
                if position.count[piece] < rules.ceiling[piece]:
                    moves[count] = move | piece << 14
                    count += 1
            if rules.must_promote:
                count -= 1
                moves[index] = moves[count]
    for wing in range(2 if position.en_passant else 0):
        origin = passer(rules, position, position.en_passant, side, wing)
        if origin != NOWHERE:
            moves[count] = EN_PASSANT | origin << 7 | position.en_passant
            count += 1
    return count


@compiled
def _with_castling(rules: Record, position: Record, moves: Array, count: int) -> int:
    """The move is written as the king's, unless that could be an ordinary one. Then it takes its rook."""
    side = position.turn
    for right in range(2 * side, 2 * side + 2):
        squares = position.castlers[right]
        king, rook, landing = squares[0] & 127, squares[1] & 127, squares[2] & 127
        is_legal = position.rights >> right & 1 != 0 and landing != NOWHERE
        is_royal = rules.is_king[position.board[king]] != 0
        for piece in range(2 * is_legal):
            one, other = squares[piece] & 127, squares[piece + 2] & 127
            for square in range(min(one, other), max(one, other) + 1):
                is_legal = is_legal and (position.board[square] == 0 or square in (king, rook))
                if is_legal and is_royal and piece == 0:
                    is_legal = not _is_attacked(rules, position, square, side ^ 1)
        if not is_legal:
            continue
        low, high = occupied(position)
        lower, upper = reach(rules, position, king, low, high)
        by_the_rook = rules.chess960 or has(lower & ~low, upper & ~high, landing)
        moves[count] = move = right << RIGHT_SHIFT | CASTLING | king << 7 | (rook if by_the_rook else landing)
        undo = make(rules, position, move)
        count += not (is_royal and is_checked(rules, position, side))
        unmake(rules, position, move, undo)
    return count


@compiled
def _keep_safe(rules: Record, position: Record, moves: Array, count: int) -> int:
    side = position.turn
    king = position.king[side]
    if king == NOWHERE:
        return count
    in_check, shields = _exposed(rules, position, side), rules.shields[side ^ 1, king]
    kept = 0
    for index in range(count):
        move, safe = moves[index], True
        origin, target = move >> 7 & 127, move & 127
        risky = has(shields[0], shields[1], origin) or has(shields[0], shields[1], target)
        if in_check or risky or origin == king or move & EN_PASSANT:
            undo = make(rules, position, move)
            safe = not _exposed(rules, position, side)
            unmake(rules, position, move, undo)
        moves[kept] = move
        kept += safe
    return kept


@compiled
def sudden_result(rules: Record, position: Record) -> int:
    """For the side to move, by extinction, which befalls the other side first, or else by a flag."""
    waiter = position.turn ^ 1
    for side in (waiter, position.turn):
        needed = rules.extinction_needs + (rules.extinction_claim and side != waiter)
        for piece in range(KINDS * side, KINDS * side + KINDS * (position.extinct[side] > 0)):
            if position.count[piece] <= rules.floor[piece] and position.count[piece ^ KINDS] >= needed:
                result: int = rules.extinction_result
                return -result if side == waiter else result
    runners, free = 0, 0
    for half in range(2 * rules.has_flags):
        there = rules.flag[waiter, half] & position.occupied[waiter, half]
        free |= rules.flag[waiter, half] & ~there & ~position.occupied[position.turn, half]
        while there:
            runners += rules.is_runner[position.board[HALF * half + lowest_bit(there)]]
            there &= there - 1
    has_arrived = runners >= rules.flag_needs or (rules.blocked_flag_wins and not free)
    return LOSS if runners and has_arrived else GOES_ON


@inlined
def is_over(rules: Record, position: Record) -> bool:
    may_be = position.extinct[0] | position.extinct[1] | rules.has_flags
    return bool(may_be and sudden_result(rules, position) != GOES_ON)


@inlined
def captures(rules: Record, position: Record, moves: Array) -> int:
    """The legal captures alone, in a game that goes on."""
    enemy = position.occupied[position.turn ^ 1]
    return _list(rules, position, enemy[0], enemy[1], moves)


@compiled
def generate(rules: Record, position: Record, moves: Array) -> int:
    """Write the legal moves to `moves`, and return how many there are."""
    if is_over(rules, position):
        return 0
    count = captures(rules, position, moves) if rules.must_capture else 0
    return count if count else all_moves(rules, position, moves)


@inlined
def all_moves(rules: Record, position: Record, moves: Array) -> int:
    """The legal moves in a game that goes on, where no capture is due."""
    own = position.occupied[position.turn]
    count = _list(rules, position, ~own[0], ~own[1], moves)
    return _with_castling(rules, position, moves, count) if position.rights else count


@inlined
def is_capture(position: Record, move: int) -> bool:
    return bool((position.board[move & 127] != 0 and move < CASTLING) or move & EN_PASSANT)


@inlined
def _may_promote(rules: Record, position: Record, square: int, lower: int, upper: int) -> bool:
    zone = rules.promotion_zone[position.turn]
    return bool(rules.promotes[position.board[square]] and (lower & zone[0]) | (upper & zone[1]))


@compiled
def mobility(rules: Record, position: Record, scratch: Array) -> tuple[int, bool]:
    """The number of legal moves, and whether they are compulsory captures. It lists them only if need be."""
    if is_over(rules, position):
        return 0, False
    low, high = occupied(position)
    enemy = position.occupied[position.turn ^ 1]
    taking = quiet = 0
    must_list = rules.royal or position.en_passant | position.rights != 0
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


@compiled
def final_result(rules: Record, position: Record) -> int:
    """The result for the side to move, which has no move."""
    result = sudden_result(rules, position)
    if result != GOES_ON:
        return result
    is_mate = is_checked(rules, position, position.turn)
    return int(rules.checkmate_result if is_mate else rules.stalemate_result)
