"""Progress on stderr: a bar in a terminal, and elsewhere a plain line now and then."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from harness.counts import plural

log = logging.getLogger(__name__)

#: Seconds between two lines.
LOG_INTERVAL = 30


@contextmanager
def progress(label: str, unit: str, total: int, done: int = 0) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount of work done."""
    if sys.stderr.isatty() and done < total:
        with tqdm(
            desc=label, unit=unit, total=total, initial=done, dynamic_ncols=True, miniters=1, smoothing=0
        ) as bar:
            yield bar.update
        return
    due = time.monotonic() + LOG_INTERVAL

    def advance(amount: int) -> None:
        nonlocal done, due
        done += amount
        if done < total and time.monotonic() >= due:
            log.info("%s: %s of %s", label, f"{done:,}", plural(total, unit))
            due = time.monotonic() + LOG_INTERVAL

    yield advance
