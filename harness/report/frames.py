"""What the referee decided at each ply, in the compact form that assets/frames.js reads.

A frame is a position, with the move that led to it. Its fields are stored by column, which compresses best:

    squares   those that the move names, a character each
    label     the move in SAN, with `$` for the name of its last square
    changes   (square, piece) pairs. Empty if the piece just went from the first square to the second.
    flags     who acts next (r, b, c for chance, - if the game is over), then any of FORCED, CAPTURING, DEAD
    captures  the (from, to) pairs of the captures that are legal
    pool      the pieces beside the board
    hand      the piece that waits to be placed
    checks    those that Red and Black have still to give, a digit each
"""

import base64
import json
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from harness.drawing.boards import BoardKind, Picture, board_kind
from harness.game import Game, any_referee
from harness.rules import Variant
from harness.rules.general.geometry import EMPTY
from harness.rules.general.referee import GeneralReferee

COLUMNS = ("squares", "label", "changes", "flags", "captures", "pool", "hand", "checks")
#: No square, piece or label has it.
SEPARATOR = "!"
#: The character code of square 0.
FIRST_SQUARE = 35
#: There is one legal move; every legal move is a capture; the armies can never meet again.
FORCED, CAPTURING, DEAD = "f", "m", "d"


def packed(data: object) -> str:
    """JSON that the page leaves compressed until it is needed."""
    return base64.b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode())).decode()


class Frames:
    def __init__(self, variant: Variant) -> None:
        self.referee, self._kind = any_referee(variant), board_kind(variant)
        #: Enough of the legal moves for the flags and the captures.
        self._moves_that_tell: Callable[[Any], Sequence[str]] = self.referee.legal_moves
        if isinstance(self.referee, GeneralReferee):
            self._moves_that_tell = self.referee.captures_and_more
        self._rows: list[tuple[str, ...]] = []

    def __len__(self) -> int:
        return len(self._rows)

    def columns(self) -> dict[str, str]:
        return dict(zip(COLUMNS, map(SEPARATOR.join, zip(*self._rows, strict=True)), strict=True))

    def add_start(self, state: Any, *, over: bool = False) -> Picture:
        """A position on its own, as changes to an empty board."""
        picture = self._kind.picture(state)
        self._add("", "", _changes(EMPTY * len(picture.grid), picture.grid), state, picture, over)
        return picture

    def add_move(self, before: Any, move: str, after: Any, *, over: bool = False) -> None:
        self._add_move(self._kind.picture(before), before, move, after, over)

    def add_game(self, game: Game, *, over: bool) -> None:
        states = game.states
        picture = self.add_start(states[0], over=over and len(states) == 1)
        for before, move, after in zip(states, game.moves, states[1:], strict=False):
            picture = self._add_move(picture, before, move, after, over and after is states[-1])

    def _add_move(self, old: Picture, before: Any, move: str, after: Any, over: bool) -> Picture:
        new, (squares, code, name) = self._kind.picture(after), _spelling(self._kind, move)
        label = self._kind.label(self.referee, before, move, after)
        is_plain = len(squares) == 2 and _moved(old.grid, *squares) == new.grid
        changes = "" if is_plain else _changes(old.grid, new.grid)
        self._add(code, label.replace(name, "$") if name else label, changes, after, new, over)
        return new

    def _add(self, squares: str, label: str, changes: str, state: Any, picture: Picture, over: bool) -> None:
        referee = self.referee
        legal = () if over else self._moves_that_tell(state)
        captures = [_spelling(self._kind, move)[1] for move in legal if referee.is_capture(state, move)]
        flags = referee.turn(state)[0] if legal else "-"
        if len(legal) == 1:
            flags += FORCED
        if 0 < len(captures) == len(legal):
            flags += CAPTURING
        if picture.dead:
            flags += DEAD
        pairs = "".join(sorted({code for code in captures if len(code) == 2})) if captures else ""
        checks = "".join(map(str, picture.checks))
        self._rows.append((squares, label, changes, flags, pairs, picture.pool, picture.hand, checks))


@lru_cache(maxsize=1 << 16)
def _spelling(kind: BoardKind, move: str) -> tuple[tuple[int, ...], str, str]:
    """The move's squares, their characters, and the name of the last."""
    squares = kind.squares(move)
    code = "".join(chr(FIRST_SQUARE + square) for square in squares)
    return squares, code, kind.square_name(squares[-1]) if squares else ""


def _moved(grid: str, origin: int, target: int) -> str:
    lifted = grid[:origin] + EMPTY + grid[origin + 1 :]
    return lifted[:target] + grid[origin] + lifted[target + 1 :]


def _changes(old: str, new: str) -> str:
    """Never empty, since that stands for a plain move."""
    changed = [square for square, piece in enumerate(new) if piece != old[square]] or [0]
    return "".join(chr(FIRST_SQUARE + square) + new[square] for square in changed)
