"""The commands. Each has a module of its name, which is imported only when it is called."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.commands.base import Command

_DESIGNING = ("variants", "survey", "sweep", "endpoints", "table", "selfplay", "play", "train")
_TESTING = ("diff", "perft", "positions", "match", "book")
_SOLVING = ("analyse", "solve", "prove", "puzzles", "verify")
_READING = ("replay", "export", "compare", "report")
#: By name. Each is then on the command line, in plans and in `harness.api`.
MODULES = {name: f"{__name__}.{name}" for name in (*_DESIGNING, *_TESTING, *_SOLVING, *_READING)}


def load(module: str) -> "type[Command[Any]]":
    command: type[Command[Any]] = getattr(import_module(module), module.rpartition(".")[2].title())
    return command


def summary(module: str) -> str:
    """The first line of the module's docstring, read without importing it."""
    spec = find_spec(module)
    assert spec and spec.origin
    return Path(spec.origin).read_text(encoding="utf-8").partition("\n")[0].strip('"')
