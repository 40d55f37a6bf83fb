"""A line of `info` from a search. UCI gives its fields no order.

>>> parse_info("info pv e2e4 e7e5 score cp 12 wdl 90 880 30 depth 7")
Info(score='cp 12', depth=7, is_bound=False, multipv=1, pv=('e2e4', 'e7e5'))
"""

import re
from dataclasses import dataclass
from itertools import takewhile

#: A field's name is a word of letters, and its values are numbers or moves. So an engine may add its own.
_NAME = re.compile(r"[a-z_]+", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d{1,9}")


@dataclass(frozen=True)
class Info:
    #: For the side to move: `cp 12` or `mate -3`.
    score: str
    depth: int | None
    is_bound: bool
    #: The rank of this line among the best, from 1.
    multipv: int
    pv: tuple[str, ...]


def parse_info(line: str) -> Info | None:
    """None for a line that gives no score."""
    fields = _fields(line)
    numbers = {
        name: int(values[0]) for name, values in fields.items() if values and _NUMBER.fullmatch(values[0])
    }
    unit = next((unit for unit in ("mate", "cp") if unit in numbers), None)
    if not (unit and "info" in fields and "score" in fields):
        return None
    return Info(
        score=f"{unit} {numbers[unit]}",
        depth=numbers.get("depth"),
        is_bound="lowerbound" in fields or "upperbound" in fields,
        multipv=numbers.get("multipv", 1),
        pv=tuple(fields.get("pv", ())),
    )


def _fields(line: str) -> dict[str, list[str]]:
    """Each name with the values that follow it. Whatever follows `string` is free text."""
    fields: dict[str, list[str]] = {}
    values: list[str] = []
    for word in takewhile("string".__ne__, line.split()):
        if _NAME.fullmatch(word):
            values = fields[word] = []
        else:
            values.append(word)
    return fields
