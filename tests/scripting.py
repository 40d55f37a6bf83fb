"""Engines for tests: executables that misbehave on cue, and Debian's old release.

script = scripted_engine(tmp_path, "crash", after=3, times=1)
Engine(EngineSpec(script.path), variant)  # or: --engine script.path
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import pytest

from harness.engine.spec import EngineSpec
from tests.scripted_engine import BEHAVIOURS


@dataclass(frozen=True)
class Script:
    """A scripted engine, and what all of its processes have seen so far."""

    folder: Path

    @property
    def path(self) -> str:
        return str(self.folder / "engine")

    def commands(self) -> list[str]:
        return (self.folder / "commands").read_text().splitlines()

    def pids(self) -> list[int]:
        return [int(pid) for pid in (self.folder / "pids").read_text().split()]

    def starts(self) -> int:
        return self.commands().count("uci")


def scripted_engine(
    parent: Path, behaviour: str, *, after: int = 0, times: int | None = None, nodes: int | None = None
) -> Script:
    """Write an engine that is honest for `after` searches, then shows `behaviour` for `times` (or for ever).

    Searches are counted over all its processes. With `nodes`, only searches of that budget are counted
    or spoilt, which leaves the vetting alone. `tests.scripted_engine.BEHAVIOURS` lists the behaviours.
    """
    assert behaviour in BEHAVIOURS
    folder = Path(mkdtemp(prefix=f"{behaviour}-", dir=parent))
    cue = {"behaviour": behaviour, "after": after, "times": times, "nodes": nodes}
    (folder / "script.json").write_text(json.dumps({**cue, "engine": EngineSpec().command()}))
    for log in ("commands", "pids", "searches"):
        (folder / log).touch()
    proxy = [sys.executable, "-I", "-S", str(Path(__file__).with_name("scripted_engine.py")), str(folder)]
    shell_script(folder / "engine", f'exec {shlex.join(proxy)} "$@"')
    return Script(folder)


def shell_script(path: Path, body: str) -> str:
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def old_engine() -> str:
    """The path of Fairy-Stockfish 11.1. Skips the test if it is not installed."""
    path = shutil.which("fairy-stockfish", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    if not path:
        pytest.skip("fairy-stockfish is neither on PATH nor in /usr/games")
    if b" 11.1 " not in subprocess.run([path], input=b"quit\n", capture_output=True, timeout=60).stdout:
        pytest.skip("the installed fairy-stockfish is not release 11.1")
    return path


def eventually(condition: Callable[[], object], seconds: float = 30) -> bool:
    """Whether `condition` comes true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def all_gone(pids: Iterable[int]) -> bool:
    """Whether these processes end soon."""
    return all(eventually(lambda pid=pid: not _is_running(pid)) for pid in pids)


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
        # In a container, an orphan may stay a zombie for ever.
        return sys.platform != "linux" or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return False
