"""Writing files so that a crash or a full disk leaves the old content whole."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import to_builtins

from harness.errors import InputError

PARTIAL_SUFFIX = ".partial"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure of the disk into a message about `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}. What was saved before is intact. "
            "Make room or choose another --out, and run the command again."
        ) from None


def write_whole(path: Path, content: str | bytes | Iterator[bytes]) -> None:
    """Replace the file in one step."""
    content = content.encode(errors="replace") if isinstance(content, str) else content
    partial = path.with_name(path.name + PARTIAL_SUFFIX)
    with writing(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            with suppress(OSError):
                partial.unlink()


def write_json(path: Path, data: object) -> None:
    write_whole(path, json.dumps(to_builtins(data), indent=1) + "\n")
