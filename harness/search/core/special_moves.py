"""The moves that no piece's table holds. Each function adds to the first `count`, and returns the total."""

from harness.search.core.attacks import is_attacked, is_checked, passers
from harness.search.core.bans import is_allowed
from harness.search.core.layout import (
    CASTLING,
    DROP,
    EN_PASSANT,
    FILES,
    NOWHERE,
    RIGHT_SHIFT,
    SQUARES,
    TURN_BACK,
    TURN_OVER,
)
from harness.search.core.making import make, naming, unmake
from harness.search.core.reach import has, occupied, pop_first, reach
from harness.search.jit import compiled, inlined
from harness.search.records import Array, Record


@inlined
def _has_room(rules: Record, position: Record, piece: int) -> bool:
    like = rules.like[piece]
    return bool(position.count[like] - position.hand[like] < rules.ceiling[like])


@compiled
def with_promotions(rules: Record, position: Record, moves: Array, count: int) -> int:
    """Give each move every form that it may take."""
    zone, choices = rules.promotion_zone[position.turn], rules.choices[position.turn]
    for index in range(count - 1, -1, -1):
        move = moves[index]
        origin, target = move >> 7, move & 127
        piece, arrives = position.board[origin], has(zone[0], zone[1], target)
        if not (rules.promotes[piece] and (arrives or has(zone[0], zone[1], origin))):
            continue
        as_pawn, is_pawn = arrives and rules.promotes_as_pawn[piece] != 0, rules.is_pawn[piece] != 0
        choice = 0
        while as_pawn and choices[choice]:
            moves[count] = move | naming(choices[choice] & 63)
            count += _has_room(rules, position, choices[choice] & 63)
            choice += 1
        before, higher, lower = count, rules.higher[piece] & 63, rules.lower[piece] & 63
        if (position.board[target] or not rules.turns_on_capture) and (as_pawn or not is_pawn):
            moves[count] = move | naming(higher) | TURN_OVER
            count += higher != 0 and (is_pawn or _has_room(rules, position, higher))
            moves[count] = move | naming(lower) | TURN_BACK
            count += lower != 0 and not is_pawn
        if (as_pawn and rules.must_promote) or (count > before and rules.must_turn and not is_pawn):
            count -= 1
            moves[index] = moves[count]
    return count


@compiled
def with_en_passant(rules: Record, position: Record, moves: Array, count: int) -> int:
    low, high = passers(rules, position, position.en_passant)
    while low | high:
        origin, low, high = pop_first(low, high)
        moves[count] = EN_PASSANT | origin << 7 | position.en_passant
        count += 1
    return count


@compiled
def with_castling(rules: Record, position: Record, moves: Array, count: int) -> int:
    """Only if legal. It is written as the king's move, unless that could be an ordinary one."""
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
                    is_legal = not is_attacked(rules, position, square, side ^ 1)
        if not is_legal:
            continue
        low, high = occupied(position)
        lower, upper = reach(rules, position, king, low, high)
        by_the_rook = rules.chess960 or has(lower & ~low, upper & ~high, landing)
        moves[count] = move = right << RIGHT_SHIFT | CASTLING | king << 7 | (rook if by_the_rook else landing)
        undo = make(rules, position, move)
        is_legal = not (is_royal and is_checked(rules, position, side))
        unmake(rules, position, move, undo)
        count += is_legal and (not rules.has_bans or is_allowed(rules, position, move))
    return count


@compiled
def _is_open(rules: Record, position: Record, piece: int, square: int) -> bool:
    """Whether the pieces on the square's file allow a drop there."""
    if rules.drops_on_top and square >= FILES and not position.board[square - FILES]:
        return False
    limit, doubled = rules.file_limit[piece], 0
    for other in range(square % FILES, SQUARES if limit else 0, FILES):
        doubled += rules.like[position.board[other]] == piece
    return bool(not limit or doubled < limit)


@compiled
def is_drop_due(rules: Record, position: Record) -> bool:
    for piece in rules.droppable[position.turn]:
        if piece == 0 or (position.hand[piece] and rules.must_drop[piece]):
            return bool(piece != 0)
    return False


@compiled
def with_drops(rules: Record, position: Record, moves: Array, count: int) -> int:
    """If some pieces in the hand must be dropped, just those."""
    taken_low, taken_high = occupied(position)
    is_due = is_drop_due(rules, position)
    for held in rules.droppable[position.turn]:
        if held == 0:
            break
        if position.hand[held] == 0 or (is_due and not rules.must_drop[held]):
            continue
        for piece in (held & 63, rules.higher[held] & 63 if rules.drops_promoted else 0):
            low, high = rules.drop_region[piece, 0] & ~taken_low, rules.drop_region[piece, 1] & ~taken_high
            while low | high:
                square, low, high = pop_first(low, high)
                moves[count] = DROP | naming(piece) | square << 7 | square
                count += _is_open(rules, position, held & 63, square)
    return count
