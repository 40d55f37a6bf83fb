"""The rules that strike moves from a list: a king's safety, and the rarer ones."""

from harness.search.core.attacks import attackers, is_checked, is_exposed
from harness.search.core.layout import DROP, EN_PASSANT, KINDS, NOWHERE
from harness.search.core.making import make, unmake
from harness.search.core.pseudo_royals import keeps_them_safe
from harness.search.core.reach import has, including
from harness.search.jit import compiled, inlined
from harness.search.records import Array, Record


@compiled
def _keep_safe(rules: Record, position: Record, moves: Array, count: int) -> int:
    side = position.turn
    king = position.king[side]
    if king == NOWHERE:
        return count
    in_check, shields = is_exposed(rules, position, side), rules.shields[side ^ 1, king]
    kept = 0
    for index in range(count):
        move, safe = moves[index], True
        origin, target = move >> 7 & 127, move & 127
        risky = has(shields[0], shields[1], origin) or has(shields[0], shields[1], target)
        if in_check or risky or origin == king or move & EN_PASSANT:
            undo = make(rules, position, move)
            safe = not is_exposed(rules, position, side)
            unmake(rules, position, move, undo)
        moves[kept] = move
        kept += safe
    return kept


@compiled
def is_allowed(rules: Record, position: Record, move: int) -> bool:
    """By every rule but a king's safety."""
    origin, target, side = move >> 7 & 127, move & 127, position.turn
    piece = position.board[origin]
    if rules.is_immune[piece] and rules.like[position.board[target]] == rules.like[piece] ^ KINDS:
        return False
    if move < 1 << 14 and has(rules.dead_ends[piece, 0], rules.dead_ends[piece, 1], target):
        return False
    if rules.makpong and origin == position.king[side]:
        low, high = attackers(rules, position, origin, side ^ 1)
        if low | high and (low, high) != including(0, 0, target):
            return False
    if rules.no_checks or (rules.no_drop_checks and move & DROP):
        undo = make(rules, position, move)
        gives_check = is_checked(rules, position, side ^ 1)
        unmake(rules, position, move, undo)
        if gives_check:
            return False
    return not rules.pseudo_royal or keeps_them_safe(rules, position, move)


@compiled
def _keep_allowed(rules: Record, position: Record, moves: Array, count: int) -> int:
    kept = 0
    for index in range(count):
        moves[kept] = moves[index]
        kept += is_allowed(rules, position, moves[index])
    return kept


@inlined
def keep_legal(rules: Record, position: Record, moves: Array, count: int) -> int:
    """Of the first `count` moves, bring the legal ones to the front, and return their number."""
    if rules.royal and count:
        count = _keep_safe(rules, position, moves, count)
    return _keep_allowed(rules, position, moves, count) if rules.has_bans else count
