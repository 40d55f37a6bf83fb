"""A fault, and the commands that show it."""

from dataclasses import dataclass
from typing import Literal

Area = Literal["moves", "make", "unmake", "hash", "fen", "ending", "search"]


@dataclass(frozen=True)
class Edit:
    """A C++ expression that stands once on a line of the engine's source, and the one to use instead.

    It is planted as `(on ? (new) : (old))`, so `old` must be a whole operand, and `new` of a like type.
    """

    file: str
    line: int
    old: str
    new: str


@dataclass(frozen=True)
class Witness:
    """Commands on which a faulty build and the clean one print different things."""

    protocol: Literal["uci", "xboard"]
    commands: tuple[str, ...]


@dataclass(frozen=True)
class Fault:
    name: str
    area: Area
    variant: str
    sentence: str
    edit: Edit
    witness: Witness


def uci(fen: str, moves: str, *commands: str) -> Witness:
    return Witness("uci", (f"position fen {fen} moves {moves}", *commands))


def xboard(fen: str, moves: str, *commands: str) -> Witness:
    """On a board of ten ranks, these moves count the ranks from 0."""
    return Witness("xboard", (f"setboard {fen}", *(f"usermove {move}" for move in moves.split()), *commands))


def perft(fen: str, moves: str = "", depth: int = 1) -> Witness:
    return uci(fen, moves, f"go perft {depth}")


def display(fen: str, moves: str = "") -> Witness:
    """The board, the FEN and the hash key."""
    return uci(fen, moves, "d")


def taken_back(fen: str, moves: str) -> Witness:
    """The display after the last move is taken back."""
    return xboard(fen, moves, "undo", "d")


def ending(fen: str, moves: str = "") -> Witness:
    """The result if the game is over, and otherwise a move."""
    return xboard(fen, moves, "sd 1", "go")


def search(fen: str, depth: int) -> Witness:
    return uci(fen, "", f"go depth {depth}")
