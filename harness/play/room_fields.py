"""What the database holds of a room. A change here needs a new format in schema.py."""

from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct, field

from harness.game import Game
from harness.play.messages import new_token
from harness.rules import Side
from harness.store.header import StoredVariant

FRIEND = "friend"


class Seat(Struct):
    player: str
    token: str = field(default_factory=new_token)
    #: None until the dice are rolled.
    side: Side | None = None
    #: How many of their turns in a row have run out of time.
    time_outs: int = 0
    wants_rematch: bool = False
    name: str = ""
    #: Their offer of a draw stands.
    offers_draw: bool = False
    #: They have offered one since their last turn.
    has_offered: bool = False


class RoomGame(Struct):
    """A game as it is stored. Only schema.py reads the two marks, which earlier releases did not write."""

    variant: StoredVariant
    start: str
    moves: tuple[str, ...]
    chases_judged: bool = False
    book_rulings: bool = False


GameForm = TypeVar("GameForm", Game, RoomGame)


class RoomFields(Struct, Generic[GameForm]):
    """A stored one can be listed and kept with no referee."""

    game: GameForm
    #: FRIEND, or a player as the command line names it.
    opponent: str
    seats: Annotated[list[Seat], Meta(min_length=1)]
    id: str = field(default_factory=new_token)
    #: How many of the moves were there before play began.
    opening: int = 0
    #: Every roll, ties included: the first seat's die, then the opponent's.
    dice: list[list[int]] = field(default_factory=list)
    #: The side that lost without the board saying so, and how.
    forfeit: tuple[Side, str] | None = None
    took_back: bool = False
    #: The turn has run out of time, and the computer is finishing it.
    standing_in: bool = False
    #: How many positions the engine has confirmed.
    confirmed: int = 0
    #: Why the computer cannot go on.
    trouble: str = ""
    #: No clock runs, and the computer finishes no turn, until both friends have been there at once.
    waiting: bool = False
    #: The ply and the turn, both counted from 0, of each move that the computer has made for a person.
    stood_in: list[list[int]] = field(default_factory=list)
    rematches: int = 0
    #: The host name and port under which it was opened.
    address: str = ""
    #: The names of the known faults that the engine has shown.
    engine_faults: list[str] = field(default_factory=list)
    draw_agreed: bool = False

    @property
    def started(self) -> bool:
        return self.seats[0].side is not None

    @property
    def game_key(self) -> str:
        """What names the present game in the tables `results` and `games`."""
        return f"{self.id}/{self.rematches}" if self.rematches else self.id

    @property
    def was_played(self) -> bool:
        """Whether anything would be lost with the present game."""
        return bool(self.forfeit or self.draw_agreed or self.took_back or len(self.game.moves) > self.opening)


StoredRoom = RoomFields[RoomGame]
