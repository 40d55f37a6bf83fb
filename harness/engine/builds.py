"""Telling builds apart: a binary by its file, and a wrapper script by the programs that it has started."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

#: An argument with such a name is code that an interpreter runs. Any other may be a log, which changes.
_CODE_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".cjs", ".wasm", ".jar", ".so")
_PROCESSES = Path("/proc")


def is_script(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"#!"


def file_hash(path: Path) -> str:
    status = path.stat()
    return _file_hash(path, status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=64)
def _file_hash(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def running_code(pid: int) -> list[str]:
    """The hashes of the programs that a process and its descendants run. Only Linux shows them."""
    hashes = set()
    for process in _family(pid):
        with suppress(OSError):  # It has ended, or is another user's.
            hashes.add(file_hash(process / "exe"))
            arguments = os.fsdecode((process / "cmdline").read_bytes()).split("\0")[1:]
            files = (process / "cwd" / word for word in arguments if word.endswith(_CODE_SUFFIXES))
            hashes.update(file_hash(file) for file in files if file.is_file())
    return sorted(hashes)


def _family(pid: int) -> Iterator[Path]:
    children: dict[int, list[int]] = {}
    for stat in _PROCESSES.glob("[0-9]*/stat"):
        with suppress(OSError):
            _state, parent, *_ = stat.read_bytes().rpartition(b")")[2].split()
            children.setdefault(int(parent), []).append(int(stat.parent.name))
    waiting = [pid]
    while waiting:
        pid = waiting.pop()
        waiting += children.get(pid, [])
        yield _PROCESSES / str(pid)
