"""What the benchmarks share."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    result = work()
    return result, time.perf_counter() - started


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    return min(timed(work)[1] for _ in range(repeats))


def harness(*arguments: object) -> Any:
    """Run a command as a user would, start-up and all, and return its JSON."""
    command = [sys.executable, "-m", "harness", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def report(what: str, ratio: float, *, at_least: float = 0, at_most: float = float("inf")) -> bool:
    met = at_least <= ratio <= at_most
    target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    print(f"{what}: {ratio:.3g} (target {target}: {'met' if met else 'MISSED'})", flush=True)
    return met
