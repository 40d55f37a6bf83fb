"""Progress on stderr: a bar in a terminal, and elsewhere a plain line now and then."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from tqdm import tqdm

from harness.counts import plural
from harness.workers.local import Result, Task, Workers, in_order

log = logging.getLogger(__name__)

#: Seconds between two lines, and between two changes of a bar's status.
LOG_INTERVAL, STATUS_INTERVAL = 30, 0.5


class _Bar(tqdm):  # type: ignore[type-arg]
    #: tqdm's own lock is a semaphore, which a worker that is stopped would leave behind.
    _lock = threading.RLock()


@contextmanager
def progress(
    label: str, unit: str, total: int, done: int = 0, status: Callable[[], str] = str
) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount of work done. `status` is asked only when it is due."""
    shown = sys.stderr.isatty() and done < total
    interval = STATUS_INTERVAL if shown else LOG_INTERVAL
    due = time.monotonic() + (0 if shown else interval)

    def advance(amount: int) -> None:
        nonlocal done, due
        done += amount
        if time.monotonic() >= due:
            due = time.monotonic() + interval
            if shown:
                bar.set_postfix_str(status(), refresh=False)
            elif done < total:
                log.info("%s", f"{label}: {done:,} of {plural(total, unit)}; {status()}".removesuffix("; "))
        bar.update(amount)

    with _Bar(
        desc=label,
        unit=unit,
        total=total,
        initial=done,
        dynamic_ncols=True,
        miniters=1,
        smoothing=0,
        disable=not shown,
    ) as bar:
        yield advance


def tracked(
    label: str, unit: str, workers: Workers, work: Callable[[Task], Result], tasks: Iterable[Task], total: int
) -> list[Result]:
    """The results in the order of their tasks, of which there are at most `total`."""
    found = []
    with progress(label, unit, total) as advance, closing(in_order(workers, work, tasks)) as results:
        for result in results:
            found.append(result)
            advance(1)
    return found


@contextmanager
def status_line(label: str) -> Iterator[Callable[[str], None]]:
    """For work of no known size. Gives a function to call with how things stand."""
    shown = sys.stderr.isatty()
    interval = STATUS_INTERVAL if shown else LOG_INTERVAL
    due = time.monotonic() + interval

    def note(status: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + interval
            bar.set_description_str(f"{label}: {status}")
            if not shown:
                log.info("%s: %s", label, status)

    with _Bar(bar_format="{desc}", leave=False, disable=not shown) as bar:
        yield note
