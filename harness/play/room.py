"""One game and those who play it. Nothing here waits, or knows of sockets or the database.

Chance draws from the system's random source at the moment of a flip. So there is no seed and no hidden
order, and a pool that has been taken back to is drawn afresh.
"""

import secrets
from dataclasses import asdict, dataclass, field, replace
from typing import Any, cast

from harness.errors import IllegalMoveError, MalformedMoveError, quoted
from harness.game import Game
from harness.play.limits import Refusal
from harness.play.messages import is_token, new_token
from harness.play.modes import Mode, mode_of
from harness.play.scoring import WIN_SCORES, score
from harness.report.games import game_length
from harness.rules.flip.state import CHOOSING
from harness.rules.lines import Line
from harness.rules.protocol import ChanceReferee, Reason, Side, Value
from harness.store import migrate
from harness.store.header import StoredVariant, variant_to_json
from harness.store.records import HUMAN, RESIGNATION, TIME_OUT, UNFINISHED, GameRecord
from harness.store.schema import conform

FRIEND = "friend"
TIME_OUTS_THAT_LOSE = 2


@dataclass
class Seat:
    player: str
    token: str = field(default_factory=new_token)
    #: None until the dice are rolled.
    side: Side | None = None
    #: How many of their turns in a row have run out of time.
    time_outs: int = 0
    wants_rematch: bool = False


@dataclass
class Room:
    game: Game
    #: FRIEND, or a player as the command line names it.
    opponent: str
    seats: list[Seat]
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
    #: False for a game of xiangqi that was finished before the referee judged chases. Its result stands.
    chases_judged: bool = True
    #: No clock runs, and the computer finishes no turn, until both friends have been there at once.
    waiting: bool = False
    #: The ply and the turn, both counted from 0, of each move that the computer has made for a person.
    stood_in: list[list[int]] = field(default_factory=list)
    rematches: int = 0
    #: The host name and port under which it was opened.
    address: str = ""
    #: The names of the known faults that the engine has shown.
    engine_faults: list[str] = field(default_factory=list)
    #: The winner and the reason that an earlier release gave, where today's differ. They stand.
    former_ending: tuple[Side | None, str] | None = None

    @property
    def mode(self) -> Mode:
        return mode_of(self.game.variant)

    @property
    def started(self) -> bool:
        return self.seats[0].side is not None

    @property
    def against_engine(self) -> bool:
        return self.opponent != FRIEND and self.mode.uses_engine

    @property
    def ending(self) -> tuple[Side | None, str] | None:
        """The winner and the reason."""
        if self.forfeit:
            return self.forfeit[0].other, self.forfeit[1]
        if self.former_ending:
            return self.former_ending
        outcome = self.game.outcome() if self.chases_judged else migrate.outcome_without_chasing(self.game)
        return (outcome.winner, outcome.reason) if outcome else None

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
        if self.standing_in:
            return self.mode.stand_in
        return self.opponent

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

    def ask_for_rematch(self, seat: Seat) -> None:
        """Once everyone has, the game begins again with the colours swapped."""
        if not self.settled:
            raise Refusal("A rematch has to wait for the end of this game.")
        seat.wants_rematch = True
        if all(each.wants_rematch for each in self.seats):
            opening = Line(self.game.start_fen, self.game.moves[: self.opening])
            seats = [Seat(each.player, each.token, each.side and each.side.other) for each in self.seats]
            fresh = Room(
                Game.from_line(self.game.variant, opening), self.opponent, seats, self.id, self.opening
            )
            vars(self).update(vars(fresh), waiting=self.opponent == FRIEND, rematches=self.rematches + 1)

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
        return max((ply for ply, at in earlier if at.mover is side and at.phase == CHOOSING), default=None)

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
        marked = self.chases_judged and migrate.rests_on_chasing(game.variant, ending[1])
        record = GameRecord(1, game.start_fen, players, opening, game.moves, *ending, chases_judged=marked)
        return replace(
            record,
            stand_ins={ply + 1: self.mode.stand_in for ply, _ in self.stood_in},
            book_rulings=self._is_ruled_by_the_book and migrate.was_ruled_otherwise(game.variant, ending[1]),
            engine_faults=tuple(self.engine_faults),
        )

    @property
    def _is_ruled_by_the_book(self) -> bool:
        return self.chases_judged and not self.former_ending

    def to_json(self) -> dict[str, Any]:
        game, fields = self.game, vars(self).copy()
        played = {
            "variant": variant_to_json(game.variant),
            "start": game.start_fen,
            "moves": game.moves,
            "chases_judged": fields.pop("chases_judged"),
        }
        played["book_rulings"] = not fields.pop("former_ending")
        return {**fields, "game": played, "seats": [asdict(seat) for seat in self.seats]}

    @classmethod
    def from_json(cls, data: dict[str, Any], result: Value = None) -> "Room":
        """The moves are refereed again. `result` is the one that the database holds for the game, if any."""
        played, forfeit = data["game"], data["forfeit"]
        variant, line = (
            conform(played["variant"], StoredVariant).load(),
            Line(played["start"], tuple(played["moves"])),
        )
        is_older = not played.get("chases_judged") and migrate.rests_on_chasing(variant, Reason.REPETITION)
        rebuilt: dict[str, Any] = {
            "game": Game.from_line(variant, line, play_on=True)
            if is_older
            else migrate.replayed(variant, line),
            "seats": [Seat(**seat | {"side": seat["side"] and Side(seat["side"])}) for seat in data["seats"]],
            "forfeit": forfeit and (Side(forfeit[0]), forfeit[1]),
            "chases_judged": not is_older,
        }
        room = cls(**data | rebuilt)
        # An older game that has no result yet goes on under today's rules.
        room.chases_judged = room.chases_judged or not room.settled
        if result and not (played.get("book_rulings") or is_older or forfeit):
            room._keep_result(result if isinstance(result, Side) else None)
        return room

    def _keep_result(self, winner: Side | None) -> None:
        is_todays = self.ending and self.ending[0] is winner
        if not is_todays and (reasons := migrate.former_reasons(self.game, winner)):
            self.former_ending = winner, reasons[0]
