"""Counts as people write them: 100000, 100k, 1M, 2.5M."""

import math
import re
from decimal import Decimal

from harness.errors import InputError, quoted

MAX_COUNT = 10**12
#: The deepest perft that may be asked for.
MAX_DEPTH = 64
MAX_GAMES = 100_000
MAX_OPENING_PLIES = 200

_COUNT = re.compile(r"(\d{1,20}(?:\.\d{1,9})?)\s*([km]?)", re.ASCII | re.IGNORECASE)
_SCALES = {"": 1, "k": 1_000, "m": 1_000_000}


def parse_count(text: str, minimum: int = 1, maximum: int = MAX_COUNT) -> int:
    match = _COUNT.fullmatch(text.strip().replace("_", ""))
    # 100.000 is a hundred thousand in much of the world, so a point needs a suffix.
    if not match or ("." in match[1] and not match[2]):
        raise InputError(f"{quoted(text)} is not a count. Write it like 100000, 100k or 1M.")
    count = Decimal(match[1]) * _SCALES[match[2].lower()]
    if count != int(count) or not minimum <= count <= maximum:
        raise InputError(f"{quoted(text)} must be a whole number from {minimum} to {format_count(maximum)}")
    return int(count)


def parse_counts(text: str, minimum: int = 1) -> tuple[int, ...]:
    """Counts with commas between them."""
    parts = [part.strip() for part in text.split(",")]
    if any(re.fullmatch(r"0\d\d", part) for part in parts[1:]):
        raise InputError(f"commas separate the counts in {quoted(text)}. Write each like 100000, 100k or 1M.")
    return tuple(parse_count(part, minimum) for part in parts)


def parse_size(text: str) -> int:
    """Bytes, from 512M or 1.5G. A bare number is in megabytes."""
    match = re.fullmatch(r"(\d{1,7}(?:\.\d{1,3})?)\s*(?:([mg])i?b?)?", text.strip().lower(), re.ASCII)
    size = int(Decimal(match[1]) * (1 << (30 if match[2] == "g" else 20))) if match else 0
    if not 1 << 20 <= size <= 32 << 30:
        raise InputError(f"{quoted(text)} is not a size from 1M to 32G")
    return size


def format_size(size: float) -> str:
    """Bytes, rounded up, as `parse_size` reads them."""
    if size < 1 << 30:
        return f"{math.ceil(size / (1 << 20))}M"
    return f"{math.ceil(10 * size / (1 << 30)) / 10:,}G".replace(".0G", "G")


def format_count(count: int) -> str:
    """The shortest exact spelling that `parse_count` reads."""
    for suffix, scale in (("M", 1_000_000), ("k", 1_000)):
        if count and count % scale == 0:
            return f"{count // scale}{suffix}"
    return str(count)


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"
