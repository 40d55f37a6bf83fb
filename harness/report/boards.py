"""How each kind of board turns a referee's text into squares. assets/boards.js draws the same kinds.

A grid is one character a square, row by row from the top left with Red below: a FEN letter, or `.`.

>>> CHESS.grid("8/8/8/8/8/8/8/K6k w - - 0 1")[-8:], CHESS.squares("a8b8q"), CHESS.squares("N@h1")
('K......k', (0, 1), (63,))
"""

import re
from dataclasses import dataclass
from typing import Any

from harness.notation.flip import action_text
from harness.notation.san import san
from harness.rules.flip.state import CHOOSING, DRAWING
from harness.rules.protocol import Referee
from harness.rules.variant import Variant

EMPTY = "."

_SQUARE = re.compile(r"([a-i])(10|[1-9])")
_EXPAND = str.maketrans({"/": "", "~": "", **{str(gap): EMPTY * gap for gap in range(1, 10)}})


@dataclass(frozen=True)
class BoardKind:
    name: str
    files: int
    ranks: int

    def grid(self, fen: str) -> str:
        return fen.partition(" ")[0].partition("[")[0].translate(_EXPAND)

    def pool(self, fen: str) -> str:
        """The pieces beside the board, which a FEN has in brackets."""
        return fen.partition("[")[2].partition("]")[0].strip("-")

    def hand(self, fen: str) -> str:
        """The piece that waits to be placed."""
        return ""

    def picture(self, referee: Referee[Any], state: Any) -> tuple[str, str, str]:
        """The grid, the pool and the hand."""
        fen = referee.fen(state)
        return self.grid(fen), self.pool(fen), self.hand(fen)

    def label(self, referee: Referee[Any], state: Any, move: str) -> str:
        return san(referee, state, move)

    def square_name(self, square: int) -> str:
        return f"{chr(ord('a') + square % self.files)}{self.ranks - square // self.files}"

    def squares(self, move: str) -> tuple[int, ...]:
        """The places in the grid that a move names: two, one for a drop, or none."""
        return tuple(
            (self.ranks - int(rank)) * self.files + ord(file) - ord("a")
            for file, rank in _SQUARE.findall(move)
        )


class XiangqiBoard(BoardKind):
    def picture(self, referee: Referee[Any], state: Any) -> tuple[str, str, str]:
        """Straight from the board, since a large report would spend seconds on FENs."""
        board, files = state.board, self.files
        return "".join([board[at : at + files] for at in range(len(board) - files, -1, -files)]), "", ""


class FlipBoard(BoardKind):
    def pool(self, fen: str) -> str:
        return fen.split()[2].strip("-")

    def hand(self, fen: str) -> str:
        phase = fen.split()[3]
        return "" if phase in (CHOOSING, DRAWING) or _SQUARE.match(phase) else phase

    def label(self, referee: Referee[Any], state: Any, move: str) -> str:
        return action_text(state, move)


XIANGQI = XiangqiBoard("xiangqi", 9, 10)
CHESS = BoardKind("chess", 8, 8)
FLIP = FlipBoard("flip", 8, 4)


def board_kind(variant: Variant) -> BoardKind:
    return FLIP if variant.is_flip else CHESS if variant.is_8x8 else XIANGQI
