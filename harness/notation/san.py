"""Standard algebraic notation on the xiangqi board, as Fairy-Stockfish writes it.

An 8x8 referee writes its own SAN, with python-chess.

Every piece has a letter, the soldier too. The horse is H and the elephant E, though a FEN has n and b.

>>> game = Game("antixiangqi")
>>> game.push("b3b10")
>>> game.push("h8h1")
>>> numbered(game)
'1. Cxb10 Cxh1'
"""

from typing import Any

from harness.rules.game import Game
from harness.rules.protocol import Referee, Side
from harness.rules.xiangqi.board import ELEPHANT, HORSE, MOVES, NAMES
from harness.rules.xiangqi.fen import Position
from harness.rules.xiangqi.referee import XiangqiReferee

_LETTERS = {HORSE: "H", ELEPHANT: "E"}


def san(referee: Referee[Any], state: Any, move: str) -> str:
    """A legal move in SAN: `Cxb10`, `Che3`, `A10e9`, `Rd8+`."""
    if not isinstance(referee, XiangqiReferee):
        return _own_san(referee, state, move)
    origin, target = MOVES[move]
    kind = state.board[origin].lower()
    return (
        _LETTERS.get(kind, kind.upper())
        + _origin_hint(referee, state, origin, target)
        + ("x" if referee.is_capture(state, move) else "")
        + NAMES[target]
        + _check_mark(referee, referee.play(state, move))
    )


def numbered(game: Game) -> str:
    """The whole game on one line: `1. Cxb10 Cxh1 2. ...`, or `7... Cxh1 8. ...` when Black starts."""
    words: list[str] = []
    for state, move in zip(game.states, game.moves, strict=False):
        if state.turn is Side.RED:
            words.append(f"{state.fullmove}.")
        elif not words:
            words.append(f"{state.fullmove}...")
        words.append(san(game.referee, state, move))
    return " ".join(words)


def _own_san(referee: object, state: Any, move: str) -> str:
    from harness.rules.chessboard.referee import ChessReferee  # python-chess is slow to import.

    if not isinstance(referee, ChessReferee):
        raise TypeError(
            f"SAN is written for the xiangqi and 8x8 boards only, not for {type(referee).__name__}"
        )
    return referee.san(state, move)


def _origin_hint(referee: XiangqiReferee, state: Position, origin: int, target: int) -> str:
    """As much of the origin's name as tells the piece from others of its kind that may go to `target`."""
    rivals = [
        NAMES[start]
        for start, end in map(MOVES.__getitem__, referee.legal_moves(state))
        if end == target and start != origin and state.board[start] == state.board[origin]
    ]
    if not rivals:
        return ""
    file, rank = NAMES[origin][0], NAMES[origin][1:]
    if all(rival[0] != file for rival in rivals):
        return file
    return rank if all(rival[1:] != rank for rival in rivals) else file + rank


def _check_mark(referee: XiangqiReferee, after: Position) -> str:
    """A check that leaves no move is `#`, whoever wins by it. A win without a check has no mark."""
    if not referee.in_check(after):
        return ""
    return "+" if referee.legal_moves(after) else "#"
