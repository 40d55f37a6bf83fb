"""A process group that dies with the harness, however the harness dies."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

# `read` returns when the pipe closes, which the kernel sees to even after a SIGKILL.
_GUARD = ("/bin/sh", "-c", "read _; kill -9 0")


class Lifeline:
    """A shell that leads a new process group, and kills the group when its pipe from us closes.

    A child joins with `process_group=lifeline.group`, and so do the children of a wrapper script. The
    terminal's Ctrl-C does not reach the group. Windows has no such groups, and `group` is None there.
    """

    def __init__(self) -> None:
        self._guard: subprocess.Popen[bytes] | None = None
        if sys.platform != "win32":
            silent = subprocess.DEVNULL
            self._guard = subprocess.Popen(
                _GUARD, stdin=subprocess.PIPE, stdout=silent, stderr=silent, process_group=0
            )

    @property
    def group(self) -> int | None:
        return self._guard.pid if self._guard else None

    def cut(self) -> None:
        """Kill the whole group now."""
        guard, self._guard = self._guard, None
        if guard and sys.platform != "win32":
            with guard, suppress(ProcessLookupError, PermissionError):
                os.killpg(guard.pid, signal.SIGKILL)
