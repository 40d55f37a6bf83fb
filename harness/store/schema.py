"""Reading JSON that anyone may have edited: it is checked against a schema before it is used."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from harness.errors import InputError, located, quoted
from harness.textfile import MEGABYTE, printable, read_text

MAX_JSON_BYTES = 256 * MEGABYTE

T = TypeVar("T")
#: A list of moves, which may also be written as one string with spaces.
Words = list[str] | str


def _number(text: str) -> int | float:
    """JSON has one kind of number, and some tools write 2 as 2.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _unambiguous(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers differ on which value of a doubled key counts, so none may."""
    data = dict(members)
    if len(data) < len(members):
        [(key, _)] = Counter(key for key, _ in members).most_common(1)
        raise InputError(f"the key {quoted(key)} is given twice in one object")
    return data


def parse_object(text: str) -> dict[str, Any]:
    try:
        data = json.loads(text, parse_float=_number, object_pairs_hook=_unambiguous)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.strip() else ""
        place = f"{line}column {error.colno}"
        raise InputError(f"not valid JSON, or cut short: {error.msg} ({place})") from None
    except RecursionError:
        raise InputError("the JSON is nested past the limit of about 900 levels") from None
    except ValueError:
        raise InputError("the JSON holds a number with too many digits") from None
    if not isinstance(data, dict):
        raise InputError("expected a JSON object")
    return data


def read_object(path: Path, limit: int = MAX_JSON_BYTES) -> dict[str, Any]:
    text = read_text(path, limit, ours=True)
    with located(path):
        return parse_object(text)


def conform(data: object, schema: type[T]) -> T:
    """The data as the schema's type. An error names the field."""
    try:
        return msgspec.convert(data, schema, str_keys=True)
    except msgspec.ValidationError as error:
        raise InputError(printable(str(error))[:300].replace("`$.", "`")) from None


def always_stored(default: T) -> T:
    """A default that is written out even by a struct that omits its defaults."""
    field: T = msgspec.field(default_factory=lambda: default)
    return field


def loosened(data: dict[str, Any], *lists: str) -> dict[str, Any]:
    """Without its nulls, which stand for defaults, and with those of `lists` that are strings split."""
    given = {key: value for key, value in data.items() if value is not None}
    return given | {key: given[key].split() for key in lists if isinstance(given.get(key), str)}


def words(value: Words) -> tuple[str, ...]:
    return tuple(value.split() if isinstance(value, str) else value)


class Versioned(msgspec.Struct):
    format: int


def check_format(data: object, newest: int) -> None:
    if not 1 <= (version := conform(data, Versioned).format) <= newest:
        raise InputError(f"format {version} is not one that this release reads. Upgrade fairy-harness.")
