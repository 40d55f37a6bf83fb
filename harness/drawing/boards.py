"""How a variant's board looks, and how its referee's text turns into squares.

A grid is one character a square, row by row from the top left with Red below: a piece's code, `*` or `.`.

>>> from harness import load_variant
>>> chess = board_kind(load_variant("chess"))
>>> chess.grid("8/8/8/8/8/8/8/K6k w - - 0 1")[-8:], chess.squares("a8b8q"), chess.squares("N@h1")
('K......k', (0, 1), (63,))
"""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, cast

from harness.drawing import empty_board
from harness.drawing.faces import Face, faces
from harness.notation.flip import action_text
from harness.notation.san import san
from harness.rules import Variant, general_referee
from harness.rules.flip import board as field
from harness.rules.flip.state import FlipState, parse_state
from harness.rules.general.geometry import WALL
from harness.rules.general.position import Position
from harness.rules.general.referee import GeneralReferee
from harness.rules.protocol import RED_AND_BLACK, Referee, SideNames
from harness.rules.stanza.resolve import built_in_rules
from harness.rules.stanza.values import FILE_LETTERS
from harness.rules.xiangqi import XIANGQI

_SQUARE = re.compile(r"([a-l])(10|[1-9])")


@dataclass(frozen=True)
class Design:
    """All that assets/boards.js and svg.py need to draw a variant."""

    #: `xiangqi` for discs on lines, `chess` for figures on squares, or `flip`.
    name: str
    files: int
    ranks: int
    ground: empty_board.Ground
    #: By each code that a grid may hold.
    faces: dict[str, Face]
    #: Whether each side has a strip beside the board, for its pieces in hand and its checks.
    pockets: bool = False
    sides: SideNames = RED_AND_BLACK


class Picture(NamedTuple):
    """What there is to see of a position."""

    grid: str
    #: The pieces beside the board: both sides' hands, or those that lie face down.
    pool: str = ""
    #: The piece that waits to be placed.
    hand: str = ""
    #: The checks that Red and Black have still to give, where they count.
    checks: tuple[int, ...] = ()
    #: Whether the armies can never meet again.
    dead: bool = False


class BoardKind(ABC):
    def __init__(self, design: Design) -> None:
        self.design = design
        self.name, self.files, self.ranks = design.name, design.files, design.ranks

    @abstractmethod
    def read(self, fen: str) -> Picture: ...

    @abstractmethod
    def picture(self, state: Any) -> Picture: ...

    @abstractmethod
    def label(self, referee: Referee[Any], state: Any, move: str, after: Any = None) -> str: ...

    def grid(self, fen: str) -> str:
        return self.read(fen).grid

    def square_name(self, square: int) -> str:
        return f"{FILE_LETTERS[square % self.files]}{self.ranks - square // self.files}"

    def squares(self, move: str) -> tuple[int, ...]:
        """The places in the grid of a move: two, one for a drop or a wall alone, or none for a pass."""
        moved, _, wall = move.partition(",")
        named = _SQUARE.findall(moved)
        if len(named) == 2 and named[0] == named[1] and moved[-1].isdigit():
            named = _SQUARE.findall(wall)[-1:]
        return tuple((self.ranks - int(rank)) * self.files + FILE_LETTERS.index(file) for file, rank in named)


class RuleSetBoard(BoardKind):
    """The general referee reads the positions, whoever judges them."""

    def __init__(self, variant: Variant) -> None:
        self._reader, rules = general_referee(variant), variant.rules
        name = "xiangqi" if empty_board.is_ruled(rules) else "chess"
        pockets = rules.has_hands or rules.check_counting
        ground = empty_board.ground(self._reader)
        super().__init__(Design(name, rules.files, rules.ranks, ground, faces(rules), pockets, rules.sides))

    def read(self, fen: str) -> Picture:
        return self.picture(self._reader.fens.parse(fen)[0])

    def picture(self, state: Position) -> Picture:
        grid = "".join(self._reader.geometry.rows(state.board))
        return Picture(grid, state.hand, "", state.checks, self._reader.endings.stalls.is_dead(state))

    def label(self, referee: Referee[Any], state: Any, move: str, after: Any = None) -> str:
        return san(cast(GeneralReferee, referee), state, move, after, as_on_board=True)


class FlipBoard(BoardKind):
    def __init__(self) -> None:
        discs = {code: face for code, face in faces(built_in_rules(XIANGQI)).items() if code != WALL}
        ground = empty_board.squares(field.FILES, field.RANKS)
        super().__init__(Design("flip", field.FILES, field.RANKS, ground, discs))

    def read(self, fen: str) -> Picture:
        return self.picture(parse_state(fen))

    def picture(self, state: FlipState) -> Picture:
        return Picture("".join(field.BOARD.rows(state.board)), state.pool, state.in_hand)

    def label(self, referee: Referee[Any], state: Any, move: str, after: Any = None) -> str:
        return action_text(state, move)


@lru_cache(maxsize=64)
def board_kind(variant: Variant) -> BoardKind:
    return FlipBoard() if variant.family.has_chance else RuleSetBoard(variant)
