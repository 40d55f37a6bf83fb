"""One game and those who play it. Nothing here waits, or knows of sockets or the database.

Chance draws from the system's random source at the moment of a flip. So there is no seed and no hidden
order, and a pool that has been taken back to is drawn afresh.
"""

import secrets
from typing import Any, cast

from msgspec import convert, field, structs

from harness.errors import IllegalMoveError, MalformedMoveError, quoted
from harness.game import Game
from harness.play.limits import Refusal
from harness.play.messages import is_token
from harness.play.modes import ENGINE, Mode, mode_of
from harness.play.room_fields import FRIEND, RoomFields, RoomGame, Seat, StoredRoom
from harness.play.scoring import WIN_SCORES, score
from harness.report.games import game_length
from harness.rules import Side
from harness.rules.protocol import ChanceReferee
from harness.store import migrate
from harness.store.header import StoredVariant, variant_to_json
from harness.store.records import AGREEMENT, HUMAN, RESIGNATION, TIME_OUT, UNFINISHED, GameRecord

TIME_OUTS_THAT_LOSE = 2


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
        if self.draw_agreed:
            return None, AGREEMENT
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
    def is_in_play_between_friends(self) -> bool:
        return self.opponent == FRIEND and self.started and not (self.ending or self.waiting)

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
            for seat in self.seats:  # A turn declines the other's offer, and allows a new one of one's own.
                if seat.side == side:
                    seat.has_offered = False
                else:
                    seat.offers_draw = False

    def time_out(self) -> None:
        if seat := self.mover:
            seat.time_outs += 1
            if seat.time_outs < TIME_OUTS_THAT_LOSE:
                self.standing_in = True
            else:
                self.forfeit = Side(self.game.turn), TIME_OUT

    def was_stood_in_for(self, seat: Seat) -> bool:
        """Whether the computer has finished their last turn. It has not while it is at work or halted."""
        return bool(seat.time_outs) and not (
            self.ending or (self.standing_in and seat.side == self.game.turn)
        )

    def resign(self, seat: Seat) -> None:
        self._require_play()
        self.forfeit = cast(Side, seat.side), RESIGNATION
        self.standing_in, self.trouble = False, ""

    def may_offer_draw(self, seat: Seat) -> bool:
        """Once a turn, so that offers cannot be used to pester."""
        is_open = any(each.offers_draw for each in self.seats)
        return self.opponent == FRIEND and self.started and not (self.ending or is_open or seat.has_offered)

    def offer_draw(self, seat: Seat) -> None:
        """Two offers that cross make a draw."""
        if any(each.offers_draw for each in self.seats if each is not seat):
            self.answer_draw(seat, accept=True)
        elif self.may_offer_draw(seat):
            seat.offers_draw = seat.has_offered = True
        else:
            raise Refusal("You may offer a friend a draw once a turn, while the game goes on.")

    def answer_draw(self, seat: Seat, *, accept: bool) -> None:
        self._require_play()
        if not (friend := next((each for each in self.seats if each.offers_draw and each is not seat), None)):
            raise Refusal("No draw is on offer.")
        friend.offers_draw = False
        if accept:
            self.draw_agreed, self.standing_in, self.trouble = True, False, ""

    def ask_for_rematch(self, seat: Seat) -> "Room":
        """This room, or once everyone has asked, one where the game begins again with the colours swapped."""
        if not self.settled:
            raise Refusal("A rematch has to wait for the end of this game.")
        seat.wants_rematch = True
        if not all(each.wants_rematch for each in self.seats):
            return self
        game = Game.from_line(self.game.variant, self.record().opening_line)
        seats = [
            Seat(each.player, each.token, each.side and each.side.other, name=each.name)
            for each in self.seats
        ]
        room = Room(game, self.opponent, seats, self.id, self.opening, rematches=self.rematches + 1)
        room.pause()
        return room

    @property
    def may_be_cancelled(self) -> bool:
        """Nothing is lost by it."""
        return not self.started or (self.waiting and not self.has_begun)

    @property
    def may_be_closed(self) -> bool:
        """With no result. A halted game may never get one."""
        return self.may_be_cancelled or bool(self.trouble)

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
