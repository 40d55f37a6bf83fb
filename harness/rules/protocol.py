"""What every referee provides, whatever the game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Literal, Protocol, TypeVar


class Side(StrEnum):
    """A player. The first mover's colour is red here, whatever `SideNames` calls it."""

    RED = "red"
    BLACK = "black"

    @cached_property
    def other(self) -> "Side":
        return Side.BLACK if self is Side.RED else Side.RED


Actor = Side | Literal["chance"]

DRAW: Literal["draw"] = "draw"
#: A result in one word: the winner, or a draw. None stands for not over, or not known.
Value = Side | Literal["draw"] | None


@dataclass(frozen=True)
class SideNames:
    """What a game calls its sides, in all text. In code, JSON and stored runs they are `red` and `black`.

    >>> SENTE_AND_GOTE[Side.RED], SENTE_AND_GOTE.result(Side.BLACK, "checkmate")
    ('Sente', 'Gote wins (checkmate)')
    """

    red: str
    black: str

    def __getitem__(self, side: str) -> str:
        return {"red": self.red, "black": self.black, "chance": "Chance"}[side]

    def value(self, value: Value) -> str:
        return "unknown" if value is None else DRAW if value == DRAW else f"{self[value]} wins"

    def result(self, winner: Side | None, reason: str) -> str:
        return f"{self.value(winner or DRAW)} ({reason})"

    def side(self, name: str) -> Side | None:
        """By its name here or in JSON, in any case."""
        return next((side for side in Side if name.lower() in (side, self[side].lower())), None)


RED_AND_BLACK, WHITE_AND_BLACK = SideNames("Red", "Black"), SideNames("White", "Black")
SENTE_AND_GOTE, CHO_AND_HAN = SideNames("Sente", "Gote"), SideNames("Cho", "Han")


class Reason(StrEnum):
    """Why a game ended. Later releases may add reasons."""

    EXTINCTION = "extinction"
    GENERAL_LOST = "general-lost"
    BARE_GENERAL = "bare-general"
    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    PROGRESS_CLOCK = "progress-clock"
    REPETITION = "repetition"
    PERPETUAL_CHECK = "perpetual-check"
    DEAD_POSITION = "dead-position"
    TURN_LIMIT = "turn-limit"
    INSUFFICIENT_MATERIAL = "insufficient-material"
    KING_EXPLODED = "king-exploded"
    THIRD_CHECK = "third-check"
    KING_ON_HILL = "king-on-hill"
    RACE = "race"
    PERPETUAL_CHASE = "perpetual-chase"
    MOVE_REPETITION = "move-repetition"
    FLAG = "flag"
    CHECK_COUNT = "check-count"
    CONNECTION = "connection"
    CASTLING = "castling"
    BIKJANG = "bikjang"
    DOUBLE_PASS = "double-pass"
    FULL_BOARD = "full-board"
    COUNTING = "counting"
    PAWN_DROP_MATE = "pawn-drop-mate"
    KNIGHT_MATE = "knight-mate"
    NIOL = "niol"
    #: The engine, as its own referee, says who has won but not why.
    ENGINE_RULING = "engine-ruling"


#: As other people's code may say who has won.
VALUE_WORDS: dict[str, Value] = {"red": Side.RED, "white": Side.RED, "black": Side.BLACK, DRAW: DRAW}


@dataclass(frozen=True)
class Outcome:
    """How a game ended. A draw has no winner. `caveat` names a rule that could overturn the result."""

    winner: Side | None
    reason: Reason
    caveat: str = field(default="", compare=False, repr=False)
    #: For its words.
    sides: SideNames = field(default=RED_AND_BLACK, compare=False, repr=False)

    @property
    def value(self) -> Side | Literal["draw"]:
        return self.winner or DRAW

    def __str__(self) -> str:
        return self.sides.result(self.winner, self.reason)


State = TypeVar("State")


class Referee(Protocol[State]):
    """The rules of one game. States never change, and each remembers the history that its rules need.

    Moves are text. A side may act several times running, and chance may act in between.
    """

    def start(self) -> State:
        """The state in which a game begins."""

    def turn(self, state: State) -> Actor:
        """Who acts next."""

    def legal_moves(self, state: State) -> Sequence[str]:
        """The moves that the actor may make, in a fixed order.

        Like the engine's list, it is empty once the board itself decides the game, and it ignores
        endings by the clock, by repetition or for want of material. Ask `outcome` for those.
        """

    def is_legal(self, state: State, move: str) -> bool:
        """Whether `legal_moves` has it, which may be found out with less work."""

    def play(self, state: State, move: str) -> State:
        """The state after `move`, which must come from `legal_moves`."""

    def outcome(self, state: State) -> Outcome | None:
        """How the game has ended, or None while it goes on."""

    def is_capture(self, state: State, move: str) -> bool:
        """Whether a legal move takes a piece."""

    def parse_move(self, text: str) -> str:
        """A move as people type it, in the spelling of `legal_moves`. Raises MalformedMoveError."""

    def parse_fen(self, text: str) -> State:
        """The state that `text` describes, with no history. Raises InputError if it is impossible."""

    def fen(self, state: State) -> str:
        """The state's text form."""

    def diagram(self, state: State) -> str:
        """The board, drawn for a terminal."""


class ChanceReferee(Referee[State], Protocol[State]):
    """For a game in which chance takes turns. Nothing hidden is stored: chance draws from what remains."""

    def chances(self, state: State) -> Sequence[str]:
        """Chance's legal moves, each as often as it is likely."""
