"""Moves in the ten variants of python-chess, whose SAN is its own."""

import re
from typing import TYPE_CHECKING

from harness.errors import MalformedMoveError, quoted
from harness.notation.matching import AmbiguousMoveError, only

if TYPE_CHECKING:  # python-chess is slow to import.
    from harness.rules.chessboard.position import Position
    from harness.rules.chessboard.referee import ChessReferee


def san(referee: "ChessReferee", state: "Position", move: str) -> str:
    """As in the engine, an ending without a check has no mark, and a pawn drop has its letter."""
    text, after = state.board.san(referee.moves(state)[move]).rstrip("+#"), referee.play(state, move)
    mark = ("+" if referee.moves(after) else "#") if after.board.is_check() else ""
    return "P" * text.startswith("@") + text + mark


def read(referee: "ChessReferee", state: "Position", match: re.Match[str], first_rank: int = 1) -> str:
    import chess

    text = match[0]
    try:
        move = state.board.parse_san(re.sub(r"[+#]+$", "", text))
    except chess.IllegalMoveError:
        move = chess.Move.null()
    except chess.AmbiguousMoveError:
        raise AmbiguousMoveError(f"{quoted(text)} is ambiguous") from None
    except chess.InvalidMoveError:
        raise MalformedMoveError(f"{quoted(text)} is not a move in SAN or UCI") from None
    return only(text, [name for name, each in referee.moves(state).items() if each == move])
