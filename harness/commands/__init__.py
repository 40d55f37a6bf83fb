"""The commands. Each has a module of its name, which is imported only when it is called."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.commands.base import Command

#: Each is then on the command line, in plans and in `harness.api`.
NAMES = [
    "analyse",
    "compare",
    "diff",
    "endpoints",
    "export",
    "match",
    "perft",
    "play",
    "positions",
    "prove",
    "replay",
    "report",
    "selfplay",
    "study",
    "survey",
    "sweep",
    "table",
    "train",
    "variants",
    "verify",
]


def load(name: str) -> "type[Command[Any]]":
    command: type[Command[Any]] = getattr(import_module(f"{__name__}.{name}"), name.title())
    return command


def summary(name: str) -> str:
    """The first line of the module's docstring, read without importing it."""
    spec = find_spec(f"{__name__}.{name}")
    assert spec and spec.origin
    return Path(spec.origin).read_text(encoding="utf-8").partition("\n")[0].strip('"')
