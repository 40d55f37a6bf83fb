"""Where the compiled code is kept: under the content of its sources, in files that show any damage.

No path or time is part of a name, so every copy of the same sources finds the same code.
"""

import hashlib
import os
import sys
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile

from filelock import FileLock

from harness.errors import InputError
from harness.store.disk import write_whole

_SEARCH = Path(__file__).parent
#: By package of `search`: what else its compiled code calls, or takes constants from.
_DEPENDENCIES = {
    "exact": ("core/*.py",),
    "solver": ("core/*.py", "exact/layout.py", "exact/lookup.py"),
    "learned": ("core/*.py", "exact/layout.py", "exact/lookup.py"),
    "flip": ("../rules/flip/board.py", "../rules/xiangqi.py", "../rules/general/geometry.py"),
}
MAX_WAIT_SECONDS = 120
_CHECKSUM_BYTES = hashlib.sha256().digest_size


@cache
def cache_folder() -> Path | None:
    """None if no place can be written, and each process has to compile for itself."""
    users = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "fairy-harness")
    chosen = [Path(given)] if (given := os.environ.get("NUMBA_CACHE_DIR")) else []
    for home in (*chosen, users, _SEARCH / "__pycache__"):
        with suppress(OSError, RuntimeError):
            folder = home.expanduser() / "compiled"
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
            return folder
    return None


@cache
def _digest(package: str) -> str:
    patterns = "*.py", f"{package}/*.py", *_DEPENDENCIES.get(package, ())
    sources = [path.read_bytes() for pattern in patterns for path in sorted(_SEARCH.glob(pattern))]
    tools = sys.version_info[:2], version("numba"), version("llvmlite"), version("numpy")
    return hashlib.sha256(b"".join(sources) + repr(tools).encode()).hexdigest()[:12]


def file_stem(function: str) -> str:
    """How the names of its files begin, for a function such as `harness.search.solver.dfpn.advance`."""
    *_, package, module, name = function.split(".")
    return f"{package}-{_digest(package)}-{module}.{name}"


def is_compiled(function: str) -> bool:
    paths = folder.glob(f"{file_stem(function)}.*.nbc") if (folder := cache_folder()) else ()
    return any(read_code(path.name) for path in paths)


def in_turn(stem: str) -> AbstractContextManager[object]:
    """Wait for a process that is compiling the same function. Where locks fail, both just compile it."""
    held = ExitStack()
    with suppress(OSError, NotImplementedError):
        if folder := cache_folder():
            held.enter_context(FileLock(folder / f"{stem}.lock", MAX_WAIT_SECONDS, fallback_to_soft=False))
    return held


def read_code(name: str) -> bytes | None:
    """What `write_code` wrote. None if the file is missing or damaged, since such code could do anything."""
    with suppress(OSError):
        content = (folder / name).read_bytes() if (folder := cache_folder()) else b""
        checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if hashlib.sha256(code).digest() == checksum:
            return code
    return None


def write_code(name: str, code: bytes) -> None:
    """On a full disk, the code is just not kept."""
    if folder := cache_folder():
        with suppress(InputError):
            write_whole(folder / name, hashlib.sha256(code).digest() + code)
