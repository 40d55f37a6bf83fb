"""Running tasks on a Dask cluster. This is the command's side; `task_runner` is the worker's."""

import inspect
import logging
import pickle
import re
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from harness.errors import EngineError, InputError, quoted
from harness.workers.local import LocalWorkers, Result, Task
from harness.workers.source_digest import release

log = logging.getLogger(__name__)

CONNECT_SECONDS = 10.0
REPLY_SECONDS = 60.0
#: How long a cluster may have no workers, at the start or later.
VACANT_SECONDS = 60.0
POLL_SECONDS = 1.0
PYTHON = "{}.{}".format(*sys.version_info)

_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})")
_RESUME = "Finished games and proofs are saved, and the same command resumes."

#: What a worker sends back: its name, and the pickle of a result and an error. Text is a refusal.
Reply = tuple[str, bytes | str]


@dataclass(frozen=True)
class ClusterWorkers:
    """The workers of the scheduler at `address`. Each `run` has a connection of its own."""

    address: str
    nearby: LocalWorkers
    #: The path of the run's engine, which a worker's HARNESS_ENGINE replaces.
    engine: str | None = None

    def __post_init__(self) -> None:
        match = _ADDRESS.fullmatch(self.address)
        if not match or not 0 < int(match[1]) < 1 << 16:
            raise InputError(
                f"--scheduler takes an address such as tcp://10.0.0.5:8786, not {quoted(self.address)}."
            )
        if not find_spec("distributed"):
            raise InputError("--scheduler needs Dask. Install it with: pip install 'fairy-harness[cluster]'")

    def local(self) -> LocalWorkers:
        return self.nearby

    def run(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Generator[Result, None, None]:
        parcels = (pickle.dumps((self.engine, work, task)) for task in tasks)
        if first := list(islice(parcels, 1)):
            with _connected(self.address) as client:
                for reply in _Dispatch(client, self.address).replies(chain(first, parcels)):
                    yield _opened(*reply)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """When the connection closes, however it does, the scheduler cancels the tasks sent through it."""
    import distributed

    # Dask logs a traceback for each failure that we explain in a sentence.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # What answers at the address may be anything.
        raise EngineError(
            f"cannot reach a Dask scheduler at {address} ({quoted(error.__cause__ or error, 200)}). "
            "Check that `dask scheduler` is running there, and the address that it prints."
        ) from None
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=CONNECT_SECONDS)


class _Dispatch:
    """Keeps two tasks in flight for each thread that the cluster has at the moment."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._done: SimpleQueue[Any] = SimpleQueue()
        self._threads = 0
        self._count_due = 0.0
        self._vacant_since: float | None = None

    def replies(self, parcels: Iterator[bytes]) -> Iterator[Reply]:
        run = uuid4().hex
        running: set[Any] = set()
        while True:
            with self._failures_explained():
                self._count_threads()
                for parcel in islice(parcels, max(0, 2 * max(self._threads, 1) - len(running))):
                    task = _portable(PYTHON, release(run), run, parcel)
                    future = self._client.submit(task, key=f"harness_task-{uuid4().hex}")
                    future.add_done_callback(self._done.put)
                    running.add(future)
                if not running:
                    return
                try:
                    future = self._done.get(timeout=POLL_SECONDS)
                    reply = future.result(timeout=REPLY_SECONDS)
                except Empty:
                    continue
                except TimeoutError:  # Its worker has died with the result, and it is being done again.
                    future.add_done_callback(self._done.put)
                    continue
            running.remove(future)
            yield reply

    def _count_threads(self) -> None:
        now = time.monotonic()
        if now < self._count_due:
            return
        if self._client.status != "running":
            raise ConnectionError
        self._threads = sum(self._client.nthreads(callback_timeout=REPLY_SECONDS).values())
        self._count_due = now + POLL_SECONDS
        if self._threads:
            self._vacant_since = None
        elif self._vacant_since is None:
            self._vacant_since = now
            log.warning("The scheduler has no workers. Waiting %g s for one.", VACANT_SECONDS)
        elif now - self._vacant_since >= VACANT_SECONDS:
            raise EngineError(
                f"the scheduler at {self._address} has no workers. "
                f"Start some with `dask worker {self._address}`. {_RESUME}"
            )

    @contextmanager
    def _failures_explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise EngineError(
                f"one task has lost several workers, the last at {error.last_worker.address}. "
                f"They may be short of memory. {_RESUME}"
            ) from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise EngineError(f"lost the scheduler at {self._address}. {_RESUME}") from None


def _task(python: str, wanted: str, run: str, parcel: bytes) -> tuple[str, bytes | str]:
    """It travels as source text. So the scheduler needs no harness, and any Python can answer."""
    import sys

    from distributed import get_worker

    worker = get_worker()
    name = worker.address if worker.name == worker.address else f"{worker.name} at {worker.address}"
    if (own := "{}.{}".format(*sys.version_info)) != python:
        return name, f"it has Python {own}, and the run has Python {python}"
    try:
        from harness.workers.source_digest import release
    except ImportError:
        return name, f"it lacks the run's {wanted}"
    if release(run) != wanted:
        return name, f"it has {release(run)}, and the run has {wanted}"
    from harness.workers.cluster_task import run_task

    return name, run_task(run, parcel)


def _portable(*arguments: object) -> Callable[[], Reply]:
    """A call of `_task` that holds no bytecode, which would crash another minor version of Python."""
    given = {"source": inspect.getsource(_task), "arguments": arguments, "scope": {}}
    return partial(eval, "exec(source, scope) or scope['_task'](*arguments)", given)


def _opened(worker: str, content: bytes | str) -> Any:
    if isinstance(content, str):
        raise EngineError(f"worker {worker} is refused: {content}. Install the same one, and restart it.")
    result, error = pickle.loads(content)
    if isinstance(error, EngineError):
        raise EngineError(f"worker {worker}: {error}")
    if error is not None:
        log.warning("A task failed on worker %s.", worker)
        raise error
    return result
