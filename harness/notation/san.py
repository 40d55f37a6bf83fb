"""Standard algebraic notation on the xiangqi board, as Fairy-Stockfish writes it.

An 8x8 referee writes its own SAN, with python-chess.

Every piece has a letter, the soldier too. The horse is H and the elephant E, though a FEN has n and b.
Also read are N and B, and WinBoard's form, which has no letter for the soldier and counts the ranks from 0.

>>> game = Game("antixiangqi")
>>> game.push("b3b10")
>>> game.push("h8h1")
>>> numbered(game)
'1. Cxb10 Cxh1'
"""

import re
from collections.abc import Callable
from typing import Any

from harness.errors import UnsupportedError
from harness.notation.matching import only
from harness.rules.game import Game
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import Referee, Side
from harness.rules.xiangqi import ELEPHANT, FILES, HORSE, KINDS, MOVES, NAMES, SOLDIER

_LETTERS = {HORSE: "H", ELEPHANT: "E"}
KINDS_BY_LETTER = {kind.upper(): kind for kind in KINDS} | {letter: kind for kind, letter in _LETTERS.items()}

PATTERN = re.compile(r"([KABEHNRCP])?([a-i])?(10|[0-9])?([x:-])?([a-i])(10|[0-9])[+#]*")

Writer = Callable[[Any, Any, str], str]


def piece_letter(piece: str) -> str:
    return _LETTERS.get(piece.lower(), piece.upper())


def san(referee: Referee[Any], state: Any, move: str) -> str:
    """A legal move in SAN: `Cxb10`, `Che3`, `A10e9`, `Rd8+`."""
    if not isinstance(referee, GeneralReferee):
        return _own_san(referee, state, move)
    origin, target = MOVES[move]
    return (
        piece_letter(state.board[origin])
        + _origin_hint(referee, state, origin, target)
        + ("x" if referee.is_capture(state, move) else "")
        + NAMES[target]
        + (_check_mark(referee, referee.play(state, move)))
    )


def read(referee: GeneralReferee, state: Position, match: re.Match[str], first_rank: int) -> str:
    """The capture mark may be left out, but may not be false. Check marks are ignored."""
    letter, file, rank, mark, target_file, target_rank = match.groups()
    kind = KINDS_BY_LETTER[letter] if letter else SOLDIER
    target = f"{target_file}{int(target_rank) + 1 - first_rank}"

    def fits(move: str) -> bool:
        start, end = MOVES[move]
        return (
            NAMES[end] == target
            and state.board[start].lower() == kind
            and file in (None, NAMES[start][0])
            and rank in (None, str(start // FILES + first_rank))
            and (mark in (None, "-") or referee.is_capture(state, move))
        )

    return only(match[0], list(filter(fits, referee.legal_moves(state))))


def numbered(game: Game, write: Writer = san) -> str:
    """The whole game on one line: `1. Cxb10 Cxh1 2. ...`, or `7... Cxh1 8. ...` when Black starts."""
    words: list[str] = []
    for state, move in zip(game.states, game.moves, strict=False):
        if state.turn is Side.RED:
            words.append(f"{state.fullmove}.")
        elif not words:
            words.append(f"{state.fullmove}...")
        words.append(write(game.referee, state, move))
    return " ".join(words)


def _own_san(referee: object, state: Any, move: str) -> str:
    from harness.rules.chessboard.referee import ChessReferee  # python-chess is slow to import.

    if not isinstance(referee, ChessReferee):
        raise UnsupportedError("SAN is for the xiangqi and 8x8 boards only", "Use --notation uci.")
    return referee.san(state, move)


def _origin_hint(referee: GeneralReferee, state: Position, origin: int, target: int) -> str:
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


def _check_mark(referee: GeneralReferee, after: Position) -> str:
    """A check that leaves no move is `#`, whoever wins by it. A win without a check has no mark."""
    if not referee.in_check(after):
        return ""
    return "+" if referee.legal_moves(after) else "#"
