"""A position's value from those after its moves."""

from harness.search.core.attacks import is_attacked, is_checked
from harness.search.core.endings import final_result, is_over
from harness.search.core.layout import ALL_MOVES, ATTACKING_MOVES, CHECKING_MOVES, MAX_MOVES
from harness.search.core.making import make, unmake
from harness.search.core.movegen import generate
from harness.search.core.reach import pop_first
from harness.search.exact.layout import ANY_DISTANCE, INVALID, MATE, MISSING, RUN_BITS, RUN_LIMIT
from harness.search.exact.lookup import distance, index_of, is_decisive, stored_value
from harness.search.jit import compiled, inlined, int16_at
from harness.search.records import Array, Record


@inlined
def fold(best: int, their_run: int, child: int) -> tuple[int, int]:
    """Take in one more move, from -MATE and 0. A draw scores the higher, the shorter the mover's run."""
    if is_decisive(child):
        return max(best, -child + (1 if child > 0 else -1)), their_run
    return max(best, RUN_LIMIT - (child >> RUN_BITS & RUN_LIMIT)), max(their_run, child & RUN_LIMIT)


@inlined
def folded(best: int, their_run: int, harassed: bool) -> int:
    """The value, once every move has been taken in."""
    if is_decisive(best):
        return best
    if their_run < RUN_LIMIT:
        their_run = their_run + 1 if harassed else 0
    return RUN_LIMIT - best | their_run << RUN_BITS


@compiled
def is_harassed(rules: Record, position: Record) -> bool:
    side = position.turn
    if rules.harassment != ATTACKING_MOVES:
        return bool(
            rules.harassment == ALL_MOVES
            or (rules.harassment == CHECKING_MOVES and is_checked(rules, position, side))
        )
    low, high = position.occupied[side, 0], position.occupied[side, 1]
    while low | high:
        square, low, high = pop_first(low, high)
        if is_attacked(rules, position, square, side ^ 1):
            return True
    return False


@compiled
def by_its_moves(
    rules: Record, tables: Array, position: Record, moves: Array, own: int, horizon: int, enough: int
) -> int:
    """The value by the tables, or MISSING. It stops at a move that scores `enough`.

    `own` is the number of the position's own table if that is being built, and otherwise -1. There, a win or
    a loss in more plies than `horizon` counts as a draw. A position with an en passant square has no entry,
    and is valued by its moves in turn.
    """
    if len(moves) < MAX_MOVES:
        return MISSING
    count = generate(rules, position, moves)
    if count == 0:
        return MATE * final_result(rules, position)
    best, their_run = -MATE, 0
    for index in range(count):
        move = moves[index]
        stays = own >= 0 and move < 1 << 14 and position.board[move & 127] == 0
        child = 0
        if not stays or horizon >= 0:
            undo = make(rules, position, move)
            if position.en_passant:
                child = INVALID
            elif stays:
                child = int16_at(tables[own].address, index_of(tables[own], position))
            else:
                child = INVALID if is_over(rules, position) else stored_value(tables, position)
            if child == INVALID:
                child = by_its_moves(
                    rules, tables, position, moves[count:], own if stays else -1, horizon, int(MATE)
                )
            unmake(rules, position, move, undo)
        if child == MISSING:
            return MISSING
        best, their_run = fold(best, their_run, 0 if stays and distance(child) > horizon else child)
        if best >= enough:
            break
    needs_runs = horizon == ANY_DISTANCE and not is_decisive(best)
    return folded(best, their_run, needs_runs and is_harassed(rules, position))


@compiled
def table_value(rules: Record, tables: Array, position: Record, moves: Array) -> int:
    """That of any position, or MISSING."""
    value = INVALID if position.en_passant or is_over(rules, position) else stored_value(tables, position)
    return by_its_moves(rules, tables, position, moves, -1, ANY_DISTANCE, MATE) if value == INVALID else value
