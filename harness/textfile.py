"""Reading text files as people save them. Every reader of a user's file starts here."""

import codecs
import re
from pathlib import Path

from harness.errors import InputError

MEGABYTE = 1 << 20

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, refused unread past `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = b"" if path.stat().st_size > limit else file.read(limit + 1)
            too_large = max(len(data), path.stat().st_size) > limit
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if too_large:
        raise InputError(f"{path} is larger than the limit of {limit // MEGABYTE} MB for such a file")
    return data


def read_text(path: Path, limit: int, *, padded: bool = False) -> str:
    """The file's text with plain newlines, from UTF-8, UTF-16 or UTF-32, or failing those Windows-1252.

    A `padded` file may end in the zeros that a power cut leaves in place of its last write.
    """
    data = read_bytes(path, limit)
    return decode(data.rstrip(b"\0") if padded and b"\0" not in data[:4] else data, path)


def decode(data: bytes, source: object) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{source} is not a text file. Save it as UTF-8.")
    return _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Text from a file with its control characters blanked, so that a terminal only shows it."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)


def printable_lines(text: str) -> str:
    """The same for text of several lines."""
    return "\n".join(map(printable, text.split("\n")))
