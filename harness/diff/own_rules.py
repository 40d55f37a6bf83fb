"""A user's own rules, written in Python, behind the small public protocol."""

import contextlib
import importlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from importlib.machinery import SourceFileLoader
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from harness.diff.deadline import Overdue, deadline
from harness.errors import Declined, EngineError, InputError, quoted, suggestion
from harness.rules.protocol import VALUE_WORDS, Outcome, Value

MAX_MOVES = 10_000


class Rules(Protocol):
    """What `check_rules` and `harness diff --referee` test.

    An object may also have `outcome(fen)`, or `outcome(fen, history)` to be given the earlier FENs, oldest
    first. It returns "red", "black", "draw", or None while the game goes on.

    Either method may return `NotImplemented`, to decline a position.
    """

    def legal_moves(self, fen: str) -> Iterable[str]:
        """The legal moves in UCI form. There are none after a win, but a draw does not matter."""


class OwnRules:
    """Calls the user's code. Whatever goes wrong in there is reported with its name and the position."""

    def __init__(self, source: Any, name: str) -> None:
        self.name = name
        with _guarded(self.name, "as it was created"):
            rules: Any = source() if inspect.isclass(source) else source
        self._moves: Callable[[str], Any] = getattr(rules, "legal_moves", rules)
        if not callable(self._moves):
            raise InputError(f"your code {name} needs a method legal_moves(fen), or must be such a function")
        self._outcome: Callable[..., Any] | None = getattr(rules, "outcome", None)
        self.judges_endings = callable(self._outcome)
        self.knows_history = callable(self._outcome) and _takes_history(self._outcome)

    def legal_moves(self, fen: str, seconds: float) -> list[str]:
        with _guarded(self.name, f"in legal_moves, at {fen}"), deadline(seconds):
            answer = self._moves(fen)
            is_list = isinstance(answer, Iterable) and not isinstance(answer, str | bytes)
            moves = [str(move) for move in islice(answer, MAX_MOVES + 1)] if is_list else None
        if answer is NotImplemented:
            raise Declined
        if moves is None or len(moves) > MAX_MOVES:
            raise InputError(
                f"your code {self.name} gave {quoted(answer)} as the moves at {fen}. "
                "Return a list of UCI moves."
            )
        return moves

    def outcome(self, fen: str, history: list[str], seconds: float) -> Value:
        with _guarded(self.name, f"in outcome, at {fen}"), deadline(seconds):
            extra = {"history": history} if self.knows_history else {}
            answer = self._outcome(fen, **extra) if self._outcome else None
        if answer is NotImplemented:
            raise Declined
        if isinstance(answer, Outcome):
            return answer.value
        if answer is not None and str(answer).lower() not in VALUE_WORDS:
            raise InputError(
                f"your code {self.name} gave {quoted(answer)} as the outcome at {fen}. "
                'Return "red", "black", "draw" or None.'
            )
        return None if answer is None else VALUE_WORDS[str(answer).lower()]


def _takes_history(outcome: Callable[..., Any]) -> bool:
    try:
        return "history" in inspect.signature(outcome).parameters
    except ValueError:  # Compiled code need not have a signature.
        return False


@contextmanager
def _guarded(name: str, when: str) -> Iterator[None]:
    """Also sends the code's prints to stderr, since stdout may be carrying JSON."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit, Overdue) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_theirs(frame.filename)]
        trace = "".join([*traceback.format_list(frames[-5:]), *traceback.format_exception_only(error)])
        if isinstance(error, Overdue):
            where = "".join(traceback.format_list(frames[-5:])).rstrip()
            raise EngineError(f"your code {name} gave no answer in {error} {when}\n{where}") from None
        raise InputError(f"your code {name} failed {when}\n{trace.rstrip()}") from error


def _is_theirs(filename: str) -> bool:
    return not filename.startswith("<frozen") and filename not in (
        __file__,
        contextlib.__file__,
        inspect.getfile(Overdue),
        importlib.__file__,
    )


def own_rules(source: object) -> OwnRules:
    """`source` is the rules themselves, or their address as `package.module:Name` or `file.py:Name`."""
    if isinstance(source, str):
        return _load(source, Path.cwd())
    return OwnRules(source, getattr(source, "__qualname__", type(source).__qualname__))


def _import_file(file: Path) -> ModuleType:
    """This very file, even if its name is no module's name, or is that of a module already loaded."""
    is_free = file.stem.isidentifier() and file.stem not in sys.modules
    name = file.stem if is_free else f"_own_rules_{len(sys.modules)}"
    loader = SourceFileLoader(name, str(file))
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    loader.exec_module(module)
    return module


@cache
def _load(address: str, folder: Path) -> OwnRules:
    home, _, name = address.rpartition(":")
    if not home or not name:
        raise InputError(f"write --referee as package.module:Name or file.py:Name, not {quoted(address)}")
    file = folder / home if home.endswith(".py") else None
    if file and not file.is_file():
        raise InputError(f"there is no file {home} for --referee")
    if str(root := file.parent if file else folder) not in sys.path:
        sys.path.insert(0, str(root))
    with _guarded(address, "as it was imported"):
        importlib.invalidate_caches()
        module = _import_file(file) if file else importlib.import_module(home)
    if not hasattr(module, name):
        names = [each for each in vars(module) if not each.startswith("_")]
        raise InputError(
            f"{getattr(module, '__file__', home)} has no {quoted(name)}. {suggestion(name, names)}"
        )
    return OwnRules(getattr(module, name), address)
