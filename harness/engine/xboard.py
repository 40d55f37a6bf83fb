"""Asking a Fairy-Stockfish binary how a game ends. UCI cannot ask, so this uses its XBoard mode."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from harness.engine.handshake import Greeting, is_refereed
from harness.engine.process import EngineFailure, Process
from harness.engine.replies import Snapshot, read_snapshots
from harness.engine.stanza import EngineStanza
from harness.engine.uci import Engine
from harness.errors import quoted
from harness.rules import DRAW, Line, Side, Value
from harness.rules.lines import shift_ranks

_RESULTS: dict[str, Value] = {"1-0": Side.RED, "0-1": Side.BLACK, "1/2-1/2": DRAW}
_SUFFIX_BEFORE_WALL = re.compile(r"([a-z+-])(,.*)")
#: A game of chess that has long been drawn by the clock.
_OVERDUE = "4k3/8/8/8/8/8/8/R3K3 w - - 200 150"
#: A move takes up the states of the last search, even after a new board. A perft is the least search.
_KEEP_STATES = "perft 1"


class XBoardEngine(Engine):
    """A process of its own: it is set up and restarted as any other, and then speaks UCI no more."""

    #: Whether this build says how a game ends. If not, it must not be asked.
    answers = False

    def _shake_hands(self, process: Process, folder: Path) -> Greeting:
        greeting, self._name = super()._shake_hands(process, folder), self.variant.name
        if self.variant.stanza:
            taken = greeting.options["uci_variant"].choices
            self._name = EngineStanza.parse(self.variant.stanza).avoiding(taken).name
        process.send("setoption name Hash value 1", "xboard", "protover 2", "isready")
        replies = process.lines(self.spec.timeout, "reply to `xboard`")
        self.answers = next(each for each in replies if each in ("feature done=1", "readyok")) != "readyok"
        # Only releases with this option may be too old to claim a draw. In a later one, that is a fault.
        if self.answers and "protocol" in greeting.options:
            self.answers = self._go(process, ["variant chess", "force", f"setboard {_OVERDUE}"]) is not None
        process.send(f"variant {self._name}", _KEEP_STATES)
        self._may_pass = not is_refereed(self.variant) or self.variant.rules.has_passes
        return greeting

    def result(self, line: Line) -> Value:
        """The winner at the end of `line`, or a draw, or None if the game goes on."""
        return self._ask(lambda process: self._go(process, self._set_up(line)))

    def after_taking_back(self, line: Line, moves: Sequence[str]) -> tuple[Snapshot, Snapshot]:
        """The position at the end of `line`, before and after each of the moves is made and taken back."""
        tries = [command for move in moves for command in (f"usermove {self._spelt(move)}", "undo")]

        def request(process: Process) -> tuple[Snapshot, Snapshot]:
            process.send(*self._set_up(line), "d", *tries, "d")
            before, after = read_snapshots(process.lines(self.spec.timeout, "board in XBoard mode"), 2)
            return before, after

        return self._ask(request)

    def _set_up(self, line: Line) -> list[str]:
        commands = ["force"]
        if self._may_pass:  # The engine would keep its history, if a pass could lead to the new board.
            is_home = line.fen.split()[0] == self.start_fen.split()[0]
            commands += [f"variant {self._name}" if is_home else f"setboard {self.start_fen}", _KEEP_STATES]
        moves = [f"usermove {self._spelt(move)}" for move in line.moves]
        return [*commands, f"setboard {line.fen}", _KEEP_STATES, *moves]

    def _go(self, process: Process, set_up: list[str]) -> Value:
        process.send(*set_up, "ping 1", "sd 1", "go")
        replies = process.lines(self.spec.timeout, "move or result in XBoard mode")
        for reply in takewhile("pong 1".__ne__, replies):
            if reply.startswith("Illegal move"):
                raise EngineFailure(f"said {quoted(reply)} in XBoard mode.")
        # Told to move, it either does so or names the result.
        words = (reply.partition(" ")[0] for reply in replies)
        return _RESULTS.get(next(word for word in words if word == "move" or word in _RESULTS))

    def _spelt(self, move: str) -> str:
        """XBoard counts ten ranks from 0, and writes a promotion after a wall."""
        has_ten_ranks = self.start_fen.split()[0].partition("[")[0].count("/") == 9
        return _SUFFIX_BEFORE_WALL.sub(r"\2\1", shift_ranks(move, -1 if has_ten_ranks else 0))
