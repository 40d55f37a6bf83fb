"""Running independent tasks side by side."""

import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Protocol, TypeVar

from harness.errors import EngineError
from harness.players.processes import engines_kept

Task = TypeVar("Task")
Result = TypeVar("Result")


class Workers(Protocol):
    def run(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Generator[Result, None, None]:
        """Each task's result, as it is ready. An error, or closing the generator, stops the others."""

    def local(self) -> "LocalWorkers":
        """The workers for tasks that need this machine's files."""


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class LocalWorkers:
    """Processes on this machine. With one job, the work is done in this very process."""

    jobs: int

    def local(self) -> "LocalWorkers":
        return self

    def run(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Generator[Result, None, None]:
        if self.jobs == 1:
            with engines_kept():
                yield from map(work, tasks)
            return
        from loky import BrokenProcessPool, ProcessPoolExecutor  # One job has no need of it.

        # Workers watch the lifeline, and exit at once if this process dies.
        lifeline, held_end = Pipe(duplex=False)
        with lifeline, held_end:
            pool = ProcessPoolExecutor(self.jobs, initializer=_become_worker, initargs=(lifeline,))
            try:
                yield from _as_ready(pool, work, tasks, window=2 * self.jobs)
            except BrokenProcessPool:
                raise EngineError(
                    "a worker process was killed, perhaps for want of memory. "
                    "Finished work is saved: run the command again, with fewer --jobs if need be."
                ) from None
            finally:
                pool.shutdown(kill_workers=True)


def is_remote(workers: Workers) -> bool:
    return workers.local() is not workers


def in_order(
    workers: Workers, work: Callable[[Task], Result], tasks: Iterable[Task]
) -> Generator[Result, None, None]:
    """The results in the order of their tasks, so that stopping early does not depend on timing."""
    early: dict[int, Result] = {}
    due = 0
    with closing(workers.run(partial(_numbered, work), enumerate(tasks))) as results:
        for number, result in results:
            early[number] = result
            while due in early:
                yield early.pop(due)
                due += 1


def _numbered(work: Callable[[Task], Result], task: tuple[int, Task]) -> tuple[int, Result]:
    return task[0], work(task[1])


def _as_ready(
    executor: Executor, work: Callable[[Task], Result], tasks: Iterable[Task], window: int
) -> Iterator[Result]:
    """Keep `window` tasks in flight. When one fails, those that have finished are still handed over."""
    waiting = iter(tasks)
    running: set[Future[Result]] = set()
    while True:
        for task in islice(waiting, window - len(running)):
            with _interrupts_held():
                running.add(executor.submit(work, task))
        if not running:
            return
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for future in sorted(done, key=lambda future: future.exception() is not None):
            yield future.result()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Delay Ctrl-C. A worker started meanwhile is deaf to it from birth, and so prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _become_worker(lifeline: Connection) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
