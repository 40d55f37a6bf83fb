"""A Fairy-Stockfish process that plays one variant.

with Engine(EngineSpec(), variant) as engine:
    engine.search(game.line(), nodes=100_000).move
"""

import logging
import math
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self, TypeVar

from harness.engine import replies
from harness.engine.builds import running_code
from harness.engine.handshake import Greeting, shake_hands
from harness.engine.nnue import NetHashes, nets_renamed, require_unchanged
from harness.engine.options import Settings, require_nets, setting_commands, wanted_nets
from harness.engine.process import EngineFailure, EngineTimeout, Process
from harness.engine.replies import Search, Snapshot, Thoughts, View
from harness.engine.spec import EngineSpec
from harness.errors import EngineError, InputError, quoted
from harness.rules import Line, Variant, refuse_chance

__all__ = ["Engine", "Search", "View"]

log = logging.getLogger(__name__)

MAX_NODES = 2**63 - 1
MAX_PERFT_DEPTH = 200
_MOVE = re.compile(r"[!-~]+")

_VIEW = ("d", "go perft 1")
#: Seconds before the reply to a search is read. To be woken for each of its first lines costs far more.
_HEAD_START = 0.0004

Reply = TypeVar("Reply")
Check = Callable[[View], object]


class Engine:
    """A running engine. If it dies or hangs it is restarted and asked once more, then EngineError.

    Its answers are unchecked: it drops an illegal move in a line, and all after it, without a word.
    `harness.engine.agreement` does the checking. One thread at a time may ask; any thread may close.
    """

    name: str
    start_fen: str
    #: What shows of its build without a search: its file, and behind a wrapper what runs and what that says.
    marks: tuple[str, ...] = ()

    def __init__(self, spec: EngineSpec, variant: Variant) -> None:
        refuse_chance(variant, "Fairy-Stockfish")
        self.spec = spec
        self.variant = variant
        self._process: Process | None = None
        self._closed = False
        self._restarts = True
        self._lock = threading.Lock()
        # The searches that the hash table should reflect, and the process whose table does.
        self._searches: list[tuple[str, str, float]] = []
        self._searched_by: Process | None = None
        self._settings: Settings = ()
        self._hashes: NetHashes = ()
        self._has_played = False
        #: The position that was last sent. Reading a long history takes the engine as long as a small search.
        self._position = ""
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

    @contextmanager
    def without_restarts(self) -> Iterator[None]:
        """Meanwhile, a question that it dies or hangs on raises EngineFailure, and is not asked again."""
        self._restarts = False
        try:
            yield
        finally:
            self._restarts = True

    def get_ready(self, *, fresh_process: bool) -> None:
        """Have a live process with an empty table. With `fresh_process`, one that has played is replaced."""
        if fresh_process and self._has_played:
            self._discard()
        self.new_game()

        def request(process: Process) -> None:
            self._prepare_table(process)
            process.send("isready")
            replies.read_ready(process.lines(self.spec.timeout, "`readyok`"))

        self._ask(request)
        self._has_played = True

    def configure(self, settings: Settings, hashes: NetHashes = ()) -> None:
        """Set these options, now and after any restart. Raises InputError unless the engine takes them."""
        self._ask(lambda process: self._set_options(process, settings, hashes))
        self._settings, self._hashes = settings, hashes

    def _set_options(self, process: Process, settings: Settings, hashes: NetHashes = ()) -> None:
        with nets_renamed(settings, self.variant, self.options) as sent:
            process.send(*setting_commands(sent, self.options, self.name), "ucinewgame")
            if nets := wanted_nets(settings):
                self._position = ""
                process.send("position startpos", "go depth 1")
                lines = process.lines(self.spec.timeout, "move", until_exit=True)
                said = list(takewhile(lambda line: not line.startswith("bestmove"), lines))
                require_nets(nets, said, self.name, self.variant.name)
        require_unchanged(hashes)

    def view(self, line: Line) -> View:
        """The engine's board and legal moves at the end of `line`."""
        return self.views([line])[0]

    def views(self, lines: Sequence[Line]) -> list[View]:
        """The same for many lines. Asking for all at once is about twice as fast."""
        commands = [command for line in lines for command in (position_command(line), *_VIEW)]

        def request(process: Process) -> list[View]:
            process.send(*commands)
            self._position = commands[-3] if commands else self._position
            return replies.read_views(process.lines(self.spec.timeout, "list of moves"), len(lines))

        return self._ask(request)

    def snapshots(self, lines: Sequence[Line]) -> list[Snapshot]:
        """The FEN and the hash key at the end of each line."""
        commands = [command for line in lines for command in (position_command(line), "d")]

        def request(process: Process) -> list[Snapshot]:
            process.send(*commands)
            self._position = ""
            return replies.read_snapshots(process.lines(self.spec.timeout, "board"), len(lines))

        return self._ask(request)

    def thoughts(self, line: Line, nodes: int, variations: int = 1) -> Thoughts:
        """Everything that it says in a search from an empty hash table."""
        return self._with_variations(line, nodes, variations, replies.read_thoughts)

    def candidates(self, line: Line, nodes: int, count: int) -> dict[str, str]:
        """The best few moves at the end of `line`, with their scores, from an empty hash table."""
        return self._with_variations(line, nodes, count, replies.read_candidates)

    def _with_variations(
        self, line: Line, nodes: int, count: int, read: Callable[[Iterator[str]], Reply]
    ) -> Reply:
        self.new_game()

        def request(process: Process) -> Reply:
            process.send(f"setoption name MultiPV value {count}", "ucinewgame", "isready")
            process.send(position_command(line), f"go nodes {nodes}")
            self._position = ""
            replies.read_ready(lines := process.lines(self.spec.search_seconds(nodes), "move"))
            reply = read(lines)
            process.send("setoption name MultiPV value 1")
            return reply

        return self._ask(request)

    def perft(self, line: Line, depth: int) -> dict[str, int]:
        """The number of lines `depth` plies long, by first move."""
        _require_count("A perft depth", depth, MAX_PERFT_DEPTH)
        position = position_command(line)

        def request(process: Process) -> dict[str, int]:
            process.send(position, f"go perft {depth}")
            self._position = position
            return replies.read_perft(process.lines(self.spec.perft_seconds(depth), "perft count"))

        return self._ask(request)

    def search(self, line: Line, nodes: int, *, keep_hash: bool = False, only: str | None = None) -> Search:
        """Search the end of `line`, or just the move `only` there.

        The result depends only on the arguments and, with `keep_hash`, on the searches since `new_game`.
        """
        _require_count("A node budget", nodes, MAX_NODES)
        limits = f"nodes {nodes}" + ("" if only is None else f" searchmoves {_word(only)}")
        return self.go(line, limits, self.spec.search_seconds(nodes), keep_hash=keep_hash)

    def go(
        self, line: Line, limits: str, wait: float, *, keep_hash: bool, check: Check | None = None
    ) -> Search:
        """A search that can be repeated. `limits` are the arguments of `go`.

        `check` is given the engine's view of the position while the search goes on.
        """
        search = (position_command(line), limits, wait)
        if not keep_hash:
            self.new_game()

        def request(process: Process) -> Search:
            self._prepare_table(process)
            return self._search(process, *search, check)

        result = self._ask(request)
        self._searches.append(search)
        return result

    def timed(self, line: Line, limits: str, wait: float) -> Search:
        """A search that keeps the table, timed from `go`. To miss `wait` is no failure: it has no move."""

        def request(process: Process) -> Search:
            self._prepare_table(process)
            process.send(*self._move_to(position_command(line)), "isready")
            replies.read_ready(process.lines(self.spec.timeout, "`readyok`"))
            started = time.perf_counter()
            process.send(f"go {limits}")
            try:
                search = replies.read_search(process.lines(wait, "move"))
            except EngineTimeout:
                self._discard()
                return Search(None, seconds=math.inf)
            return replace(search, seconds=time.perf_counter() - started)

        return self._ask(request)

    def _prepare_table(self, process: Process) -> None:
        if process is not self._searched_by:
            process.send("ucinewgame")
            self._position = ""
            for earlier in self._searches:
                self._search(process, *earlier)
            self._searched_by = process

    def _move_to(self, position: str) -> list[str]:
        earlier, self._position = self._position, position
        return [] if position == earlier else [position]

    def new_game(self) -> None:
        """Have the next search begin with an empty hash table."""
        self._searches.clear()
        self._searched_by = None

    def _search(
        self, process: Process, position: str, limits: str, wait: float, check: Check | None = None
    ) -> Search:
        process.send("isready", *self._move_to(position), *(_VIEW if check else ()), f"go {limits}")
        time.sleep(_HEAD_START)
        replies.read_ready(lines := process.lines(wait, "move"))
        if check:
            check(*replies.read_views(lines, 1))
        return replies.read_search(lines)

    def _ask(self, request: Callable[[Process], Reply]) -> Reply:
        try:
            return self._attempt(request)
        except EngineFailure as failure:
            if not self._restarts:
                raise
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
                    process = self._process = Process(self.spec.command(), self._home(Path(folder)))
                greeting = self._shake_hands(process, Path(folder))
                self._require_same_build(process, greeting)
        except OSError as error:
            raise EngineError(f"Cannot run {self.spec}: {error}") from None
        self.name, self.start_fen, self.options = greeting.name, greeting.start_fen, greeting.options
        self._position = ""
        if self._settings:
            self._set_options(process, self._settings, self._hashes)
        return process

    def _require_same_build(self, process: Process, greeting: Greeting) -> None:
        """A restart would otherwise bring in a binary that has been rebuilt meanwhile."""
        marks = [self.spec.build()]
        if self.spec.is_wrapper():
            marks += running_code(process.pid)
            marks += [greeting.name, *(f"{each.name}{each.details}" for each in greeting.options.values())]
        if self.marks not in ((), tuple(marks)):
            raise EngineError(
                f"Cannot go on with {self.spec}: it has been rebuilt while in use. Finished work is saved."
            )
        self.marks = tuple(marks)

    def _home(self, folder: Path) -> Path:
        """Its working directory."""
        return folder

    def _shake_hands(self, process: Process, folder: Path) -> Greeting:
        return shake_hands(process, self.spec, self.variant, folder)

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def _require_open(self) -> None:
        if self._closed:
            raise EngineError(f"Cannot ask {self.spec}: it has been closed.") from None


def position_command(line: Line) -> str:
    """The whole history goes with every question, since a FEN says nothing of repetition."""
    moves = " ".join(line.moves)
    if not (_MOVE.fullmatch("".join(line.moves)) and all(line.moves)):
        moves = " ".join(map(_word, line.moves))
    return f"position fen {line.fen} moves {moves}" if moves else f"position fen {line.fen}"


def _word(move: str) -> str:
    if not _MOVE.fullmatch(move):
        raise InputError(f"Cannot send {quoted(move)} to the engine: it is not a move.")
    return move


def _require_count(what: str, count: int, limit: int) -> None:
    """The engine reads a count of 0 as no limit at all."""
    if not isinstance(count, int) or not 1 <= count <= limit:
        raise InputError(f"{what} must be a whole number from 1 to {limit}, not {count}.")
