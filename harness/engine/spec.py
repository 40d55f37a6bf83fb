"""Which engine to run, and how long to wait for it."""

import math
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from pathlib import Path

from harness import defaults
from harness.engine.builds import file_hash, is_script
from harness.errors import EngineError, InputError, quoted

DEFAULT_BUILD = "pyffish"
GET_A_BINARY = (
    "Get a largeboards development build from https://github.com/fairy-stockfish/Fairy-Stockfish/actions "
    "and name it with --engine or HARNESS_ENGINE."
)

# The work that earns one more `timeout`. The engine does each in a second or two.
SEARCH_NODES_PER_TIMEOUT = 300_000
PERFT_NODES_PER_TIMEOUT = 30_000_000
# A perft's size is unknown beforehand, so it is estimated from a wide tree. Deeper ones wait as long.
PERFT_BRANCHING = 50
PERFT_DEPTH_CAP = 12


@dataclass(frozen=True)
class EngineSpec:
    """An engine: a path, a name on PATH, or None for the one inside pyffish.

    `timeout` is the wait in seconds for a reply that takes no thought. Other waits scale from it.
    """

    path: str | None = None
    timeout: float = defaults.ENGINE_TIMEOUT

    def __post_init__(self) -> None:
        if not 0 < self.timeout < math.inf:
            raise InputError(f"The engine timeout must be a positive number of seconds, not {self.timeout}.")

    def __str__(self) -> str:
        return "the engine inside pyffish" if self.path is None else f"the engine {quoted(self.path, 200)}"

    def command(self) -> list[str]:
        """The command that starts the engine, from any working directory."""
        if self.path is None:
            return [sys.executable, "-I", "-S", str(Path(__file__).with_name("host.py")), _shared_object()]
        return [runnable(self.path, str(self), "--engine and HARNESS_ENGINE")]

    def build(self) -> str:
        """What tells two builds apart even if they search alike: the hash of a binary that the user names."""
        if self.path is None:
            return DEFAULT_BUILD
        with self._reading() as file:
            return f"sha256:{file_hash(file)}"

    def is_wrapper(self) -> bool:
        """Whether it is a script, whose own hash says nothing of the build that it starts."""
        if self.path is None:
            return False
        with self._reading() as file:
            return is_script(file)

    @contextmanager
    def _reading(self) -> Iterator[Path]:
        try:
            yield Path(self.command()[0])
        except OSError as error:
            raise EngineError(
                f"Cannot read {self}, to tell it from other builds: {error.strerror}."
            ) from None

    def search_seconds(self, nodes: int) -> float:
        return self.timeout * (1 + nodes / SEARCH_NODES_PER_TIMEOUT)

    def perft_seconds(self, depth: int) -> float:
        nodes = math.pow(PERFT_BRANCHING, min(depth, PERFT_DEPTH_CAP))
        return self.timeout * (1 + nodes / PERFT_NODES_PER_TIMEOUT)


def runnable(path: str, what: str, options: str) -> str:
    """The absolute path of a program that the user has named with `options`."""
    if found := shutil.which(path):
        return str(Path(found).absolute())
    raise EngineError(f"Cannot run {what}: {_why_not_runnable(Path(path), options)}")


def _why_not_runnable(path: Path, options: str) -> str:
    try:
        if path.is_dir():
            return "it is a folder. Name the binary itself."
        if os.access(path, os.X_OK):
            return f"it is not on PATH. For the file in this folder, write ./{path}."
        if path.exists():
            return "it is not executable. Try chmod +x."
    except OSError as error:
        return f"{error.strerror}."
    return f"there is no such file, and no such program on PATH. Check {options}."


def _shared_object() -> str:
    """Find pyffish's compiled module without loading it into this process."""
    if sys.platform == "win32":
        raise EngineError(f"On Windows, pyffish does not include the engine. {GET_A_BINARY}")
    package = find_spec("pyffish")
    for folder in (package and package.submodule_search_locations) or ():
        for suffix in EXTENSION_SUFFIXES:
            if (path := Path(folder, f"_pyffish{suffix}")).is_file():
                return str(path.absolute())
    raise EngineError(f"The default engine needs pyffish 0.0.90, which is not installed. {GET_A_BINARY}")
