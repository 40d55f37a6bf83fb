"""Moves on the 8x8 board, whose SAN is python-chess's."""

import chess

from harness.errors import MalformedMoveError, quoted
from harness.notation.matching import AmbiguousMoveError, only
from harness.rules.chessboard.position import Position
from harness.rules.chessboard.referee import ChessReferee


def read(referee: ChessReferee, state: Position, text: str) -> str:
    """A legal move from SAN or UCI."""
    legal = referee.moves(state)
    if text in legal:
        return text
    try:
        move = state.board.parse_san(text)
    except chess.IllegalMoveError:
        move = chess.Move.null()
    except chess.AmbiguousMoveError:
        raise AmbiguousMoveError(f"{quoted(text)} is ambiguous") from None
    except chess.InvalidMoveError:
        raise MalformedMoveError(f"{quoted(text)} is not a move in SAN or UCI") from None
    return only(text, [name for name, each in legal.items() if each == move])
