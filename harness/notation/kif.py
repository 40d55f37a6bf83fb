"""Moves as KIF writes them: the target or 同 for the last one, the piece, 成 or 打, and the origin.

>>> from harness import Game
>>> game = Game("shogi")
>>> [game.push_san(text) for text in ("7六歩(77)", "3四歩(33)", "2二角成(88)", "同 銀(31)", "4五角打")]
['c3c4', 'g7g6', 'b2h8+', 'g9h8', 'B@f5']
"""

import re

from harness.notation.matching import only
from harness.notation.usi import square_name
from harness.rules.general.position import Action, Position
from harness.rules.general.referee import GeneralReferee

NUMERALS = "一二三四五六七八九"
_NAMES = {
    "P": "歩",
    "L": "香",
    "N": "桂",
    "S": "銀",
    "G": "金",
    "B": "角",
    "R": "飛",
    "K": "玉 王",
    "+P": "と",
    "+L": "成香 杏",
    "+N": "成桂 圭",
    "+S": "成銀 全",
    "+B": "馬",
    "+R": "龍 竜",
}
#: By its name, the letter of each piece.
PIECES = {name: letter for letter, names in _NAMES.items() for name in names.split()}
#: For text without full-width forms. The words that tell two pieces apart come only with an origin.
PATTERN = re.compile(
    rf"[▲△▽☗☖]?(?:(?P<file>[1-9])(?P<rank>[1-9{NUMERALS}])同?|[同仝])\s*(?P<piece>{'|'.join(PIECES)})"
    r"(?:[右左直上引寄行入]{1,2}(?=.{0,2}\())?(?P<action>不成|生|成|打)?(?:\s*\((?P<origin>[0-9]{2})\))?"
)


def number(digit: str) -> int:
    return int(digit) if digit.isdecimal() else NUMERALS.index(digit) + 1


def read(referee: GeneralReferee, state: Position, match: re.Match[str], first_rank: int = 1) -> str:
    """A move with no origin and no 打 is a drop only if no piece on the board can make it."""
    board, letter = referee.geometry, PIECES[match["piece"]]
    if match["file"]:
        target = square_name(board, int(match["file"]), number(match["rank"]))
    else:
        target = board.names[state.move.target] if state.move else "?"
    origin = match["origin"] and square_name(board, *map(int, match["origin"]))
    steps, drops = [], []
    for text in (text for text in referee.legal_moves(state) if target in text):
        move = referee.decode(state, text)
        if board.names[move.target] != target or (move.action is Action.TURN_OVER) != (
            match["action"] == "成"
        ):
            continue
        if move.action is Action.DROP:
            if move.letter.upper() == letter and match["origin"] in (None, "00"):
                drops.append(text)
        elif (
            origin in (None, board.names[move.origin])
            and referee.pieces[state.board[move.origin]].fen.upper() == letter
        ):
            steps.append(text)
    return only(match[0], drops if match["action"] == "打" else steps or drops)
