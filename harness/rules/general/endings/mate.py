"""The side to move has no legal move."""

from itertools import islice, takewhile

from harness.rules.general.endings.material import favoured, smaller_army
from harness.rules.general.making import MoveMaker
from harness.rules.general.position import Action, Position
from harness.rules.protocol import Outcome, Reason
from harness.rules.stanza.pieces import BERS, KNIGHT, ROOK, SHOGI_PAWN

#: In shatar, a check by one of these is a shak.
_SHAK = {KNIGHT, ROOK, BERS}


def mate(maker: MoveMaker, state: Position) -> Outcome:
    rules, checkers = maker.rules, _checking_kinds(maker, state)
    if rules.shogi_pawn_drop_mate_illegal and checkers == {SHOGI_PAWN} and state.came_by(Action.DROP):
        return Outcome(state.turn, Reason.PAWN_DROP_MATE)
    if rules.shatar_mate_rule and checkers:
        if checkers == {KNIGHT}:
            return Outcome(state.turn, Reason.KNIGHT_MATE)
        run = takewhile(bool, (_checking_kinds(maker, at) for at in islice(state.history(), 0, None, 2)))
        if all(kinds.isdisjoint(_SHAK) for kinds in run):
            return Outcome(None, Reason.NIOL)
    return Outcome(rules.checkmate_value.winner(state.turn), Reason.CHECKMATE)


def _checking_kinds(maker: MoveMaker, state: Position) -> set[str]:
    checkers = maker.kings.checkers(state.board, state.turn)
    return {maker.movement.pieces[state.board[at]].kind for at in checkers}


def stalemate(maker: MoveMaker, state: Position) -> Outcome:
    side = smaller_army(maker.movement, state) if maker.rules.stalemate_piece_count else state.turn
    winner = side and maker.rules.stalemate_value.winner(side)
    return Outcome(winner or favoured(maker.movement, state), Reason.STALEMATE)
