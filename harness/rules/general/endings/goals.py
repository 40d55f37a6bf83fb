"""The short rules that end a game at once."""

from harness.rules.general.endings.material import favoured
from harness.rules.general.geometry import EMPTY
from harness.rules.general.making import MoveMaker
from harness.rules.general.pieces import coloured
from harness.rules.general.position import Action, Position, Right
from harness.rules.protocol import Outcome, Reason, Side
from harness.rules.stanza.ruleset import RuleSet


def castled(rules: RuleSet, state: Position) -> Outcome | None:
    """A side wins by castling in one of the winning ways, and loses with its last right to."""
    waiter = state.turn.other
    move = state.move if state.came_by(Action.CASTLING) else None
    if move and Right(waiter, move.origin, move.target).letter in rules.castling_wins:
        return Outcome(waiter, Reason.CASTLING)
    for side in (waiter, state.turn):
        winning = set(coloured(side, "kq")) & set(rules.castling_wins)
        if winning and winning.isdisjoint(right.letter for right in state.castling):
            return Outcome(side.other, Reason.CASTLING)
    return None


def checks_given(state: Position) -> Outcome | None:
    waiter = state.turn.other
    return None if state.checks[waiter is Side.BLACK] else Outcome(waiter, Reason.CHECK_COUNT)


def bikjang(maker: MoveMaker, state: Position) -> Outcome | None:
    """The kings face each other, and the side that could have parted them has passed."""
    kings = maker.kings
    if not kings.facing(state.board):
        return None
    # A FEN has no last move, but a side can only have left its king in check by that pass.
    accepted = (
        kings.facing(state.earlier.board) if state.earlier else kings.checkers(state.board, state.turn.other)
    )
    return Outcome(favoured(maker.movement, state), Reason.BIKJANG) if accepted else None


def double_pass(maker: MoveMaker, state: Position) -> Outcome | None:
    if state.came_by(Action.PASS) and state.earlier and state.earlier.came_by(Action.PASS):
        return Outcome(favoured(maker.movement, state), Reason.DOUBLE_PASS)
    return None


def full_board(maker: MoveMaker, state: Position) -> Outcome | None:
    return None if EMPTY in state.board else Outcome(favoured(maker.movement, state), Reason.FULL_BOARD)
