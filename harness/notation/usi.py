"""Moves in USI, shogi's engine protocol. Files count from the right, and ranks are letters from the top.

>>> from harness import Game
>>> game = Game("shogi")
>>> usi(game.referee, game.state, "c3c4"), game.push_san("2g2f")
('7g7f', 'h3h4')
"""

import re

from harness.notation.matching import only
from harness.rules.general.geometry import Geometry
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.general.sfen import engine_piece

_SQUARE = "(?:1[0-2]|[1-9])[a-j]"
PATTERN = re.compile(
    rf"(?:(?P<origin>{_SQUARE})|(?P<dropped>\+?[A-Za-z])\*)(?P<target>{_SQUARE})(?P<suffix>[-+=]?)"
)


def square_name(board: Geometry, file: int, rank: int) -> str:
    """The engine's name for a square that is counted from the top right. Off the board, it is `?`."""
    on_the_board = 1 <= file <= board.files and 1 <= rank <= board.ranks
    return board.names[(board.ranks - rank) * board.files + board.files - file] if on_the_board else "?"


def usi(referee: GeneralReferee, state: Position, move: str) -> str:
    board = referee.geometry

    def square(name: re.Match[str]) -> str:
        rank, file = divmod(board.squares[name[0]], board.files)
        return f"{board.files - file}{chr(ord('a') + board.ranks - 1 - rank)}"

    return re.sub(r"[a-l]\d+", square, move).replace("@", "*")


def read(referee: GeneralReferee, state: Position, match: re.Match[str], first_rank: int = 1) -> str:
    """`=` declines a promotion. Where every move turns the piece over, any suffix or none will do."""
    rules = referee.rules

    def square(name: str) -> str:
        return square_name(referee.geometry, int(name[:-1]), ord(name[-1]) - ord("a") + 1)

    start = (
        square(match["origin"]) if match["origin"] else f"{engine_piece(match['dropped'].upper(), rules)}@"
    )
    always_turns = rules.piece_demotion and rules.mandatory_piece_promotion
    suffixes = ("", "+", "-") if always_turns else (match["suffix"].strip("="),)
    moves = (start + square(match["target"]) + suffix for suffix in suffixes)
    return only(match[0], [move for move in moves if referee.is_legal(state, move)])
