"""Tables, paragraphs and sentences."""

import textwrap
from collections.abc import Iterable, Sequence
from operator import call

from harness.textfile import printable

WIDTH = 100


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns of numbers are set to the right, and the others to the left."""
    body = [list(row) for row in rows]
    numeric = [any(isinstance(row[column], int) for row in body) for column in range(len(headings))]
    cells = [list(headings), *([_cell(value) for value in row] for row in body)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligners = [str.rjust if right else str.ljust for right in numeric]
    padded = (map(call, aligners, row, widths) for row in cells)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else printable(str(value))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def wrapped(text: str, first: str = "", others: str = "") -> str:
    """`first` and `others` indent its lines."""
    wrapper = textwrap.TextWrapper(WIDTH, first, others, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(text)
