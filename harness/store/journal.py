"""A file of JSON lines that grows one finished result at a time, and survives being cut off."""

import json
import logging
import math
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from harness.errors import InputError, located
from harness.store.disk import write_whole, writing
from harness.store.schema import MAX_JSON_BYTES, parse_object
from harness.textfile import decode, read_bytes

SYNC_INTERVAL = 0.25

T = TypeVar("T")
log = logging.getLogger(__name__)


def read_journal(path: Path, convert: Callable[[dict[str, Any]], T]) -> list[T]:
    """Each line, converted. A last line that a crash has torn is left out; any other damage is an error."""
    data = read_bytes(path, MAX_JSON_BYTES)
    # A power cut can leave zeros in place of the last write.
    data = data.rstrip(b"\0") if data.startswith(b'{"') or not any(data) else data
    *lines, tail = decode(data, path, ours=True).split("\n")
    if _is_torn(tail):
        log.warning("%s: the last line is incomplete, and is left out", path)
    else:
        lines.append(tail)
    entries = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            with located(f"{path}, line {number}"):
                entries.append(convert(parse_object(line)))
    return entries


def _is_torn(tail: str) -> bool:
    try:
        parse_object(tail)
    except InputError:
        return tail.startswith("{")
    return False


def rewrite_journal(path: Path, entries: Iterable[dict[str, Any]]) -> None:
    """Make the file hold just these entries. It is left alone if it already does."""
    content = _encoded(entries)
    with writing(path):
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content)


def appender(path: Path) -> Callable[[dict[str, Any]], None]:
    """A function that adds an entry, which is then safe from the death of this process.

    It is safe from a power cut too, unless it comes within SYNC_INTERVAL seconds of one that is.
    """
    synced = -math.inf

    def append(entry: dict[str, Any]) -> None:
        nonlocal synced
        with writing(path), path.open("ab") as file:
            file.write(_encoded([entry]))
            if time.monotonic() - synced > SYNC_INTERVAL:
                file.flush()
                os.fsync(file.fileno())
                synced = time.monotonic()

    return append


def _encoded(entries: Iterable[dict[str, Any]]) -> bytes:
    return "".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries).encode()
