"""Where the compiled code is kept, in files that show any damage. They need no lock."""

import hashlib
import os
import sys
import uuid
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile

_PACKAGE = Path(__file__).parent.parent
#: Compiled code, and the code that gives it its constants.
_SOURCES = (
    "search/**/*.py",
    "rules/flip/*.py",
    "rules/xiangqi.py",
    "proof/certificate.py",
    "rules/general/geometry.py",
)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


@cache
def cache_folder() -> Path | None:
    """Named by all the sources, because Numba only notices a change to a function's own file.

    None if no place can be written, and each process has to compile for itself.
    """
    paths = sorted(path for pattern in _SOURCES for path in _PACKAGE.glob(pattern))
    stamps = _PACKAGE, sys.version, version("numba"), version("llvmlite")
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, paths)) + repr(stamps).encode()).hexdigest()[:12]
    for home in (
        os.environ.get("NUMBA_CACHE_DIR"),
        _PACKAGE / "search/__pycache__",
        "~/.cache/fairy-harness",
    ):
        with suppress(OSError, RuntimeError):
            if home:
                folder = Path(home).expanduser() / f"compiled-{digest}"
                folder.mkdir(parents=True, exist_ok=True)
                TemporaryFile(dir=folder).close()
                return folder
    return None


def is_compiled(function: str) -> bool:
    """For a name such as `dfpn.advance`."""
    folder = cache_folder()
    return folder is not None and any(map(read_code, folder.glob(f"*/{function}-*.nbc")))


def read_code(path: Path) -> bytes | None:
    """What `write_code` wrote. None if the file is missing or damaged, since such code could do anything."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None


def write_code(path: Path, code: bytes) -> None:
    """Several processes may do so at once. On a full disk, the code is just not kept."""
    own = path.with_name(f"{uuid.uuid4().hex}.tmp")
    with suppress(OSError):
        try:
            own.write_bytes(hashlib.sha256(code).digest() + code)
            own.replace(path)
        finally:
            own.unlink(missing_ok=True)
