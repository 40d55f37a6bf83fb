"""A deadline for a user's Python code, which runs in our own process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Overdue(BaseException):
    """It is no Exception, so that the code's own `except` lets it pass."""


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Only a main thread can be interrupted. An alarm that is already set, as by pytest-timeout, stays."""
    can_ring = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    if not can_ring or signal.getitimer(signal.ITIMER_REAL)[0]:
        yield
        return

    def ring(*_: object) -> None:
        raise Overdue(f"{seconds:g} s")

    earlier = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e6), 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier or signal.SIG_DFL)
