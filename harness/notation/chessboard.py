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
        move = state.board.parse_san(_bare(match))
    except chess.IllegalMoveError:
        return only(text, _castlings(referee, state, match))
    except chess.AmbiguousMoveError:
        raise AmbiguousMoveError(f"{quoted(text)} is ambiguous") from None
    except chess.InvalidMoveError:
        raise MalformedMoveError(f"{quoted(text)} is not a move in SAN or UCI") from None
    return only(text, [name for name, each in referee.moves(state).items() if each == move])


def _bare(match: re.Match[str]) -> str:
    """The move in a spelling that python-chess takes."""
    if match["castling"]:
        return match[0][: match.start("marks")].upper()
    return "--" if match["passing"] else match[0][: match.start("marks")].removesuffix("=")


def _castlings(referee: "ChessReferee", state: "Position", match: re.Match[str]) -> list[str]:
    """Castling as the king's move, to where it lands or onto its rook."""
    found = []
    for name, move in referee.moves(state).items():
        if state.board.is_castling(move):
            king, landing = name[:2], name[2:]
            rook = ("h" if state.board.is_kingside_castling(move) else "a") + king[1]
            if re.fullmatch(f"K(?:{king})?(?:-?{landing}|[-x]?{rook})", _bare(match)):
                found.append(name)
    return found
