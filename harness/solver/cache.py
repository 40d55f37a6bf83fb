"""Where the compiled code is kept."""

import hashlib
import os
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

_SOURCES = Path(__file__).parent


@cache
def cache_folder() -> Path:
    """Named by all the solver's sources, because Numba only notices a change to a function's own file."""
    sources = b"".join(path.read_bytes() for path in sorted(_SOURCES.glob("*.py")))
    stamps = [(path, path.stat().st_mtime) for path in sorted(_SOURCES.glob("*.py"))]
    digest = hashlib.sha256(sources + repr((stamps, sys.version, version("numba"))).encode()).hexdigest()[:12]
    home = _SOURCES / "__pycache__" if os.access(_SOURCES, os.W_OK) else Path.home() / ".cache/fairy-harness"
    return Path(os.environ.get("NUMBA_CACHE_DIR") or home, f"solver-{digest}")


def is_compiled() -> bool:
    return any(cache_folder().glob("*/dfpn.advance-*.nbc"))
