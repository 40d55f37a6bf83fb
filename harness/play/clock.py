"""The clock of a game between friends. Each turn has the same time, and none is carried over."""

import asyncio
import time
from collections.abc import Callable

from harness.play.limits import ServerLimits


class TurnClock:
    def __init__(self, limits: ServerLimits, on_time_out: Callable[[], None]) -> None:
        self._limits, self._on_time_out = limits, on_time_out
        self._alarm: asyncio.TimerHandle | None = None
        #: The turn that the clock was last set for, the seconds that it was given, and when.
        self._turn: int | None = None
        self._seconds = self._set_at = 0.0

    @property
    def running(self) -> bool:
        return self._alarm is not None

    def seconds_left(self, turn: int | None) -> float | None:
        """Any turn but the one that the clock was set for has all of its time. None is not timed."""
        if turn is None:
            return None
        return self._remaining() if turn == self._turn else self._limits.turn_seconds

    def _remaining(self) -> float:
        spent = time.monotonic() - self._set_at if self.running else 0
        return max(0.0, self._seconds - spent)

    def set(self, turn: int | None, seconds: float | None, *, running: bool) -> None:
        """With no `seconds`, the turn has all of its time."""
        self.stop()
        self._turn, self._set_at = turn, time.monotonic()
        self._seconds = self._limits.turn_seconds if seconds is None else seconds
        if running and turn is not None:
            self._alarm = asyncio.get_running_loop().call_later(self._seconds, self._on_time_out)

    def stop(self) -> None:
        if self._alarm:
            self._seconds = self._remaining()
            self._alarm.cancel()
            self._alarm = None
