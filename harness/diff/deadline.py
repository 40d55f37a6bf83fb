"""A deadline for a user's Python code, which runs in our own process."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Overdue(BaseException):
    """It is no Exception, so that the code's own `except` lets it pass."""


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Only a main thread can be interrupted. An alarm that is already set, as by pytest-timeout, is kept."""
    can_ring = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    if not can_ring or 0 < signal.getitimer(signal.ITIMER_REAL)[0] <= seconds:
        yield
        return

    def ring(*_: object) -> None:
        raise Overdue(f"{seconds:g} s")

    earlier, started = signal.signal(signal.SIGALRM, ring), time.monotonic()
    left, interval = signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e6), 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier or signal.SIG_DFL)
        if left:
            signal.setitimer(signal.ITIMER_REAL, max(left - (time.monotonic() - started), 1e-3), interval)
