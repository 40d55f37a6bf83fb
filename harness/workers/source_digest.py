"""Telling whether two installations of the harness would give the same results."""

import hashlib
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
#: No task runs the code in these.
_NOT_ON_WORKERS = {"api.py", "cli.py", "commands", "plans", "play", "report"}


@lru_cache(maxsize=16)
def release(run: str) -> str:
    """The version with a digest of the sources, since two checkouts can differ under one number.

    It is read afresh for each `run`, because a worker loads the sources afresh for each.
    """
    digest = hashlib.sha256()
    for parts in sorted(path.relative_to(_PACKAGE).parts for path in _PACKAGE.rglob("*.py")):
        if parts[0] not in _NOT_ON_WORKERS:
            digest.update(_PACKAGE.joinpath(*parts).read_bytes().replace(b"\r\n", b"\n"))
    return f"fairy-harness {version('fairy-harness')} (sources {digest.hexdigest()[:12]})"
