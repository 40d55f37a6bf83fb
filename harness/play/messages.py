"""What a browser may send, none of which is trusted."""

import re
import secrets
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from harness.errors import quoted
from harness.play.limits import Refusal

T = TypeVar("T")
GameId = Annotated[int, Meta(ge=1, le=2**53)]
MAX_NAME_LENGTH = 30

EMOTES = {
    "hello": "Hello",
    "well-played": "Well played",
    "thinking": "Let me think",
    "wow": "Wow",
    "oops": "Oops",
    "hurry": "Your move",
    "thanks": "Thanks",
    "good-game": "Good game",
}
_TOKEN = re.compile(r"[\w-]{22}", re.ASCII)


def new_token() -> str:
    """128 random bits."""
    return secrets.token_urlsafe(16)


def is_token(value: object) -> bool:
    return isinstance(value, str) and bool(_TOKEN.fullmatch(value))


class Visit(Struct):
    player: str | None = None


class AboutVariant(Struct):
    variant: str
    fen: str | None = None


class FromPlayer(Struct):
    player: str

    def __post_init__(self) -> None:
        if not is_token(self.player):
            raise Refusal("That is not a player's token.")


class Arrival(FromPlayer):
    #: Do not take the free seat if the room was opened under another address, perhaps by this very person.
    careful: bool = False


class OlderGames(FromPlayer):
    before: GameId | None = None


class AboutGame(FromPlayer):
    game: GameId


class AboutPosition(AboutGame):
    ply: Annotated[int, Meta(ge=0)]


class NewRoom(FromPlayer):
    variant: str
    opponent: str
    flip_rule: str | None = None
    fen: str | None = None
    endpoint: int | None = None
    #: Whether to shuffle the usual start. A variant that castles as in Chess960 does unless told not to.
    shuffle: bool | None = None
    #: These two are for a game against the engine or the learned player.
    nodes: int | None = None
    side: str | None = None


class Hello(Struct):
    type: str
    seat: str | None = None
    #: False if the client will answer each state of a waiting game with `ready`, when its player is looking.
    ready: bool = True


class MakeMove(Struct, tag="move"):
    move: str
    ply: int


class Emote(Struct, tag="emote"):
    emote: str


class Resign(Struct, tag="resign"): ...


class GoBack(Struct, tag="take-back"): ...


class Retry(Struct, tag="retry"): ...


class Ready(Struct, tag="ready"): ...


class RollCall(Struct, tag="roll-call"): ...


class Rematch(Struct, tag="rematch"): ...


class OfferDraw(Struct, tag="offer-draw"): ...


class AnswerDraw(Struct, tag="answer-draw"):
    accept: bool


class GiveName(Struct, tag="name"):
    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]


class Ping(Struct, tag="ping"): ...


Action = MakeMove | Resign | OfferDraw | AnswerDraw | GoBack | Retry | Rematch
RoomMessage = Action | GiveName | Emote | Ready | RollCall | Ping


def read_message(data: bytes, max_bytes: int, schema: type[T] | Any) -> T:
    if len(data) > max_bytes:
        raise Refusal(f"A message may have at most {max_bytes:,} bytes.", 413)
    try:
        message: T = msgspec.json.decode(data, type=schema)
    except msgspec.ValidationError as error:
        raise Refusal(f"The message is wrong: {quoted(error, 200)[1:-1]}.") from None
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Refusal("A message must be a JSON object.") from None
    return message
