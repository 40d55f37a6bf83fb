"""A user's own rules, written in Python, behind the small public protocol."""

import contextlib
import importlib
import inspect
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache
from importlib.machinery import SourceFileLoader
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from harness.diff.deadline import Overdue, deadline
from harness.errors import Declined, EngineError, InputError, quoted, suggestion
from harness.rules import Outcome, Value
from harness.rules.protocol import VALUE_WORDS

MAX_MOVES = 10_000
#: The optional methods, with how many arguments each is given.
_OPTIONAL = {"outcome": 1, "make_move": 2, "fen": 1, "san": 2}


class Rules(Protocol):
    """What `check_rules` and `harness diff --referee` test.

    An object may also have `outcome(fen)`, or `outcome(fen, history)` to be given the earlier FENs, oldest
    first. It returns "red", "black", "draw", or None while the game goes on.

    It may also have `make_move(fen, move)`, which returns the FEN after a move; `fen(fen)`, which returns a
    FEN as it writes it; and `san(fen, move)`.

    Any method may return `NotImplemented`, to decline a position.
    """

    def legal_moves(self, fen: str) -> Iterable[str]:
        """The legal moves in UCI form. There are none after a win, but a draw does not matter."""


class OwnRules:
    """Calls the user's code. Whatever goes wrong in there is reported with its name and the position."""

    goes_deep = False

    def __init__(self, source: Any, name: str, seconds: float) -> None:
        self.name, self._seconds = name, seconds
        with _guarded(self.name, "as it was created"):
            rules: Any = source() if inspect.isclass(source) else source
        self._methods: dict[str, Callable[..., Any]] = {
            name: method
            for name, count in _OPTIONAL.items()
            if callable(method := getattr(rules, name, None)) and (name == "outcome" or _takes(method, count))
        }
        self.offers = frozenset(self._methods)
        self.knows_history = False
        with suppress(KeyError, ValueError):  # Compiled code need not have a signature.
            self.knows_history = "history" in inspect.signature(self._methods["outcome"]).parameters
        self._methods["legal_moves"] = getattr(rules, "legal_moves", rules)
        if not callable(self._methods["legal_moves"]):
            raise InputError(f"your code {name} needs a method legal_moves(fen), or must be such a function")

    def _call(self, method: str, fen: str, *arguments: str, **more: object) -> Any:
        """A generator is read at once, since its code runs only then."""
        with _guarded(self.name, f"in {method}, at {fen}"), deadline(self._seconds):
            answer = self._methods[method](fen, *arguments, **more)
            if isinstance(answer, Iterable) and not isinstance(answer, str | bytes):
                answer = [str(each) for each in islice(answer, MAX_MOVES + 1)]
        if answer is NotImplemented:
            raise Declined
        return answer

    def _unfit(self, answer: object, what: str, fen: str, remedy: str) -> InputError:
        return InputError(f"your code {self.name} gave {quoted(answer)} as the {what} at {fen}. {remedy}")

    def perft(self, fen: str, depth: int = 1) -> Counter[str]:
        moves = self._call("legal_moves", fen)
        if not isinstance(moves, list) or len(moves) > MAX_MOVES:
            raise self._unfit(moves, "moves", fen, "Return a list of UCI moves.")
        return Counter(moves)

    def outcome(self, fen: str, history: list[str]) -> Value:
        answer = self._call("outcome", fen, **({"history": history} if self.knows_history else {}))
        if isinstance(answer, Outcome):
            return answer.value
        if answer is not None and str(answer).lower() not in VALUE_WORDS:
            raise self._unfit(answer, "outcome", fen, 'Return "red", "black", "draw" or None.')
        return None if answer is None else VALUE_WORDS[str(answer).lower()]

    def answer(self, question: str, fen: str, move: str = "") -> str:
        if not isinstance(answer := self._call(question, fen, *filter(None, [move])), str):
            raise self._unfit(answer, f"answer to {question}", fen, "Return a string.")
        return answer


def _takes(method: Callable[..., Any], count: int) -> bool:
    """A board class may well have a `fen()` or a `make_move(move)` for its own use."""
    try:
        inspect.signature(method).bind(*[""] * count)
    except (TypeError, ValueError) as error:
        return isinstance(error, ValueError)
    return True


@contextmanager
def _guarded(name: str, when: str) -> Iterator[None]:
    """Also sends the code's prints to stderr, since stdout may be carrying JSON."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit, Overdue) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_theirs(frame.filename)]
        where = "".join(traceback.format_list(frames[-5:]))
        if isinstance(error, Overdue):
            message = f"your code {name} gave no answer in {error} {when}\n{where}"
            raise EngineError(message.rstrip()) from None
        trace = where + "".join(traceback.format_exception_only(error))
        raise InputError(f"your code {name} failed {when}\n{trace.rstrip()}") from error


def _is_theirs(filename: str) -> bool:
    ours = __file__, contextlib.__file__, inspect.getfile(Overdue), importlib.__file__
    return not filename.startswith("<frozen") and filename not in ours


def own_rules(source: object, seconds: float) -> OwnRules:
    """`source` is the rules themselves, or their address as `package.module:Name` or `file.py:Name`."""
    if isinstance(source, str):
        return _load(source, Path.cwd(), seconds)
    return OwnRules(source, getattr(source, "__qualname__", type(source).__qualname__), seconds)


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
def _load(address: str, folder: Path, seconds: float) -> OwnRules:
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
        hint = suggestion(name, [each for each in vars(module) if not each.startswith("_")])
        raise InputError(f"{getattr(module, '__file__', home)} has no {quoted(name)}. {hint}")
    return OwnRules(getattr(module, name), address, seconds)
