"""A table of results with one opening a row, in CSV or TSV. It needs no moves, so it is taken on trust."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError, located, quoted
from harness.rules import Line, Side, Variant
from harness.store.linefile import parse_line
from harness.textfile import MAX_GAMES_BYTES, plain_suffix, printable, read_text

SUFFIXES = (".csv", ".tsv")
#: A title may stand above the headings, within this many lines.
MAX_LINES_ABOVE = 20

_DELIMITERS = "\t,;"
#: A spreadsheet may have made 86 into 86,0 or 8.6E+01. What 1,000 means is unclear.
_NUMBER = re.compile(r"\d{1,9}([.,]\d{1,2})?(E\+0\d)?", re.IGNORECASE)
_WINNERS = {"red": Side.RED, "white": Side.RED, "black": Side.BLACK} | dict.fromkeys(("", "draw", "null"))


@dataclass(frozen=True)
class StatedResult:
    id: int
    line: Line
    winner: Side | None
    reason: str
    plies: int | None


def is_spreadsheet(path: Path) -> bool:
    return plain_suffix(path) in SUFFIXES and not path.is_dir()


def read_results(path: Path, variant: Variant) -> list[StatedResult]:
    """It needs the columns opening and winner, and may have id or leaf, start, reason and plies."""
    results = []
    for index, (number, row) in enumerate(_rows(path)):
        with located(f"{path}, line {number}"):
            results.append(_result(row, index, variant))
    return results


def _result(row: dict[str, str], index: int, variant: Variant) -> StatedResult:
    if (winner := row["winner"].lower()) not in _WINNERS:
        raise InputError(f"the winner is {quoted(row['winner'])}. Write red or black, or nothing for a draw.")
    id_ = _whole_number(row, "id" if "id" in row else "leaf")
    return StatedResult(
        index if id_ is None else id_,
        parse_line(f"{row.get('start') or 'startpos'} moves {row['opening']}", variant),
        _WINNERS[winner],
        printable(row.get("reason", "")).lower() or "stated",
        _whole_number(row, "plies"),
    )


def _whole_number(row: dict[str, str], column: str) -> int | None:
    if not (cell := row.get(column)):
        return None
    if not _NUMBER.fullmatch(cell) or not (number := float(cell.replace(",", "."))).is_integer():
        raise InputError(f"`{column}` is {quoted(cell)}, but must be a whole number")
    return int(number)


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by their headings."""
    text = read_text(path, MAX_GAMES_BYTES)
    above, delimiter, headings = _headings(text, path)
    reader = csv.reader(io.StringIO(text.split("\n", above + 1)[-1]), delimiter=delimiter, strict=True)
    needed = max(headings.index("opening"), headings.index("winner")) + 1
    try:
        for cells in reader:
            number, cells = above + 1 + reader.line_num, [cell.strip() for cell in cells]
            if not any(cells) or [cell.lower() for cell in cells] == headings:
                continue
            if len(cells) < needed or any(cells[len(headings) :]):
                raise InputError(f"{path}, line {number}: it has {len(cells)} cells, not {len(headings)}")
            yield number, dict(zip(headings, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path}, line {above + 1 + reader.line_num}: not valid CSV: {error}") from None


def _headings(text: str, path: Path) -> tuple[int, str, list[str]]:
    """The number of lines above the headings, the delimiter, and the headings."""
    for above, line in enumerate(text.split("\n", MAX_LINES_ABOVE + 1)[: MAX_LINES_ABOVE + 1]):
        for delimiter in _DELIMITERS:
            headings = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
            if headings.count("opening") == headings.count("winner") == 1:
                return above, delimiter, headings
    raise InputError(f"{path} needs a row of headings with one `opening` and one `winner`")
