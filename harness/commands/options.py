"""How a command declares an option, and the one way in which its value is read.

The command line, a plan and the API all hand over what they were given: text, or in Python a natural value.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from harness.counts import MAX_COUNT, parse_count, parse_counts
from harness.errors import InputError, quoted, suggestion

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Type:
    metavar: str
    parse: Callable[[str], Any]
    #: Whether a list stands for its members with commas between.
    takes_list: bool = False
    #: Values that need no parsing.
    ready: type | tuple[type, ...] = ()
    #: What a value becomes in a plan, given the plan's folder.
    in_plan: Callable[[Any, Path], Any] = lambda value, folder: value


@dataclass(frozen=True)
class Option:
    type: Type
    help: str = ""
    #: As it would be typed.
    default: str | None = None
    positional: bool = False
    required: bool = False
    #: A study can do without it, though it is required elsewhere.
    from_study: bool = False
    multiple: bool = False
    envvar: str | None = None
    #: On the command line it may go without a value, which is then `true`.
    may_stand_alone: bool = False

    def read(self, value: object) -> Any:
        if self.multiple:
            return tuple(map(replace(self, multiple=False).read, _members(value)))
        if isinstance(value, self.type.ready):
            return value
        if len(members := list(_members(value))) != 1 and not self.type.takes_list:
            raise InputError("expected a single value here")
        return self.type.parse(",".join(map(_text, members)))


def _members(value: object) -> Iterable[object]:
    return value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return fspath(value) if isinstance(value, PathLike) else str(value)


def option(type_: Type, help_: str = "", default: str | None = None, **more: Any) -> Any:
    """A field of a command. The field's name is the option's, with `_` for `-`."""
    declared = Option(type_, help_, default, **more)
    value = declared.read(default) if default else () if declared.multiple else None
    return field(default=value, metadata={"option": declared})


def argument(type_: Type, *, required: bool = True, **more: Any) -> Any:
    return option(type_, positional=True, required=required, **more)


def flag(help_: str, *, default: bool = False) -> Any:
    return option(FLAG, help_, str(default))


def parse_flag(text: str) -> bool:
    if text.lower() not in _TRUTHS:
        raise InputError(f"{quoted(text)} is neither true nor false")
    return _TRUTHS[text.lower()]


def count(minimum: int = 1, maximum: int = MAX_COUNT) -> Type:
    return Type("N", partial(parse_count, minimum=minimum, maximum=maximum))


def counts(minimum: int = 1) -> Type:
    return Type("N[,N...]", partial(parse_counts, minimum=minimum), takes_list=True)


def choice(what: str, *words: str) -> Type:
    def parse(text: str) -> str:
        if (word := text.lower().replace("_", "-")) not in words:
            raise InputError(f"{quoted(text)} is not a {what}. {suggestion(word, words)}")
        return word

    return Type(f"[{'|'.join(words)}]", parse)


def text(metavar: str) -> Type:
    return Type(metavar, str)


def source(metavar: str) -> Type:
    """A file or folder to read."""

    def in_plan(path: Path, folder: Path) -> Path:
        try:
            (folder / path).stat()
        except OSError as error:
            raise InputError(f"cannot read {folder / path}: {error.strerror}") from None
        return folder / path

    return Type(metavar, Path, in_plan=in_plan)


def target(metavar: str) -> Type:
    """A file or folder to write."""
    return Type(metavar, Path, in_plan=lambda path, folder: folder / path)


def program_in_plan(path: str, folder: Path) -> str:
    """A bare name is looked for on PATH."""
    return str((folder / path).absolute()) if "/" in path else path


def _parse_amount(unit: str, text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"{quoted(text)} is not a positive number of {unit}")


FLAG = Type("", parse_flag)
SECONDS, MINUTES = (Type(unit.upper(), partial(_parse_amount, unit)) for unit in ("seconds", "minutes"))
PROGRAM = Type("PATH", str, in_plan=program_in_plan)
POSITION = text("'FEN [moves ...]'")
