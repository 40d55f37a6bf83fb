"""All the rooms of one server."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from harness.engine.spec import EngineSpec
from harness.play.computer import Computer
from harness.play.database import Database, storing
from harness.play.limits import Refusal, ServerLimits
from harness.play.live_room import LiveRoom
from harness.play.review import Reviewer
from harness.play.room import Room
from harness.play.schema import DamagedError

log = logging.getLogger(__name__)


class Rooms:
    def __init__(
        self, database: Database, engine: EngineSpec, limits: ServerLimits, net: Path | None = None
    ) -> None:
        self.database, self.limits = database, limits
        self._computer = Computer(engine, limits.searches, net)
        self.reviewer = Reviewer(self._computer, limits)
        self._live: dict[str, LiveRoom] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Resume the computer's turns. Other rooms are read when someone asks for them."""
        self._computer.start()
        self._expire_old_rooms()
        for room_id in self.database.busy_rooms():
            try:
                self.live(room_id)
            except Refusal as refusal:
                log.warning("Warning: %s", refusal)
        try:
            yield
        finally:
            for live in self._live.values():
                live.pause()
            await self._computer.close()
            self.reviewer.close()

    def live(self, room_id: str) -> LiveRoom:
        if room_id not in self._live:
            self._live[room_id] = LiveRoom(room_id, self.database, self._computer, self.limits)
        return self._live[room_id]

    def add(self, room: Room) -> None:
        with storing():
            self._make_space()
            self.database.save(room, None)
        self.live(room.id)

    def _expire_old_rooms(self) -> None:
        self._expire(self.database.idle_rooms(self.limits.room_seconds, under_way=False))

    def _make_space(self) -> None:
        """A game that is under way is the last to give way."""
        self._expire_old_rooms()
        if (excess := self.database.room_count() + 1 - self.limits.rooms) > 0:
            idle = self.database.idle_rooms(self.limits.idle_seconds, under_way=True)
            if len(idle) < excess:
                raise Refusal(f"All {self.limits.rooms:,} rooms are in use. Try again in a few minutes.", 503)
            self._expire(idle[:excess])

    def is_on_the_clock(self, player: str) -> bool:
        """Whether they are playing a friend at this moment."""
        rooms = (live.room for live in self._live.values())
        return any(room.seat_of(player) and room.is_in_play_between_friends for room in rooms)

    @storing()
    def close(self, room_id: str, player: str) -> None:
        """A player closes a room whose game has not begun, is halted, or is too damaged to open."""
        if room_id not in (each["room"] for each in self.database.unfinished(player)):
            raise Refusal("You have no unfinished game in that room.", 404)
        try:
            room = self.live(room_id).room
        except DamagedError:
            self._expire([room_id])
            return
        if not room.may_be_closed:
            raise Refusal("The game has begun, so the room cannot be cancelled.", 409)
        why = (
            "This room has been cancelled."
            if room.may_be_cancelled
            else "The game was closed with no result."
        )
        self._expire([room_id], why)

    def _expire(self, room_ids: list[str], why: str = "This room has expired.") -> None:
        for room_id in room_ids:
            self.database.delete(room_id)
            if live := self._live.pop(room_id, None):
                live.close(why)
