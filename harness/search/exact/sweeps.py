"""The passes by which a table is built. Threads may make one pass over different stretches at once."""

import numpy as np

from harness.search.core.attacks import is_checked, is_exposed
from harness.search.core.endings import in_check, is_over
from harness.search.core.layout import MAX_MOVES, POSITION
from harness.search.core.making import make, unmake
from harness.search.core.movegen import generate
from harness.search.core.placing import pass_turn, shift
from harness.search.core.reach import occupied, pop_first
from harness.search.exact.layout import (
    ANY_DISTANCE,
    DECISIVE,
    INVALID,
    MATE,
    MISSING,
)
from harness.search.exact.lookup import arrange, distance, index_in_view, index_of, is_decisive, is_doubted
from harness.search.exact.minimax import by_its_moves
from harness.search.jit import compiled, inlined
from harness.search.records import Array, Record, record

FIND_LONG_STEPS, BEGIN, MARK, REVALUE, MARK_RUNS, REVALUE_RUNS, TALLY = range(7)
#: Bits of an entry that is still a draw: a successor has changed, and it has itself changed.
MARKED, CHANGED = 256, 512
#: What positions are tallied as, for the side to move.
WON, DRAWN, LOST, DOUBTED, TOO_LONG = range(5)

WORK = record(
    position=POSITION,
    moves=(np.int64, (4 * MAX_MOVES,)),
    # The entries that it has marked or changed, the most plies among them, and whether a table was missing.
    count=np.int64,
    deepest=np.int64,
    failed=np.int64,
    tallies=(np.int64, (2, 5)),
)


@inlined
def _is_possible(rules: Record, table: Record, index: int, position: Record) -> bool:
    """Set up the entry's position, and say whether it is one."""
    if not arrange(rules, table, index, position) or index_of(table, position) != index:
        return False
    waiter = position.turn ^ 1
    if is_exposed(rules, position, waiter) or (rules.no_checks and is_checked(rules, position, waiter ^ 1)):
        return False
    return not (rules.pseudo_royal and in_check(rules, position, waiter) and not is_over(rules, position))


@compiled
def _opens_en_passant(rules: Record, position: Record, moves: Array) -> bool:
    found = False
    for move in moves[: generate(rules, position, moves)]:
        if rules.passed[position.board[move >> 7 & 127], move >> 7 & 127, move & 127]:
            undo = make(rules, position, move)
            found |= position.en_passant != 0
            unmake(rules, position, move, undo)
    return found


@compiled
def _mark_predecessors(
    rules: Record, table: Record, sources: Array, position: Record, values: Array, slowest_final_win: int
) -> None:
    """Those that are still draws, or slower wins. Nothing blocks a move backwards, so it marks too many."""
    pass_turn(position)
    taken_low, taken_high = occupied(position)
    low, high = position.occupied[position.turn, 0], position.occupied[position.turn, 1]
    while low | high:
        target, low, high = pop_first(low, high)
        origins = sources[position.board[target], target]
        left_low, left_high = origins[0] & ~taken_low, origins[1] & ~taken_high
        while left_low | left_high:
            origin, left_low, left_high = pop_first(left_low, left_high)
            shift(rules, position, target, origin)
            index = index_of(table, position)
            shift(rules, position, origin, target)
            value = values[index] if index >= 0 else INVALID
            if 0 <= value < slowest_final_win:
                values[index] = MARKED if value >= DECISIVE else value | MARKED


@inlined
def _tally(table: Record, work: Record, index: int, value: int, most_plies: int) -> None:
    """An entry counts once for each different image of its position."""
    same = 0
    for view in range(table.view_count):
        same += index_in_view(table, view, work.position) == index
    kind = (WON if value > 0 else LOST) if is_decisive(value) else DOUBTED if is_doubted(value) else DRAWN
    tallies = work.tallies[work.position.turn]
    tallies[kind] += table.view_count // same
    tallies[TOO_LONG] += table.view_count // same * (0 < most_plies < distance(value))


@inlined
def _is_due(step: int, value: int, wanted: int) -> bool:
    if step == MARK:
        return value == wanted
    if step in (REVALUE, MARK_RUNS, REVALUE_RUNS):
        bits = CHANGED if step == MARK_RUNS else MARKED | CHANGED
        return 0 <= value < DECISIVE and value & bits != 0
    return step != TALLY or value != INVALID


@compiled
def _visit(
    rules: Record,
    tables: Array,
    own: int,
    sources: Array,
    work: Record,
    values: Array,
    step: int,
    wanted: int,
    index: int,
) -> None:
    table, position, value, plies = tables[own], work.position, values[index] + 0, distance(wanted)
    if step in (FIND_LONG_STEPS, BEGIN):
        if not _is_possible(rules, table, index, position):
            values[index] = INVALID
            return
    else:
        arrange(rules, table, index, position)
    if step == FIND_LONG_STEPS:
        values[index] = _opens_en_passant(rules, position, work.moves[:])
    elif step == TALLY:
        _tally(table, work, index, value, wanted)
    elif step in (MARK, MARK_RUNS):
        work.count += 1
        _mark_predecessors(
            rules, table, sources, position, values, MATE - plies - 1 if wanted < 0 else DECISIVE
        )
    elif step == REVALUE_RUNS and not value & MARKED:
        values[index] = value & ~CHANGED
    else:
        horizon = -1 if step == BEGIN else plies if step == REVALUE else ANY_DISTANCE
        enough = MATE if step != REVALUE else MATE - plies - 1 if wanted < 0 else 0
        found = by_its_moves(rules, tables, position, work.moves[:], own, horizon, enough)
        work.failed |= found == MISSING
        work.deepest = max(work.deepest, distance(found))
        if step == REVALUE_RUNS:
            values[index] = found if found == value & ~(MARKED | CHANGED) else found | CHANGED
        else:
            values[index] = found if is_decisive(found) else 0


@compiled
def sweep(
    rules: Array,
    tables: Array,
    own: int,
    sources: Array,
    work: Array,
    values: Array,
    step: int,
    wanted: int,
    first: int,
    last: int,
) -> None:
    """`wanted` is the value whose predecessors are marked. For TALLY it is the most plies, or 0."""
    for index in range(first, last):
        if _is_due(step, values[index], wanted):
            _visit(rules[0], tables, own, sources, work[0], values, step, wanted, index)
