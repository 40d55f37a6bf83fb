"""Reading text: the files that people save, in any encoding, and our own, which are UTF-8."""

import gzip
import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from harness.errors import InputError, quoted

log = logging.getLogger(__name__)

MEGABYTE = 1 << 20
#: For a file of games. The longest match, exported with its scores, comes to about half of it.
MAX_GAMES_BYTES = 1024 * MEGABYTE
GZIP_MAGIC = b"\x1f\x8b"

_NAME_IT = "If that is wrong, name its encoding with --encoding, or save it as UTF-8."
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


def _as_saved(data: bytes, source: object) -> tuple[str, str]:
    """The text of a user's file, and its encoding."""
    import chardet  # It is slow to import.

    # The encodings of DOS, mainframes and Japanese Unix hold no games, and are easily taken for GBK or Big5.
    encoding = _given_encoding.get() or chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        # Shift-JIS is saved in Windows's form, cp932. The other would garble names such as 髙見.
        exclude_encodings=["euc_jis_2004", "shift_jis_2004"],
        max_bytes=len(data) + 1,
        compat_names=False,
    ).get("encoding")
    if not encoding:
        raise InputError(f"{source} is not a text file. Save it as UTF-8.")
    return _decoded(data, encoding, source, _NAME_IT), encoding


def _decoded(data: bytes, encoding: str, source: object, remedy: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        place = f"byte {error.start + 1} is {data[error.start]:#04x}"
        raise InputError(f"{source} is not text in {encoding}: {place}. {remedy}") from None


def decode(data: bytes, source: object) -> str:
    """The text of a user's file, with plain newlines and spaces."""
    text, encoding = _as_saved(data, source)
    if "\0" in text:
        raise InputError(f"{source} is not a text file. Save it as UTF-8.")
    if not (_given_encoding.get() or encoding.startswith(("utf", "ascii"))):
        log.warning("Note: %s is read as %s, which is a guess. %s", source, encoding, _NAME_IT)
    text = _INVISIBLE.sub("", text).replace("\N{NO-BREAK SPACE}", " ")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_utf8(data: bytes, source: object) -> str:
    """For what the harness writes. An editor may have added a byte order mark."""
    return _decoded(data, "utf-8", source, "Save it as UTF-8.").removeprefix("\ufeff")


def read_text(path: Path, limit: int, *, ours: bool = False) -> str:
    return (decode_utf8 if ours else decode)(read_bytes(path, limit), path)


def extended(data: bytes, source: object, added: str, *, replacing_from: str | None = None) -> bytes:
    """A user's file with more lines, in its own encoding and with its own line ends."""
    own, encoding = _as_saved(data, source)
    if replacing_from:
        own = own.partition(replacing_from)[0].rstrip()
        added = ("\n\n" if own else "") + added
    newline = "\r\n" if "\r\n" in own else "\n"
    return (own + added.replace("\n", newline)).encode("utf-8" if encoding == "ascii" else encoding)


def printable(text: str) -> str:
    """Text from a file with its control characters blanked, so that a terminal only shows it."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)


def printable_lines(text: str) -> str:
    """The same for text of several lines."""
    return "\n".join(map(printable, text.split("\n")))
