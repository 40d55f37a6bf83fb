"""What every command is: its options as fields, and `run`, which gives a result with its text and JSON."""

import inspect
import json
import logging
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, dataclass_transform

from msgspec import to_builtins

from harness.commands.options import Option
from harness.errors import HarnessError, InputError, OptionError, UnsupportedError, quoted, suggestion
from harness.rules import Variant
from harness.store.folders import write_summary
from harness.textfile import encoding_given, printable_lines


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Record:
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, kw_only=True, repr=False)(cls)


def aside(default: Any = None) -> Any:
    """A field of a result that is no key of its JSON."""
    return field(default=default, metadata={"json": False})


def omissible() -> Any:
    """A field of a result whose key is left out of the JSON when it is None."""
    return field(default=None, metadata={"omissible": True})


class Result(_Record):
    """A subclass has a field for each key of the command's JSON. It prints as the command's text."""

    #: Whether the text is a file for other software, to be printed byte for byte.
    is_document: ClassVar[bool] = False

    text: str = aside("")
    #: The finding in a sentence or two, for a study's summary.
    headline: str = aside("")
    #: Why the command exits with a code other than 0, although it has this result.
    error: HarnessError | None = aside()
    folder: Path | None = omissible()

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        shown = ((each, getattr(self, each.name)) for each in fields(self) if each.metadata.get("json", True))
        data = {
            each.name: value for each, value in shown if value is not None or "omissible" not in each.metadata
        }
        plain: dict[str, Any] = json.loads(json.dumps(data, default=_plain))
        return plain

    def __repr__(self) -> str:
        return printable_lines(self.text)

    def saved(self) -> Self:
        """Keep a copy of the text in the run folder."""
        if self.folder:
            write_summary(self.folder, f"{self}\n")
        return self


def _plain(value: Any) -> object:
    if isinstance(value, Result):
        return value.to_json()
    return to_builtins(value, enc_hook=str)


class VariantResult(Result):
    variant: str
    redefined: bool
    refereed_by: str
    missing_keys: list[str]


def variant_fields(variant: Variant) -> dict[str, Any]:
    return {"variant": variant.name, **variant.standing_json()}


class Console(Protocol):
    """Where a command shows what cannot wait until it returns."""

    def remark(self, text: str) -> None:
        """Something that is no part of the output."""

    def part(self, text: str) -> None:
        """The first part of the text."""

    def result(self, result: Result) -> None:
        """The result of a command that goes on running."""


class _Notebook:
    """A caller in Python gets the rest from the result."""

    def remark(self, text: str) -> None:
        logging.getLogger(__name__).info("%s", text)

    part = remark

    def result(self, result: Result) -> None:
        print(result, flush=True)


R = TypeVar("R", bound=Result, covariant=True)


class Command(_Record, Generic[R]):
    """A subclass has a field for each option, made by `option`, `argument` or `flag`."""

    plays_games: ClassVar[bool] = False
    #: False for a command that takes its rules from what it reads, and not from the top of a plan.
    has_rules: ClassVar[bool] = True

    console: Console = field(default_factory=_Notebook, compare=False)

    @classmethod
    def command_name(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    def options(cls) -> dict[str, Option]:
        """By keyword, with the command's own first."""
        declared = {each.name: each.metadata["option"] for each in fields(cls) if "option" in each.metadata}
        names = (name for kind in cls.__mro__ for name in inspect.get_annotations(kind))
        return {name: declared[name] for name in names if name in declared}

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Self:
        """The command with these options, as a user has given them. None stands for the default."""
        options, values = cls.options(), {}
        for name in given.keys() - options.keys():
            raise InputError(
                f"{quoted(name)} is not an option of {cls.command_name()}. {suggestion(name, options)}"
            )
        for name, option in options.items():
            value = given.get(name)
            if option.envvar and value is None:
                value = os.environ.get(option.envvar) or None
            if value is not None:
                try:
                    values[name] = option.read(value)
                except InputError as error:
                    raise error if option.positional else OptionError.about(name, error) from None
            elif option.required:
                raise OptionError(f"{cls.command_name()} needs {{{name}}}")
        return cls(**values)

    def run(self) -> R:
        raise NotImplementedError

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Surrounds `run`, and whatever else reads the user's files."""
        try:
            with encoding_given(getattr(self, "encoding", None)):
                yield
        except OSError as error:
            if error.filename is None:
                raise
            raise InputError(f"cannot use {error.filename}: {error.strerror}") from None

    # What a study asks of a step

    def check(self) -> None:
        """Refuse bad input now, without starting an engine or writing anything."""

    def after(self, study: "StudyContext", variant: Variant) -> Self:
        """The step as it runs in a study, where it can build on earlier ones.

        A study also calls this before any work, to find faults in the order of steps. So it reads no run.
        """
        return self

    def steps(self) -> "list[Command[Any]]":
        """The steps that it stands for."""
        return [self]

    def outline(self, jobs: int) -> tuple[str, float]:
        """What it will do in a few words, and roughly how many seconds that takes."""
        return "", 0.0

    def game_ids(self) -> Collection[int]:
        """The games that it may store in its folder."""
        return ()

    @property
    def needs_gate(self) -> bool:
        """Whether the results rest on the engine, so that a plan must pass the diff first."""
        return False


@dataclass(frozen=True)
class StudyContext:
    """A study's title and folder, and the runs that its steps have made so far."""

    title: str
    folder: Path
    runs: list[tuple[Command[Any], Variant, Path]] = field(default_factory=list)
    skipped: list[tuple[Command[Any], Variant]] = field(default_factory=list)

    def lists(self, variant: Variant, name: str) -> bool:
        """Whether such a step came before, even if it was skipped."""
        steps = [run[:2] for run in self.runs] + self.skipped
        return any((step.command_name(), rules) == (name, variant) for step, rules in steps)

    def last_games(self, reader: Command[Any]) -> tuple[Command[Any], Variant, Path]:
        """The run that `reader` reads if it has no `path`."""
        if played := [run for run in self.runs if run[0].plays_games]:
            return played[-1]
        if any(step.plays_games for step, _ in self.skipped):
            raise UnsupportedError("no earlier step has played games")
        raise InputError(f"{reader.command_name()} needs a `path`, or an earlier step that plays games")

    def folders(self, variant: Variant, *steps: str) -> tuple[Path, ...]:
        own = ((step.command_name(), folder) for step, rules, folder in self.runs if rules == variant)
        return tuple(folder for name, folder in own if name in steps)
