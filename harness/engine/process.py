"""A child process that speaks in lines, and that can neither block the harness nor outlive it."""

import os
import selectors
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, Self

from harness.engine.lifeline import Lifeline
from harness.errors import EngineError, InputError, quoted

MAX_LINE = 1 << 16
_STDERR_BYTES = 2000
_STDERR_LINES = 5
_GRACE_SECONDS = 2.0
#: How soon a wait notices that another thread has closed the process.
_POLL_SECONDS = 0.1

# The engine loads this file first, and its stanzas would shadow ours.
_HIDDEN_VARIABLE = "FAIRY_STOCKFISH_VARIANT_PATH"

# Whatever the child prints becomes printable ASCII, fit to parse and to show.
_PRINTABLE = bytes(
    byte if 32 <= byte < 127 or byte == ord("\n") else ord(" " if byte in b"\t\r" else "?")
    for byte in range(256)
)


class EngineFailure(EngineError):
    """The engine died, hung or garbled a reply, so a fresh one may do better."""


class EngineTimeout(EngineFailure):
    """It has missed a deadline."""


class Process:
    """A running child. Threads serve its stdin and stderr, so the only wait is in `lines`, under a deadline.

    One thread at a time may converse with it. Any thread may close it.
    """

    def __init__(self, command: Sequence[str], cwd: Path, *, merge_stderr: bool = False) -> None:
        self._lifeline = Lifeline()
        try:
            self._child = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if merge_stderr else subprocess.PIPE,
                cwd=cwd,
                env={name: value for name, value in os.environ.items() if name != _HIDDEN_VARIABLE},
                process_group=self._lifeline.group,
            )
        except BaseException:
            self._lifeline.cut()
            raise
        self._unsent: SimpleQueue[bytes] = SimpleQueue()
        self._stdout, self._selector = _selectable(self._child.stdout), selectors.DefaultSelector()
        self._selector.register(self._stdout, selectors.EVENT_READ)
        self._lines: deque[str] = deque()
        self._partial_line = ""
        self._stderr = b""
        self._closing, self._reading = threading.Lock(), threading.Lock()
        self._closed = False
        pumps = ((self._pump_stdin, self._child.stdin), (self._pump_stderr, self._child.stderr))
        self._threads = [
            threading.Thread(target=pump, args=(pipe,), daemon=True) for pump, pipe in pumps if pipe
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int:
        return self._child.pid

    def send(self, *commands: str) -> None:
        """Queue commands, without waiting. A child that does not read them misses its next deadline."""
        for command in commands:
            if not (command.isprintable() and (command.isascii() or command.startswith("setoption "))):
                raise InputError(f"Cannot send {quoted(command)} to the engine: it is not one line of ASCII.")
        self._unsent.put("\n".join([*commands, ""]).encode())

    def lines(self, seconds: float, awaited: str, *, until_exit: bool = False) -> Iterator[str]:
        """The child's output, for `seconds` in all. Raises EngineFailure when time or output runs out."""
        deadline = time.monotonic() + seconds
        while True:
            while self._lines:
                yield self._lines.popleft()
            chunk = self._next_chunk(deadline)
            if chunk is None:
                raise EngineTimeout(self._failure(f"gave no {awaited} in {seconds:.3g} s"))
            if not chunk:
                if until_exit:
                    return
                raise self._failure(f"{self._fate()} before its {awaited}")
            *whole, partial = (self._partial_line + chunk.translate(_PRINTABLE).decode()).split("\n")
            self._lines.extend([line[:MAX_LINE].strip() for line in whole])
            self._partial_line = partial[:MAX_LINE]

    def close(self) -> None:
        """Kill the child and whatever it started. An engine has nothing to save."""
        with self._closing:
            if self._closed:
                return
            self._closed = True
            self._lifeline.cut()
            self._child.kill()
            self._unsent.put(b"")
            with self._reading:
                self._selector.close()
                self._stdout.close()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(_GRACE_SECONDS)
            for thread in self._threads:
                thread.join(_GRACE_SECONDS)

    def _next_chunk(self, deadline: float) -> bytes | None:
        """Some output; empty at its end, and None at the deadline."""
        while not self._closed:
            if (remaining := deadline - time.monotonic()) <= 0:
                return None
            with self._reading:
                if not self._closed and self._selector.select(min(remaining, _POLL_SECONDS)):
                    return bytes(self._stdout.read(MAX_LINE))
        return b""

    def _fate(self) -> str:
        try:
            status = self._child.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its output"
        if status < 0:
            return f"died of signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def _failure(self, what: str) -> EngineFailure:
        self.close()  # Also waits for the last of stderr.
        tail = self._stderr.translate(_PRINTABLE).decode().strip().splitlines()[-_STDERR_LINES:]
        quote = "".join(f"\n  {line[:200]}" for line in tail)
        return EngineFailure(f"{what}." + (f" Its last words on stderr:{quote}" if tail else ""))

    def _pump_stdin(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # A dead child is noticed by the reader.
            while data := self._unsent.get():
                while data:
                    data = data[pipe.write(data) :]

    def _pump_stderr(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while chunk := pipe.read(MAX_LINE):
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]


def _selectable(pipe: Any) -> Any:
    """Windows can wait only on a socket, so there a thread copies the pipe into one."""
    if sys.platform != "win32":
        return pipe
    near, far = socket.socketpair()

    def copy() -> None:
        with suppress(OSError), pipe, far:
            while chunk := pipe.read(MAX_LINE):
                far.sendall(chunk)

    threading.Thread(target=copy, daemon=True).start()
    with near:
        return near.makefile("rb", buffering=0)
