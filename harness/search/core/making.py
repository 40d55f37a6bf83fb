"""Making a move, and taking it back."""

from harness.search.core.attacks import is_checked, passers
from harness.search.core.layout import (
    BANK,
    BLACK_TO_MOVE,
    CASTLING,
    CHECKS,
    DROP,
    EN_PASSANT,
    KEYS,
    KINDS,
    RIGHT_SHIFT,
    TURN_BACK,
    TURN_OVER,
    WALL,
)
from harness.search.core.placing import (
    hold,
    lift,
    lift_victim,
    pass_turn,
    put,
    restore_victim,
    set_extras,
    shift,
)
from harness.search.core.reach import has
from harness.search.jit import compiled, inlined
from harness.search.records import Record

# What `unmake` needs is one integer. Its lowest byte is the captured piece, and these are the other places.
_EN_PASSANT, _PIECE, _RIGHTS, _VICTIM, _DROPPED, _CHECKED, _FALLEN = 8, 16, 24, 28, 35, 36, 37
#: Set in it if the move has changed a hand, or more of the board than its own two squares.
HAD_EFFECTS = 1 << 41


@inlined
def naming(piece: int) -> int:
    """The bits of a move that name the piece which lands."""
    return (piece & 31) << 14 | (piece & BANK) << 18


@inlined
def named(move: int) -> int:
    return move >> 14 & 31 | move >> 18 & BANK


@inlined
def is_capture(position: Record, move: int) -> bool:
    return bool((position.board[move & 127] != 0 and not move & CASTLING) or move & EN_PASSANT)


@inlined
def _rights_after(position: Record, origin: int, target: int) -> int:
    """Once the move has been made, and any blast is over."""
    rights: int = position.rights
    for right in range(4 if rights else 0):
        for square in (position.castlers[right, 0], position.castlers[right, 1]):
            if square in (origin, target) or position.board[square] == 0:
                rights &= ~(1 << right)
    return rights


@compiled
def _castle(rules: Record, position: Record, move: int, start: int) -> None:
    """`start` is 0, or 2 to go back. The squares that the pieces leave may be those on which they land."""
    squares = position.castlers[move >> RIGHT_SHIFT]
    rook = lift(rules, position, squares[start + 1] & 127)
    shift(rules, position, squares[start] & 127, squares[2 - start] & 127)
    put(rules, position, rook, squares[3 - start] & 127)


@compiled
def _blast(rules: Record, position: Record, centre: int) -> int:
    """Returns the number of pieces that have fallen."""
    before: int = position.fallen_count
    for way in range(9):
        square = rules.neighbours[centre, way] & 127 if way < 8 else centre
        piece = position.board[square]
        is_spared = rules.survives_blast[piece] or (rules.is_pawn[piece] and square != centre)
        if piece and piece != WALL and not is_spared:
            position.fallen[position.fallen_count, 0] = lift(rules, position, square)
            position.fallen[position.fallen_count, 1] = square
            position.fallen_count += 1
    return int(position.fallen_count - before)


@compiled
def _step(rules: Record, position: Record, move: int) -> int:
    """Any move but castling and a drop. Returns its part of what `unmake` needs."""
    origin, target = move >> 7 & 127, move & 127
    victim = position.victim if move & EN_PASSANT else target
    captured = lift(rules, position, victim) if position.board[victim] else 0
    undo: int = captured
    if named(move):
        lift(rules, position, origin)
        put(rules, position, named(move), target)
    else:
        shift(rules, position, origin, target)
    if captured and rules.recycles:
        hold(rules, position, rules.captured_as[captured] & 63, 1)
        undo |= HAD_EFFECTS
    if captured and rules.blasts:
        undo |= _blast(rules, position, target) << _FALLEN | HAD_EFFECTS
    return undo


@compiled
def _step_back(rules: Record, position: Record, move: int, undo: int) -> None:
    origin, target, captured = move >> 7 & 127, move & 127, undo & 63
    for _ in range(undo >> _FALLEN & 15):
        position.fallen_count -= 1
        fallen = position.fallen[position.fallen_count]
        put(rules, position, fallen[0] & 63, fallen[1] & 127)
    if named(move):
        lift(rules, position, target)
        put(rules, position, undo >> _PIECE & 63, origin)
    else:
        shift(rules, position, target, origin)
    if captured:
        put(rules, position, captured, position.victim if move & EN_PASSANT else target)
        if rules.recycles:
            hold(rules, position, rules.captured_as[captured] & 63, -1)


@compiled
def _make_special(rules: Record, position: Record, move: int) -> int:
    origin, target, side = move >> 7 & 127, move & 127, position.turn
    piece = position.board[origin] & 63
    undo: int = position.en_passant << _EN_PASSANT | position.victim << _VICTIM | position.rights << _RIGHTS
    undo |= piece << _PIECE | position.dropped << _DROPPED
    if move & CASTLING:
        _castle(rules, position, move, 0)
    elif move & DROP:
        hold(rules, position, rules.dropped_as[named(move)] & 63, -1)
        put(rules, position, named(move), target)
    else:
        undo |= _step(rules, position, move)
    pass_turn(position)
    position.dropped = rules.no_pawn_drop_mate and move & DROP != 0
    passed = rules.passed[piece, origin, target] & 127 if move < 1 << 14 else 0
    low, high = passers(rules, position, passed) if passed else (0, 0)
    rights = _rights_after(position, origin, target)
    set_extras(position, passed if low | high else 0, target if low | high else 0, rights)
    if rules.counts_checks and is_checked(rules, position, side ^ 1):
        hold(rules, position, CHECKS + KINDS * side, -1)
        undo |= 1 << _CHECKED | HAD_EFFECTS
    return int(undo)


@compiled
def _unmake_special(rules: Record, position: Record, move: int, undo: int) -> None:
    pass_turn(position)
    set_extras(position, undo >> _EN_PASSANT & 127, undo >> _VICTIM & 127, undo >> _RIGHTS & 15)
    position.dropped = undo >> _DROPPED & 1
    if undo >> _CHECKED & 1:
        hold(rules, position, CHECKS + KINDS * position.turn, 1)
    if move & CASTLING:
        _castle(rules, position, move, 2)
    elif move & DROP:
        hold(rules, position, rules.dropped_as[lift(rules, position, move & 127)] & 63, 1)
    else:
        _step_back(rules, position, move, undo)


@compiled
def make(rules: Record, position: Record, move: int) -> int:
    """Returns what `unmake` needs."""
    if rules.has_specials:
        return _make_special(rules, position, move)
    target = move & 127
    captured: int = position.board[target] & 63
    if captured:
        lift_victim(rules, position, captured, target)
    shift(rules, position, move >> 7 & 127, target)
    pass_turn(position)
    return captured


@compiled
def unmake(rules: Record, position: Record, move: int, undo: int) -> None:
    if rules.has_specials:
        _unmake_special(rules, position, move, undo)
        return
    pass_turn(position)
    shift(rules, position, move & 127, move >> 7 & 127)
    if undo:
        restore_victim(rules, position, undo, move & 127)


@inlined
def key_after(rules: Record, position: Record, move: int) -> int:
    origin, target = move >> 7 & 127, move & 127
    piece, captured = position.board[origin], position.board[target]
    change = KEYS[piece, origin] ^ KEYS[piece, target] ^ KEYS[captured, target]
    key: int = position.key ^ BLACK_TO_MOVE ^ change
    if rules.has_specials:
        extras = position.en_passant | position.rights | rules.passed[piece, origin, target]
        if rules.has_effects or extras or move >> 14:
            undo = make(rules, position, move)
            key = position.key
            unmake(rules, position, move, undo)
    return key


@compiled
def clock_after(rules: Record, position: Record, move: int, clock: int) -> int:
    """A capture resets it, as does a drop, and a promotion or a pawn's move that cannot be taken back."""
    origin, target = move >> 7 & 127, move & 127
    if move & CASTLING:
        return clock + 1
    if position.board[target] or (move >> 14 and not (rules.demotes and move & (TURN_OVER | TURN_BACK))):
        return 0
    progress = rules.reach[position.board[origin], origin].progress
    return 0 if rules.has_specials and has(progress[0], progress[1], target) else clock + 1


@inlined
def play(rules: Record, position: Record, move: int, clock: int) -> tuple[int, int]:
    """Make the move. Returns what `unmake` needs, and the clock after it."""
    later = clock_after(rules, position, move, clock)
    return make(rules, position, move), later
