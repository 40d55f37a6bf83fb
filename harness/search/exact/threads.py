"""Running compiled code on stretches of an array, side by side. They are short enough for Ctrl-C."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

LEAST, MOST = 1 << 14, 1 << 19

#: Given the work for a stretch from one index to before another, and the length, it gives the results.
Spread = Callable[[Callable[[int, int], Any], int], list[Any]]


@contextmanager
def threads(jobs: int) -> Iterator[Spread]:
    def spread(work: Callable[[int, int], Any], length: int) -> list[Any]:
        step = min(max(length // (8 * jobs), LEAST), MOST)
        firsts = range(0, length, step)
        lasts = [min(first + step, length) for first in firsts]
        return list((pool.map if jobs > 1 and length > step else map)(work, firsts, lasts))

    with ThreadPoolExecutor(jobs) as pool:
        yield spread
