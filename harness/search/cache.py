"""Where the compiled code is kept."""

import hashlib
import os
import sys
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


@cache
def cache_folder() -> Path | None:
    """Named by all the sources, because Numba only notices a change to a function's own file.

    None if no place can be written, and each process has to compile for itself.
    """
    paths = sorted(path for pattern in _SOURCES for path in _PACKAGE.glob(pattern))
    stamps = [(path, path.stat().st_mtime) for path in paths], sys.version, version("numba")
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
    return folder is not None and any(folder.glob(f"*/{function}-*.nbc"))
