"""Reading JSON that anyone may have edited: every field is checked before it is used."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, TypeVar

from harness.errors import InputError, located, quoted
from harness.rules.protocol import Side
from harness.textfile import MEGABYTE, read_text

MAX_JSON_BYTES = 256 * MEGABYTE

T = TypeVar("T")
_WORDS: dict[type, str] = {
    str: "text",
    int: "a whole number",
    list: "a list",
    dict: "an object",
    bool: "true or false",
}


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
        place = (
            f"line {error.lineno}, column {error.colno}" if "\n" in text.strip() else f"column {error.colno}"
        )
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


def required(data: Any, key: str, kind: type[T]) -> T:
    if not isinstance(data, dict):
        raise InputError(f"expected an object with `{key}`")
    if data.get(key) is None:
        raise InputError(f"`{key}` is missing")
    value: T = data[key]
    if type(value) is not kind:
        raise InputError(f"`{key}` must be {_WORDS[kind]}")
    return value


def optional(data: Any, key: str, kind: type[T]) -> T | None:
    return None if isinstance(data, dict) and data.get(key) is None else required(data, key, kind)


def words(data: Any, key: str) -> tuple[str, ...]:
    """A list of strings, which may also be written as one string with spaces."""
    if isinstance(data, dict) and isinstance(data.get(key), str):
        return tuple(data[key].split())
    items = required(data, key, list)
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"`{key}` must be a list of text")
    return tuple(items)


def side(data: Any, key: str) -> Side | None:
    name = optional(data, key, str)
    if name is not None and name not in tuple(Side):
        raise InputError(f"`{key}` is {quoted(name)}, but must be red, black or null")
    return Side(name) if name else None


def check_format(data: dict[str, Any], newest: int) -> int:
    """The file's format version, if this release reads it."""
    version = required(data, "format", int)
    if not 1 <= version <= newest:
        raise InputError(f"format {version} is not one that this release reads. Upgrade fairy-harness.")
    return version


def required_side(data: Any, key: str) -> Side:
    if (found := side(data, key)) is None:
        raise InputError(f"`{key}` is missing")
    return found
