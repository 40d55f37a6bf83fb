"""The errors that the harness reports. Each carries the exit code of the command that it ends."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from string import Formatter
from typing import Any


class HarnessError(Exception):
    """A failure with a message written for the user."""

    exit_code = 1
    #: From `harness.api`: what the command found all the same, if it got that far.
    result: Any = None

    def within(self, where: object, remedy: str = "") -> "HarnessError":
        """The same failure, said to be at `where`, with any remedy on a line of its own."""
        return self.saying(f"{where}: {self}\n{remedy}".rstrip())

    def saying(self, message: str) -> "HarnessError":
        """It keeps its class, unless that class builds its message from parts. Then it takes the parent's."""
        kind: type[HarnessError] = next(each for each in type(self).__mro__ if "__str__" not in vars(each))
        return kind(message)


class InputError(HarnessError, ValueError):
    """A file, an argument or a folder that cannot be used."""

    exit_code = 2


class OptionError(InputError):
    """A fault in a command's options. Its message names them in braces, for each caller to spell its own way.

    >>> str(OptionError("{open_only} needs {0}", "proofs"))
    '--open-only needs proofs'
    """

    @classmethod
    def about(cls, option: str, problem: object) -> "OptionError":
        return cls(f"{{{option}}}: {{0}}", problem)

    @property
    def options(self) -> list[str]:
        return [name for _, name, *_ in Formatter().parse(self.args[0]) if name and not name.isdigit()]

    def spelled(self, spell: Callable[[str], str]) -> InputError:
        return InputError(self.args[0].format(*self.args[1:], **{name: spell(name) for name in self.options}))

    def __str__(self) -> str:
        return str(self.spelled(option_flag))


def option_flag(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


class UnsupportedError(InputError):
    """Something that this variant cannot do. A command fails with it, and a plan skips the step."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(reason, remedy)
        self.reason, self.remedy = reason, remedy

    def __str__(self) -> str:
        return f"{self.reason}. {self.remedy}".rstrip()


class MalformedMoveError(InputError):
    """Text that is not a move in any position."""


class IllegalMoveError(HarnessError, ValueError):
    """A well-formed move that the rules forbid in this position."""


class Declined(Exception):
    """A user's own code will not answer for a position. That is counted, and is no disagreement."""


class EngineError(HarnessError):
    """The engine could not be run, died or hung."""

    exit_code = 3


@contextmanager
def located(where: object) -> Iterator[None]:
    """Report bad input met in the block, illegal moves included, as bad input at `where`."""
    try:
        yield
    except (InputError, IllegalMoveError) as error:
        raise InputError(f"{where}: {error}") from None


def quoted(text: object, limit: int = 100) -> str:
    """Outside text made fit for a message: short, on one line, and free of control characters."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "...")


def suggestion(word: str, choices: Iterable[str], *, otherwise: str | None = None, most: int = 1) -> str:
    """A sentence that offers the choices nearest to `word`, or else `otherwise`, or else every choice."""
    by_lower = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower()[:100], by_lower, n=most, cutoff=0.75):
        return f"Did you mean {' or '.join(by_lower[each] for each in close)}?"
    return otherwise or f"Choose from {', '.join(by_lower.values())}."
