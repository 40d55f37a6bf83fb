"""Games that open by placing pieces, and in which captures are compulsory too.

The engine crashes where a side has both duties at once, so the placing must be over before the armies meet.
"""

from harness.rules.general.geometry import EMPTY, put
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import count, squares_of
from harness.rules.general.position import Position
from harness.rules.protocol import Side


def can_capture_while_placing(maker: MoveMaker, state: Position) -> bool:
    """Whether some order of drops might let a side capture before its hand is empty. It errs towards yes."""
    army, board = maker.movement.pieces.army, state.board
    mover, waiter = (count(state.hand, army[side]) for side in (state.turn, state.turn.other))
    if not state.hand:
        return False
    if mover - waiter not in (0, 1):  # One side would move while the other drops.
        return True
    stands = {side: _stands(maker, state, side) for side in Side}
    open_squares = {square for side in Side for _, square in stands[side] if board[square] == EMPTY}
    for side in Side:
        targets = {square for _, square in stands[side.other]}
        for code, origin in stands[side]:
            for path in maker.movement.reaches[origin][code].paths:
                screened = path.screens and not open_squares.isdisjoint(path.between)
                in_reach = screened or path.is_open(put(board, origin, code))
                if path.stride.captures and path.target in targets and in_reach:
                    return True
    return False


def _stands(maker: MoveMaker, state: Position, side: Side) -> list[tuple[str, int]]:
    """Each piece of the side, with each square on which it stands or may be dropped."""
    board, own = state.board, maker.movement.pieces.army[side]
    held = [code for code in set(state.hand) if code in own]
    drops = [(code, at) for code in held for at in maker.drops.region(board, code) if board[at] == EMPTY]
    return [(board[square], square) for square in squares_of(board, own)] + drops
