"""A room while the server runs: its clock, the computer's turns, and the connections that follow it.

Each change is checked, stored and announced with no `await` in between, so changes never interleave.
"""

import asyncio
import logging
import sqlite3
from contextlib import suppress
from typing import Any

import msgspec

from harness.engine.agreement import DisagreementError
from harness.errors import HarnessError
from harness.play import messages
from harness.play.clock import TurnClock
from harness.play.computer import Computer
from harness.play.database import Database, storing
from harness.play.limits import Refusal, ServerLimits
from harness.play.room_fields import FRIEND
from harness.play.views import private_view, public_view
from harness.textfile import printable

log = logging.getLogger(__name__)

#: The messages that may wait for a slow connection. With more it is dropped, and catches up when it returns.
BACKLOG = 256
#: WebSocket close codes. The page reconnects after any but FOR_GOOD.
FOR_GOOD, TRY_AGAIN = 4000, 1013


class RoomConnection:
    def __init__(self) -> None:
        #: The number of its seat, or None for someone who watches.
        self.seat: int | None = None
        #: Whether its player is looking at the game. A page must say so again after each announcement, since
        #: it may have been hidden or cut off meanwhile. A program is always ready.
        self.ready = self.always_ready = True
        #: Text to send, or a code to close with.
        self.outbox: asyncio.Queue[str | int] = asyncio.Queue()

    def send(self, message: dict[str, Any]) -> None:
        if (waiting := self.outbox.qsize()) <= BACKLOG:
            self.outbox.put_nowait(msgspec.json.encode(message).decode() if waiting < BACKLOG else TRY_AGAIN)

    def dismiss(self, reason: object, *, may_return: bool = False) -> None:
        self.send({"type": "error", "error": str(reason), "may_return": may_return})
        self.outbox.put_nowait(FOR_GOOD)


class LiveRoom:
    def __init__(self, room_id: str, database: Database, computer: Computer, limits: ServerLimits) -> None:
        self._database, self._computer, self._limits = database, computer, limits
        self._connections: list[RoomConnection] = []
        self._clock = TurnClock(limits, self._time_out)
        self._thinking: asyncio.Task[None] | None = None
        self.room, seconds_left = database.load(room_id)
        self.room.pause()  # It is read once, so it is new or the server has been restarted.
        self._carry_on(seconds_left)

    def has_a_seat_for(self, player: str) -> bool:
        return not self.room.started and not self.room.seat_of(player)

    def join(self, player: str) -> str | None:
        """The token of the player's seat. The first visitor to a friend's room is given the free one."""
        if self.has_a_seat_for(player):
            self.room.admit(player)
            self._commit()
        seat = self.room.seat_of(player)
        return seat.token if seat else None

    def connect(self, connection: RoomConnection, token: str | None) -> None:
        if token is not None:
            connection.seat = self.room.seat_number(token)
        alike = [each for each in self._connections if each.seat == connection.seat]
        if len(alike) >= self._limits.connections:
            self._connections.remove(alike[0])
            alike[0].dismiss("This game is open in too many other places.", may_return=True)
        self._connections.append(connection)
        if not self._begin():
            self._announce([connection] if connection.seat is None else self._connections)

    def _begin(self) -> bool:
        """Start the clock if it waits, and both friends are now there."""
        begins = self.room.waiting and {0, 1} <= {each.seat for each in self._connections if each.ready}
        if begins:
            self.room.waiting = False
            self._commit_unasked()
        return begins

    def disconnect(self, connection: RoomConnection) -> None:
        if connection in self._connections:
            self._connections.remove(connection)
            if connection.seat is not None:
                self._announce(self._connections)

    def receive(self, connection: RoomConnection, message: messages.RoomMessage) -> None:
        if isinstance(message, messages.Ping):
            connection.send({"type": "pong"})
            return
        if connection.seat is None or connection not in self._connections:
            raise Refusal("You are watching this game, and cannot take part.")
        room, seat = self.room, self.room.seats[connection.seat]
        match message:
            case messages.MakeMove(move, ply):
                room.move(seat, move, ply)
            case messages.Resign():
                room.resign(seat)
            case messages.OfferDraw():
                room.offer_draw(seat)
            case messages.AnswerDraw(accept):
                room.answer_draw(seat, accept=accept)
            case messages.GoBack():
                room.take_back()
            case messages.Retry():
                room.retry()
            case messages.Ready():
                connection.ready = True
                self._begin()
                return
            case messages.RollCall():
                self._announce(self._connections if room.waiting else [connection])
                return
            case messages.Rematch():
                if room.settled:
                    self._store()  # Today's rules may have ended a game that was stored unfinished.
                self.room = room.ask_for_rematch(seat)
                if self._begin():
                    return
            case messages.GiveName(name):
                seat.name = printable(name).strip()
            case messages.Emote(emote):
                self._emote(connection.seat, emote)
                return
        self._commit()

    def _emote(self, seat: int, emote: str) -> None:
        if emote not in messages.EMOTES:
            raise Refusal(f"The emotes are {', '.join(messages.EMOTES)}.")
        for connection in self._connections:
            connection.send({"type": "emote", "seat": seat, "emote": emote})

    def _seconds_left(self) -> float | None:
        return self._clock.seconds_left(self.room.timed_turn)

    def _commit(self) -> None:
        """Store the room as it now is, and only then tell anyone."""
        self._store()
        self._carry_on(self._seconds_left())
        self._announce(self._connections)

    @storing()
    def _store(self) -> None:
        """If it fails, the change is undone."""
        try:
            self._database.save(self.room, self._seconds_left())
        except sqlite3.Error:
            self.room, seconds_left = self._database.load(self.room.id)
            self.room.waiting = self._was_waiting  # The pause after a restart is not stored.
            self._set_clock(seconds_left)
            raise

    def _carry_on(self, seconds_left: float | None) -> None:
        self._was_waiting: bool = self.room.waiting
        self._set_clock(seconds_left)
        if self.room.computer and not self._thinking:
            self._thinking = asyncio.create_task(self._think())

    def _set_clock(self, seconds_left: float | None) -> None:
        self._clock.set(self.room.timed_turn, seconds_left, running=not self.room.waiting)

    def _time_out(self) -> None:
        """With both players gone, the fault may be the server's own network, so the turn begins again."""
        if any(connection.seat is not None for connection in self._connections):
            self.room.time_out()
        else:
            self.room.pause()
            self._set_clock(None)
        self._commit_unasked()

    def _commit_unasked(self) -> None:
        try:
            self._commit()
        except Refusal as refusal:
            self._clock.stop()
            self.room.trouble = str(refusal)
            self._announce(self._connections)

    async def _think(self) -> None:
        while name := self.room.computer:
            room, asked = self.room, (self.room.game.moves, self.room.ending)
            answer, trouble = None, ""
            try:
                if code := self._computer.code_awaited(name):
                    await self._computer.warm_up.wait(code)
                    self._announce(self._connections)
                    continue
                answer = await self._computer.consult(name, room)
            except HarnessError as error:
                log.error("Error: %s", error)
                trouble = _trouble(error)
            except Exception:
                log.exception("The player %s failed", name)
                trouble = "The computer failed. The server's log says why."
            # The game may have been resigned or drawn meanwhile.
            if room is self.room and asked == (room.game.moves, room.ending):
                room.trouble = trouble
                if answer:
                    room.confirmed = len(room.game.states)
                    room.engine_faults = sorted({*room.engine_faults, *answer.engine_faults})
                    if answer.move:
                        room.push(answer.move)
                self._commit_unasked()
        self._thinking = None

    def _announce(self, audience: list[RoomConnection]) -> None:
        if not audience:
            return
        room, present = self.room, {connection.seat for connection in self._connections}
        players = [
            {
                "side": seat.side,
                "present": number in present,
                "name": seat.name,
                "time_outs": seat.time_outs,
                "was_stood_in_for": room.was_stood_in_for(seat),
                "offers_draw": seat.offers_draw and not room.ending,
                "wants_rematch": seat.wants_rematch,
                "record": self._database.record(seat.player) if room.opponent == FRIEND else None,
            }
            for number, seat in enumerate(room.seats)
        ]
        seconds = self._seconds_left()
        view = public_view(room) | {
            "players": players,
            "warming_up": bool(room.computer and self._computer.code_awaited(room.computer)),
            "seconds": None if room.waiting else seconds,
            "paused_seconds": seconds if room.waiting and room.has_begun else None,
        }
        for connection in audience:
            seat = None if connection.seat is None else room.seats[connection.seat]
            connection.ready = connection.always_ready
            kept = seat and room.settled and self._database.kept_game(room, seat.player)
            connection.send(view | private_view(room, seat) | {"game": kept.id if kept else None})

    def pause(self) -> None:
        """Store the clock, so that nobody loses time while the server is down."""
        if self._clock.running:
            with suppress(sqlite3.Error):  # Then the turn resumes with the time that was last stored.
                self._database.save(self.room, self._seconds_left())
        self.close()

    def close(self, why: str = "") -> None:
        """With a reason, those who follow the room are told it, and do not come back."""
        self._clock.stop()
        if self._thinking:
            self._thinking.cancel()
        while why and self._connections:
            self._connections.pop().dismiss(why)


def _trouble(error: HarnessError) -> str:
    """An engine's failure names files on the server, so only the log has it whole."""
    if isinstance(error, DisagreementError):
        return f"The game cannot go on. {error}"
    return "The engine could not be run. The server's log says why."
