"""One game and those who play it. Nothing here waits, or knows of sockets or the database.

Chance draws from the system's random source at the moment of a flip. So there is no seed and no hidden
order, and a pool that has been taken back to is drawn afresh.
"""

import secrets
from typing import Annotated, Any, Generic, TypeVar, cast

from msgspec import Meta, Struct, convert, field, structs

from harness.errors import IllegalMoveError, MalformedMoveError, quoted
from harness.game import Game
from harness.play.limits import Refusal
from harness.play.messages import is_token, new_token
from harness.play.modes import ENGINE, Mode, mode_of
from harness.play.scoring import WIN_SCORES, score
from harness.report.games import game_length
from harness.rules import Side
from harness.rules.protocol import ChanceReferee
from harness.store import migrate
from harness.store.header import StoredVariant, variant_to_json
from harness.store.records import HUMAN, RESIGNATION, TIME_OUT, UNFINISHED, GameRecord

FRIEND = "friend"
TIME_OUTS_THAT_LOSE = 2


class Seat(Struct):
    player: str
    token: str = field(default_factory=new_token)
    #: None until the dice are rolled.
    side: Side | None = None
    #: How many of their turns in a row have run out of time.
    time_outs: int = 0
    wants_rematch: bool = False


class RoomGame(Struct):
    """A game as it is stored. Only schema.py reads the two marks, which earlier releases did not write."""

    variant: StoredVariant
    start: str
    moves: tuple[str, ...]
    chases_judged: bool = False
    book_rulings: bool = False


GameForm = TypeVar("GameForm", Game, RoomGame)


class RoomFields(Struct, Generic[GameForm]):
    """What the database holds of a room. A stored one can be listed and kept with no referee."""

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
        return bool(self.forfeit or self.took_back or len(self.game.moves) > self.opening)


StoredRoom = RoomFields[RoomGame]


class Room(RoomFields[Game]):
    #: The winner and the reason that an earlier release gave. They stand.
    former_ending: tuple[Side | None, str] | None = None
    #: False if that release judged no chases.
    chases_judged: bool = True
    #: The turns as they were last written.
    scoresheet: list[str] = field(default_factory=list)

    @property
    def mode(self) -> Mode:
        return mode_of(self.game.variant)

    @property
    def against_engine(self) -> bool:
        return self.opponent != FRIEND and ENGINE in self.mode.opponents

    @property
    def ending(self) -> tuple[Side | None, str] | None:
        """The winner and the reason."""
        if self.forfeit:
            return self.forfeit[0].other, self.forfeit[1]
        outcome = self.game.outcome()
        return self.former_ending or ((outcome.winner, outcome.reason) if outcome else None)

    @property
    def settled(self) -> bool:
        """Over, with no position left that the engine has yet to confirm."""
        return bool(self.ending) and (not self.against_engine or self.confirmed == len(self.game.states))

    @property
    def mover(self) -> Seat | None:
        """The person who may move now."""
        if self.ending or self.standing_in:
            return None
        return next((seat for seat in self.seats if seat.side == self.game.turn), None)

    @property
    def computer(self) -> str | None:
        """The player that has work to do now."""
        if not self.started or self.settled or self.mover or self.trouble or self.waiting:
            return None
        return self.mode.stand_in if self.standing_in else self.opponent

    @property
    def timed_turn(self) -> int | None:
        """The number of the turn that is on the clock, which stands still while the room waits."""
        return self.turns if self.opponent == FRIEND and self.mover else None

    @property
    def turns(self) -> int:
        return game_length(self.game)

    def roll_for_red(self) -> None:
        """Red always starts, so the higher die gets Red."""
        while not self.dice or self.dice[-1][0] == self.dice[-1][1]:
            self.dice.append([1 + secrets.randbelow(6) for _ in Side])
        first = Side.RED if self.dice[-1][0] > self.dice[-1][1] else Side.BLACK
        for seat, side in zip(self.seats, (first, first.other), strict=False):
            seat.side = side

    def seat_of(self, player: str) -> Seat | None:
        return next((seat for seat in self.seats if secrets.compare_digest(seat.player, player)), None)

    def seat_number(self, token: str) -> int:
        for number, seat in enumerate(self.seats):
            if is_token(token) and secrets.compare_digest(seat.token, token):
                return number
        raise Refusal("That is not a seat in this room.", 403)

    def admit(self, player: str) -> None:
        self.seats.append(Seat(player))
        self.waiting = True
        self.roll_for_red()

    def pause(self) -> None:
        """A game between friends waits until both are back."""
        if self.opponent == FRIEND and self.started and not self.ending:
            self.waiting = True

    def move(self, seat: Seat, move: str, ply: int) -> None:
        """`ply` is the number of moves that the player has seen, so that none is made twice or blind."""
        self._require_play()
        if seat is not self.mover:
            raise Refusal("It is not your turn.")
        if ply != len(self.game.moves):
            raise Refusal("The position has changed since you chose that move.")
        try:
            self.push(move)
        except (IllegalMoveError, MalformedMoveError):
            # The referee's own message quotes the position, pool and all.
            raise Refusal(f"{quoted(move, 20)} is not a legal move here.") from None
        self.trouble = ""  # A time-out that could not be stored no longer matters.
        if self.ending or self.game.turn != seat.side:
            seat.time_outs = 0

    def push(self, move: str) -> None:
        """A move by anyone, and chance's answer to it."""
        game, side = self.game, self.game.turn
        if self.standing_in:
            self.stood_in.append([len(game.moves), self.turns])
        game.push(move)
        while game.turn == "chance":
            game.push(secrets.choice(cast(ChanceReferee[Any], game.referee).chances(game.state)))
        if self.ending or game.turn != side:
            self.standing_in = False

    def time_out(self) -> None:
        if seat := self.mover:
            seat.time_outs += 1
            if seat.time_outs < TIME_OUTS_THAT_LOSE:
                self.standing_in = True
            else:
                self.forfeit = Side(self.game.turn), TIME_OUT

    def resign(self, seat: Seat) -> None:
        self._require_play()
        self.forfeit = cast(Side, seat.side), RESIGNATION
        self.standing_in, self.trouble = False, ""

    def ask_for_rematch(self, seat: Seat) -> "Room":
        """This room, or once everyone has asked, one where the game begins again with the colours swapped."""
        if not self.settled:
            raise Refusal("A rematch has to wait for the end of this game.")
        seat.wants_rematch = True
        if not all(each.wants_rematch for each in self.seats):
            return self
        game = Game.from_line(self.game.variant, self.record().opening_line)
        seats = [Seat(each.player, each.token, each.side and each.side.other) for each in self.seats]
        room = Room(game, self.opponent, seats, self.id, self.opening, rematches=self.rematches + 1)
        room.pause()
        return room

    @property
    def may_be_cancelled(self) -> bool:
        """Nothing is lost by it."""
        return not self.started or (self.waiting and not self.has_begun)

    @property
    def has_begun(self) -> bool:
        return len(self.game.moves) > self.opening or self.standing_in or bool(self.ending)

    def retry(self) -> None:
        if not self.trouble:
            raise Refusal("There is nothing to try again.")
        self.trouble = ""

    def take_back_ply(self) -> int | None:
        """Where the player's last turn began, if they may go back to it."""
        side = self.seats[0].side
        if self.opponent not in WIN_SCORES or self.took_back or self.result(self.seats[0]) != "loss":
            return None
        earlier = enumerate(self.game.states[:-1])
        own = (ply for ply, at in earlier if at.mover is side and self.mode.begins_turn(at))
        return max(own, default=None)

    def take_back(self) -> None:
        if (ply := self.take_back_ply()) is None:
            raise Refusal("You may go back once a game, after losing to a bot.")
        while len(self.game.moves) > ply:
            self.game.pop()
        self.forfeit, self.took_back = None, True

    def _require_play(self) -> None:
        if not self.started:
            raise Refusal("The game begins when your friend arrives.")
        if self.ending:
            raise Refusal("The game is over.")

    def result(self, seat: Seat) -> str | None:
        if not (ending := self.ending):
            return None
        return "draw" if ending[0] is None else "win" if ending[0] is seat.side else "loss"

    @property
    def score(self) -> int | None:
        """Only a win against a bot scores."""
        if self.opponent in WIN_SCORES and self.result(self.seats[0]) == "win":
            return score(self.opponent, self.turns, self.took_back)
        return None

    def record(self) -> GameRecord:
        ending = self.ending if self.ending and self.settled else (None, UNFINISHED)
        game, people = self.game, {seat.side for seat in self.seats}
        players = {str(side): HUMAN if side in people else self.opponent for side in Side}
        opening = game.moves[: self.opening]
        return structs.replace(
            GameRecord(1, game.start_fen, players, opening, game.moves, *ending),
            stand_ins={ply + 1: self.mode.stand_in for ply, _ in self.stood_in},
            chases_judged=self.chases_judged and migrate.rests_on_chasing(game.variant, ending[1]),
            book_rulings=not self.former_ending and migrate.was_ruled_otherwise(game.variant, ending[1]),
            engine_faults=tuple(self.engine_faults),
        )

    def stored(self) -> StoredRoom:
        variant = convert(variant_to_json(self.game.variant), StoredVariant)
        game = RoomGame(
            variant, self.game.start_fen, self.game.moves, self.chases_judged, not self.former_ending
        )
        return convert(structs.replace(self, game=game), StoredRoom, from_attributes=True)
