"""Insufficient material: armies with which neither side could win, even with the other's help."""

from collections.abc import Callable
from typing import NamedTuple

from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Position

_FILES = 8


class _Material(NamedTuple):
    #: In lower case and in order, the king included.
    letters: str
    #: The colours of the squares on which its bishops stand.
    bishop_colours: set[int]


def _army(board: str, is_own: Callable[[str], bool], bishop: str) -> _Material:
    letters = sorted(filter(is_own, board.replace(EMPTY, "")))
    colours = {sum(divmod(square, _FILES)) % 2 for square in squares_of(board, bishop)}
    return _Material("".join(letters).lower(), colours)


def _bishops_never_meet(one: _Material, other: _Material) -> bool:
    each_has_one_colour = len(one.bishop_colours) == len(other.bishop_colours) == 1
    return each_has_one_colour and one.bishop_colours != other.bishop_colours


def _chess(one: _Material, other: _Material) -> bool:
    """A lone knight, or any bishops that all stand on one colour."""
    men = (one.letters + other.letters).replace("k", "")
    return men == "n" or (set(men) <= {"b"} and len(one.bishop_colours | other.bishop_colours) <= 1)


def _losing_chess(one: _Material, other: _Material) -> bool:
    return set(one.letters + other.letters) == {"b"} and _bishops_never_meet(one, other)


def _atomic(one: _Material, other: _Material) -> bool:
    """A bare king has nothing beside it to blow up, and it takes more than these to mate it."""
    fewer, more = sorted((army.letters.replace("k", "", 1) for army in (one, other)), key=len)
    if not fewer:
        return more in ("", "b", "n", "r", "nn")
    return set(fewer + more) == {"b"} and _bishops_never_meet(one, other)


def _three_check(one: _Material, other: _Material) -> bool:
    """Any piece can give check."""
    return one.letters == other.letters == "k"


_BY_THE_BOARD = {
    "chess": _chess,
    **dict.fromkeys(("antichess", "giveaway", "suicide"), _losing_chess),
    "atomic": _atomic,
    "3check": _three_check,
}


def material_can_run_out(game: str | None) -> bool:
    """A bare king can still climb the hill, win the race or eat the horde."""
    return game == "crazyhouse" or game in _BY_THE_BOARD


def is_insufficient(game: str, state: Position) -> bool:
    """`game` is one in which material can run out."""
    board = state.board
    if "P" in board or "p" in board or "Q" in board or "q" in board or WALL in board:
        return False
    if game != "atomic" and ("R" in board or "r" in board):
        return False
    if game == "crazyhouse":  # A captured piece comes back, so only a single minor piece will not do.
        men = (board + state.hand).replace(EMPTY, "").replace("K", "").replace("k", "")
        return men in ("", "B", "b", "N", "n")
    return _BY_THE_BOARD[game](_army(board, str.isupper, "B"), _army(board, str.islower, "b"))
