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
class Limits:
    turn_seconds: float = 60
    nodes: int = 1_000_000
    searches: int = 8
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


class Allowance:
    """A token bucket."""

    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate, self._clock = rate, clock
        self._left, self._at = float(rate.burst), clock()

    def spend(self) -> None:
        now = self._clock()
        self._left = min(self._rate.burst, self._left + (now - self._at) * self._rate.per_second)
        self._at = now
        if self._left < 1:
            raise Refusal("That is too much at once. Wait a moment.", 429)
        self._left -= 1


class Allowances:
    """One for each of the addresses heard from most recently."""

    REMEMBERED = 10_000

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._by_address: dict[str, Allowance] = {}

    def spend(self, address: str) -> None:
        allowance = self._by_address.pop(address, None) or Allowance(self._rate)
        self._by_address[address] = allowance
        if len(self._by_address) > self.REMEMBERED:
            del self._by_address[next(iter(self._by_address))]
        allowance.spend()
