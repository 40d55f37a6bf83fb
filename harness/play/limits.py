"""What one server allows. docs/play.md states the same figures."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from harness.errors import InputError

DAY = 24 * 60 * 60


class Refusal(InputError):
    """A request that is turned down, and so changes nothing. `status` is HTTP's code for it."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Rate:
    per_second: float
    burst: int


@dataclass(frozen=True)
class ServerLimits:
    turn_seconds: float = 60
    nodes: int = 1_000_000
    searches: int = 8
    #: For each position of a review: the engine's budget, and the proof search's for each side.
    review_nodes: int = 100_000
    review_proof_nodes: int = 20_000
    #: The positions that one address may have under review at once.
    reviews: int = 4
    rooms: int = 1000
    #: A room with no game under way is deleted this long after its last change.
    room_seconds: float = 30 * DAY
    #: When the server is full, a room that has not changed for this long gives way to a new one.
    idle_seconds: float = 600
    #: Connections to one seat, and of all who watch one room.
    connections: int = 8
    #: Open WebSockets in all. They leave some of the server's connections free for pages and requests.
    sockets: int = 3000
    message_bytes: int = 1024
    #: For each connection.
    messages: Rate = Rate(20, 100)
    #: For each address. At this rate one address cannot fill the server before its own rooms are idle.
    new_rooms: Rate = Rate(0.5, 250)
    requests: Rate = Rate(100, 2000)


class Allowances:
    """A token bucket for each of the senders heard from most recently."""

    REMEMBERED = 10_000

    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate, self._clock = rate, clock
        #: What each had left, and when.
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, sender: str = "") -> None:
        now = self._clock()
        left, then = self._buckets.pop(sender, (self._rate.burst, now))
        left = min(self._rate.burst, left + (now - then) * self._rate.per_second)
        self._buckets[sender] = (left if left < 1 else left - 1), now
        if len(self._buckets) > self.REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        if left < 1:
            raise Refusal("That is too much at once. Wait a moment.", 429)
