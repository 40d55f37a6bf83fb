"""A file of JSON lines that grows one finished result at a time, and survives being cut off."""

import io
import json
import logging
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from msgspec import to_builtins

from harness.errors import InputError, located
from harness.store.disk import write_whole, writing
from harness.store.schema import MAX_JSON_BYTES, parse_object
from harness.textfile import MEGABYTE, decode_utf8, read_bytes

SYNC_INTERVAL = 0.25
MAX_LINE_BYTES = 256 * MEGABYTE

T = TypeVar("T")
log = logging.getLogger(__name__)


def read_journal(path: Path, convert: Callable[[dict[str, Any]], T]) -> list[T]:
    """Each line, converted. A last line that a crash has torn is left out; any other damage is an error."""
    entries = []
    for number, data in enumerate(_lines(path), 1):
        is_last = not data.endswith(b"\n")
        # A power cut can leave zeros in place of the last write.
        line = decode_utf8(data.rstrip(b"\0") if is_last else data, f"{path}, line {number}")
        if is_last and _is_torn(line):
            log.warning("%s: the last line is incomplete, and is left out", path)
        elif line.strip():
            with located(f"{path}, line {number}"):
                entries.append(convert(parse_object(line)))
    return entries


def _lines(path: Path) -> Iterator[bytes]:
    """A journal is as long as its run, so only a line has a limit. One that was packed since has its own."""
    with io.BytesIO(read_bytes(path, MAX_JSON_BYTES)) if path.suffix == ".gz" else path.open("rb") as file:
        while line := file.readline(MAX_LINE_BYTES + 1):
            if len(line) > MAX_LINE_BYTES:
                raise InputError(f"{path} has a line past the limit of {MAX_LINE_BYTES // MEGABYTE} MB")
            yield line


def _is_torn(tail: str) -> bool:
    try:
        parse_object(tail)
    except InputError:
        return tail.startswith("{")
    return False


def rewrite_journal(path: Path, entries: Iterable[object]) -> None:
    """Make the file hold just these entries. It is left alone if it already does."""
    content = _encoded(entries)
    with writing(path):
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content)


def appender(path: Path) -> Callable[[object], None]:
    """A function that adds an entry, which is then safe from the death of this process.

    It is safe from a power cut too, unless it comes within SYNC_INTERVAL seconds of one that is.
    """
    synced = -math.inf

    def append(entry: object) -> None:
        nonlocal synced
        with writing(path), path.open("ab") as file:
            file.write(_encoded([entry]))
            if time.monotonic() - synced > SYNC_INTERVAL:
                file.flush()
                os.fsync(file.fileno())
                synced = time.monotonic()

    return append


def _encoded(entries: Iterable[object]) -> bytes:
    lines = (json.dumps(to_builtins(entry, str_keys=True), separators=(",", ":")) for entry in entries)
    return "".join(f"{line}\n" for line in lines).encode()
