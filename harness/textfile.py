"""Reading text files as people save them. Every reader of a user's file starts here."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from harness.errors import InputError, quoted

MEGABYTE = 1 << 20
GZIP_MAGIC = b"\x1f\x8b"

_ENCODINGS = ["utf-8", "utf-8-sig", "gb18030", "big5hkscs", "cp1252"]
_ENCODINGS += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
_given_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)


def parse_encoding(name: str) -> str:
    try:
        b"text".decode(name, errors="replace")
    except (LookupError, ValueError):
        raise InputError(f"{quoted(name)} is no text encoding. Try utf-8, gbk, big5 or cp1252.") from None
    return name


@contextmanager
def encoding_given(name: str | None) -> Iterator[None]:
    """Within the block, the files that people write are in this encoding."""
    token = _given_encoding.set(name)
    try:
        yield
    finally:
        _given_encoding.reset(token)


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, unpacked if it is gzipped, and refused past `limit` bytes."""
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit
            source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
            data = b"" if too_large else source.read(limit + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: the compressed data is damaged, or cut short") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if too_large or len(data) > limit:
        verb = "is larger" if too_large or source is file else "unpacks to more"
        raise InputError(f"{path} {verb} than the limit of {limit // MEGABYTE} MB for such a file")
    return data


def plain_suffix(path: Path) -> str:
    """In lower case, and without any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def encoding_of(data: bytes, *, ours: bool = False) -> str:
    """`--encoding` is not meant for a file that is `ours`, such as a run's JSON."""
    import chardet  # It is slow to import.

    given = None if ours else _given_encoding.get()
    return given or (
        chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False)[
            "encoding"
        ]
        or "utf-8"
    )


def decode(data: bytes, source: object, *, ours: bool = False) -> str:
    """The text, with plain newlines and spaces."""
    text = data.decode(encoding_of(data, ours=ours), errors="replace")
    if "\0" in text:
        raise InputError(f"{source} is not a text file. Save it as UTF-8.")
    text = _INVISIBLE.sub("", text).replace("\N{NO-BREAK SPACE}", " ")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int, *, ours: bool = False) -> str:
    return decode(read_bytes(path, limit), path, ours=ours)


def extended(data: bytes, added: str, *, replacing_from: str | None = None) -> bytes:
    """A user's file with more lines, in its own encoding and with its own line ends."""
    encoding = encoding_of(data)
    own = data.decode(encoding, errors="surrogateescape")
    if replacing_from:
        own = own.partition(replacing_from)[0].rstrip()
        added = "\n\n" * bool(own) + added
    newline = "\r\n" if "\r\n" in own else "\n"
    return (own + added.replace("\n", newline)).encode(encoding, errors="surrogateescape")


def printable(text: str) -> str:
    """Text from a file with its control characters blanked, so that a terminal only shows it."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)


def printable_lines(text: str) -> str:
    """The same for text of several lines."""
    return "\n".join(map(printable, text.split("\n")))
