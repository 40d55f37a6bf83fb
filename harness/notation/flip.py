"""Flip xiangqi, written a turn at a time.

A flip is shown by its placement, `R@c2`, with the move that follows it, if any: `R@c2-c4`, `R@c2xc4`. An
ordinary move is `Rc2-c4`. Capitals are Red's pieces, whoever places them.
"""

from harness.rules import Side
from harness.rules.flip.board import SQUARES
from harness.rules.flip.referee import FLIP, PASS
from harness.rules.flip.state import CHOOSING, DRAWING, FlipState
from harness.rules.general.geometry import EMPTY


def action_text(state: FlipState, move: str) -> str:
    """One action, as it stands alone."""
    if move in (FLIP, PASS) or state.phase == DRAWING or state.in_hand:
        return move
    return state.board[SQUARES[move[:2]]] + move[:2] + _arrival(state, move)


def _arrival(state: FlipState, move: str) -> str:
    return ("-" if state.board[SQUARES[move[2:]]] == EMPTY else "x") + move[2:]


def turns_text(states: list[FlipState], moves: tuple[str, ...]) -> str:
    """The whole game, with each of Red's turns numbered."""
    words: list[str] = []
    for state, move in zip(states, moves, strict=False):
        if state.phase == CHOOSING or not words:
            number = state.turns // 2 + 1
            words += [f"{number}."] if state.mover is Side.RED else [] if words else [f"{number}..."]
            words.append(action_text(state, move))
        elif state.in_hand:
            words[-1] = move
        elif state.just_placed is not None and move != PASS:
            words[-1] += _arrival(state, move)
    return " ".join(words)
