"""The order of the moves from which a seeded player draws, which stored runs depend on."""

from collections.abc import Sequence
from typing import Any

from harness.rules.general.position import Action, Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Referee
from harness.rules.stanza.pieces import KING, PAWN

_PROMOTIONS, _DROPS = " kqrbn", "pnbrq"


def in_seeded_order(referee: Referee[Any], state: Any) -> Sequence[str]:
    """The referee's own, except in the orthodox games. Those have python-chess's, from h8 down to a1."""
    moves = referee.legal_moves(state)
    if isinstance(referee, GeneralReferee) and referee.is_orthodox:
        return sorted(moves, key=lambda move: _place(referee, state, move))
    return moves


def _place(referee: GeneralReferee, state: Position, text: str) -> tuple[int, ...]:
    """Flights from check, pieces, castling, pawns' captures, steps, long steps and en passant, and drops."""
    origin, target, action, letter, *_ = referee.decode(state, text)
    if action is Action.DROP:
        return 7, _DROPS.index(letter), target
    kind = referee.pieces[state.board[origin]].kind
    if action is Action.CASTLING:
        group = 2
    elif kind != PAWN:
        group = 0 if kind == KING and referee.in_check(state) else 1
    elif action is Action.EN_PASSANT:
        group = 6
    else:
        group = {8: 4, 16: 5}.get(abs(target - origin), 3)
    return group, -origin, -target, _PROMOTIONS.index(letter or " ")
