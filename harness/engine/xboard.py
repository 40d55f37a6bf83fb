"""Asking a Fairy-Stockfish binary how a game ends. UCI cannot ask, so this uses its XBoard mode."""

import re
from itertools import takewhile
from pathlib import Path

from harness.engine.handshake import Greeting
from harness.engine.process import EngineFailure, Process
from harness.engine.spec import EngineSpec
from harness.engine.stanza import Stanza
from harness.engine.uci import Engine
from harness.errors import quoted
from harness.rules.lines import Line, shift_ranks
from harness.rules.protocol import DRAW, Side, Value
from harness.rules.variant import Variant

_RESULTS: dict[str, Value] = {"1-0": Side.RED, "0-1": Side.BLACK, "1/2-1/2": DRAW}
_SUFFIX_BEFORE_WALL = re.compile(r"([a-z+-])(,.*)")


class XBoardJudge:
    """A process of its own, since an engine that returns to UCI forgets its variant."""

    def __init__(self, spec: EngineSpec, variant: Variant) -> None:
        self._engine = _XBoardEngine(spec, variant)

    def result(self, line: Line) -> Value:
        """The winner at the end of `line`, or a draw, or None if the game goes on."""
        return self._engine.result(line)

    def close(self) -> None:
        self._engine.close()


class _XBoardEngine(Engine):
    """It is set up and restarted as any other, and then speaks UCI no more."""

    def _shake_hands(self, process: Process, folder: Path) -> Greeting:
        greeting, name = super()._shake_hands(process, folder), self.variant.name
        if self.variant.stanza:
            name = Stanza.parse(self.variant.stanza).avoiding(greeting.options["uci_variant"].choices).name
        process.send("setoption name Hash value 1", "xboard", "protover 2", f"variant {name}")
        return greeting

    def result(self, line: Line) -> Value:
        moves = [f"usermove {self._spelt(move)}" for move in line.moves]

        def request(process: Process) -> Value:
            process.send("force", f"setboard {line.fen}", *moves, "ping 1", "sd 1", "go")
            replies = process.lines(self.spec.timeout, "move or result in XBoard mode")
            for reply in takewhile("pong 1".__ne__, replies):
                if reply.startswith("Illegal move"):
                    raise EngineFailure(f"said {quoted(reply)} in XBoard mode.")
            # Told to move, it either does so or names the result.
            words = (reply.partition(" ")[0] for reply in replies)
            return _RESULTS.get(next(word for word in words if word == "move" or word in _RESULTS))

        return self._ask(request)

    def _spelt(self, move: str) -> str:
        """XBoard counts ten ranks from 0, and writes a promotion after a wall."""
        has_ten_ranks = self.start_fen.split()[0].partition("[")[0].count("/") == 9
        return _SUFFIX_BEFORE_WALL.sub(r"\2\1", shift_ranks(move, -1 if has_ten_ranks else 0))
