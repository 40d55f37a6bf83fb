"""A cluster worker's side of a task.

Dask can only let a thread run to its end. So each thread hands its tasks to a runner, a child process
that can be killed in mid-search, and that shares no interpreter lock with the other threads.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

from harness.engine.lifeline import Lifeline
from harness.errors import EngineError, HarnessError
from harness.players.processes import engines_kept, stand_ins

POLL_SECONDS = 0.2
#: A runner closes its engines after so long without a task.
IDLE_SECONDS = 10.0


class _Runner:
    """It serves one run, so that the next finds the engine as it is then. It dies with the worker."""

    def __init__(self, run: str) -> None:
        self.run = run
        self._lifeline = Lifeline()
        self.pipe, far_end = Pipe()
        with far_end:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(far_end.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                process_group=self._lifeline.group,
            )

    def close(self) -> None:
        self._lifeline.cut()
        self._child.wait()
        self.pipe.close()


class _Thread(threading.local):
    runner: _Runner | None = None

    def dismiss(self) -> None:
        runner, self.runner = self.runner, None
        if runner:
            runner.close()


_thread = _Thread()


def run_task(run: str, parcel: bytes) -> bytes:
    """Do a pickled task on this thread of a Dask worker. Returns the pickle of its result and its error."""
    from distributed import Reschedule

    if not _thread.runner or _thread.runner.run != run:
        _thread.dismiss()
        _thread.runner = _Runner(run)
    pipe = _thread.runner.pipe
    try:
        pipe.send_bytes(parcel)
        while not pipe.poll(POLL_SECONDS):
            if _unwanted():
                break
        else:
            return pipe.recv_bytes()
    except (EOFError, OSError):
        if not _unwanted():
            _thread.dismiss()
            killed = EngineError(
                "a task's process was killed, perhaps for want of memory. "
                "Finished work is saved: run the command again, with fewer --nthreads there if need be."
            )
            return pickle.dumps((None, killed))
    _thread.dismiss()
    raise Reschedule


def _unwanted() -> bool:
    """Whether this thread's task has been cancelled, or its worker is shutting down."""
    from distributed import get_worker

    worker: Any = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    return task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed", "failed")


def _serve(pipe: Connection) -> None:
    with suppress(EOFError, ConnectionError):
        while pipe.poll(None):
            with engines_kept():
                while pipe.poll(IDLE_SECONDS):
                    pipe.send_bytes(_perform(pipe.recv_bytes()))


def _perform(parcel: bytes) -> bytes:
    try:
        engine, work, task = pickle.loads(parcel)
        if own_engine := os.environ.get("HARNESS_ENGINE"):
            stand_ins[engine] = own_engine
        return pickle.dumps((work(task), None))
    except HarnessError as error:
        return pickle.dumps((None, error))
    except Exception:
        return pickle.dumps((None, RuntimeError(traceback.format_exc())))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
