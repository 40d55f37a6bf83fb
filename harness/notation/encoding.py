"""Decoding game files, which Chinese software saves in GBK or Big5 with nothing to say which."""

import codecs
from contextlib import suppress

from harness.notation import chinese
from harness.textfile import decode

#: For each legacy encoding: the standard at its core, and the codes of its everyday characters there.
_LEGACY = {"gb18030": ("gb2312", b"\xb0\xa1", b"\xd7\xf9"), "cp950": ("big5", b"\xa4\x40", b"\xc6\x7e")}
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_SAMPLE_BYTES = 1 << 18


def decode_games(data: bytes, source: object) -> str:
    encoding = None if data.startswith(_MARKS) else _unmarked_utf16(data) or _legacy(data)
    text = decode(data.decode(encoding, errors="replace").encode() if encoding else data, source)
    return text.replace("\N{NO-BREAK SPACE}", " ")  # Text copied from a web page has them.


def _unmarked_utf16(data: bytes) -> str | None:
    """A game file begins in ASCII, so every other byte is zero."""
    even, odd = data[0:8:2], data[1:8:2]
    if len(data) >= 8 and all(even) and not any(odd):
        return "utf-16-le"
    return "utf-16-be" if len(data) >= 8 and all(odd) and not any(even) else None


def _legacy(data: bytes) -> str | None:
    """Most bytes decode in both, so the one that gives more moves wins, then more everyday characters."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line_start = data.rfind(b"\n", 0, error.start) + 1
        sample = data[line_start : error.start + _SAMPLE_BYTES]
    else:
        return None
    scores = {encoding: _score(sample, encoding) for encoding in (*_LEGACY, "utf-8")}
    best = max(scores, key=scores.__getitem__)
    return best if any(scores[best]) else None


def _score(sample: bytes, encoding: str) -> tuple[int, int]:
    """UTF-8 with a damaged byte can win on its moves alone."""
    text = sample.decode(encoding, errors="replace")
    everyday = 0
    if encoding in _LEGACY:
        standard, first, last = _LEGACY[encoding]
        for char in set(text):
            with suppress(UnicodeEncodeError):
                everyday += first <= char.encode(standard) <= last
    return len(chinese.PATTERN.findall(text)), everyday
