"""A Fairy-Stockfish process that plays one variant.

with Engine(EngineSpec(), variant) as engine:
    engine.search(game.line(), nodes=100_000).move
"""

import logging
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self, TypeVar

from harness.engine.handshake import shake_hands
from harness.engine.process import EngineFailure, Process
from harness.engine.replies import (
    Search,
    View,
    read_candidates,
    read_perft,
    read_ready,
    read_search,
    read_views,
)
from harness.engine.spec import EngineSpec
from harness.errors import EngineError, InputError, quoted
from harness.rules.lines import Line
from harness.rules.variant import Variant, refuse_chance

__all__ = ["Engine", "Search", "View"]

log = logging.getLogger(__name__)

MAX_NODES = 2**63 - 1
MAX_PERFT_DEPTH = 200
_MOVE = re.compile(r"[!-~]+")

Reply = TypeVar("Reply")


class Engine:
    """A running engine. If it dies or hangs it is restarted and asked once more, then EngineError.

    Its answers are unchecked: it drops an illegal move in a line, and all after it, without a word.
    `harness.engine.agreement` does the checking. One thread at a time may ask; any thread may close.
    """

    name: str
    start_fen: str

    def __init__(self, spec: EngineSpec, variant: Variant) -> None:
        refuse_chance(variant, "Fairy-Stockfish")
        self.spec = spec
        self.variant = variant
        self._process: Process | None = None
        self._closed = False
        self._lock = threading.Lock()
        # The searches that the hash table should reflect, and the process whose table does.
        self._searches: list[tuple[str, int, str]] = []
        self._searched_by: Process | None = None
        self._ask(lambda process: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the process. A question that another thread is waiting on raises EngineError."""
        with self._lock:
            self._closed = True
        self._discard()

    def view(self, line: Line) -> View:
        """The engine's board and legal moves at the end of `line`."""
        return self.views([line])[0]

    def views(self, lines: Sequence[Line]) -> list[View]:
        """The same for many lines. Asking for all at once is about twice as fast."""
        commands = [command for line in lines for command in (_position(line), "d", "go perft 1")]

        def request(process: Process) -> list[View]:
            process.send(*commands)
            return read_views(process.lines(self.spec.timeout, "list of moves"), len(lines))

        return self._ask(request)

    def perft(self, line: Line, depth: int) -> dict[str, int]:
        """The number of lines `depth` plies long, by first move."""
        _require_count("A perft depth", depth, MAX_PERFT_DEPTH)
        position = _position(line)

        def request(process: Process) -> dict[str, int]:
            process.send(position, f"go perft {depth}")
            return read_perft(process.lines(self.spec.perft_seconds(depth), "perft count"))

        return self._ask(request)

    def search(self, line: Line, nodes: int, *, keep_hash: bool = False, only: str | None = None) -> Search:
        """Search the end of `line`, or just the move `only` there.

        The result depends only on the arguments and, with `keep_hash`, on the searches since `new_game`.
        """
        _require_count("A node budget", nodes, MAX_NODES)
        search = (_position(line), nodes, "" if only is None else f" searchmoves {_word(only)}")
        if not keep_hash:
            self.new_game()

        def request(process: Process) -> Search:
            if process is not self._searched_by:
                process.send("ucinewgame")
                for earlier in self._searches:
                    self._search(process, *earlier)
                self._searched_by = process
            return self._search(process, *search)

        result = self._ask(request)
        self._searches.append(search)
        return result

    def candidates(self, line: Line, nodes: int, count: int) -> dict[str, str]:
        """The best few moves at the end of `line`, with their scores, from an empty hash table."""
        self.new_game()

        def request(process: Process) -> dict[str, str]:
            process.send(
                "ucinewgame",
                f"setoption name MultiPV value {count}",
                "isready",
                _position(line),
                f"go nodes {nodes}",
            )
            read_ready(lines := process.lines(self.spec.search_seconds(nodes), "move"))
            found = read_candidates(lines)
            process.send("setoption name MultiPV value 1")
            return found

        return self._ask(request)

    def new_game(self) -> None:
        """Have the next search begin with an empty hash table."""
        self._searches.clear()
        self._searched_by = None

    def _search(self, process: Process, position: str, nodes: int, restriction: str) -> Search:
        process.send("isready", position, f"go nodes {nodes}{restriction}")
        lines = process.lines(self.spec.search_seconds(nodes), "move")
        read_ready(lines)
        return read_search(lines)

    def _ask(self, request: Callable[[Process], Reply]) -> Reply:
        try:
            return self._attempt(request)
        except EngineFailure as failure:
            log.warning("Restarting %s: it %s", self.spec, failure)
        try:
            return self._attempt(request)
        except EngineFailure as failure:
            raise EngineError(f"Giving up on {self.spec} after a restart: it {failure}") from None

    def _attempt(self, request: Callable[[Process], Reply]) -> Reply:
        try:
            return request(self._process or self._start())
        except BaseException as error:
            self._discard()  # Even on Ctrl-C: the rest of this reply must not pass for the next one.
            if isinstance(error, EngineFailure):
                self._require_open()
            raise

    def _start(self) -> Process:
        try:
            with TemporaryDirectory(prefix="harness-", ignore_cleanup_errors=True) as folder:
                with self._lock:
                    self._require_open()
                    process = self._process = Process(self.spec.command(), Path(folder))
                greeting = shake_hands(process, self.spec, self.variant, Path(folder))
        except OSError as error:
            raise EngineError(f"Cannot run {self.spec}: {error}") from None
        self.name, self.start_fen = greeting.name, greeting.start_fen
        return process

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def _require_open(self) -> None:
        if self._closed:
            raise EngineError(f"Cannot ask {self.spec}: it has been closed.") from None


def _position(line: Line) -> str:
    """The whole history goes with every question, since a FEN says nothing of repetition."""
    return " ".join(["position fen", line.fen, *(["moves", *map(_word, line.moves)] if line.moves else [])])


def _word(move: str) -> str:
    if not _MOVE.fullmatch(move):
        raise InputError(f"Cannot send {quoted(move)} to the engine: it is not a move.")
    return move


def _require_count(what: str, count: int, limit: int) -> None:
    """The engine reads a count of 0 as no limit at all."""
    if not isinstance(count, int) or not 1 <= count <= limit:
        raise InputError(f"{what} must be a whole number from 1 to {limit}, not {count}.")
