"""Tables, paragraphs and sentences."""

import textwrap
from collections.abc import Iterable, Sequence

from harness.textfile import printable

WIDTH = 100


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns of numbers are set to the right, and the others to the left."""
    body = [list(row) for row in rows]
    numeric = [any(isinstance(row[column], int) for row in body) for column in range(len(headings))]
    cells = [list(headings), *([_cell(value) for value in row] for row in body)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in cells
    )


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else printable(str(value))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def wrapped(text: str, first: str = "", others: str = "") -> str:
    """`first` and `others` indent its lines."""
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=others,
        break_long_words=False,
        break_on_hyphens=False,
    )
