"""A second opinion on game ends, from pyffish. UCI has no way to ask whether a game is over.

pyffish crashes on some input, so it runs in a process of its own.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from harness.engine.process import EngineFailure, Process
from harness.engine.replies import read_ready
from harness.errors import EngineError
from harness.rules.lines import Line
from harness.rules.protocol import DRAW, Side, Value
from harness.rules.variant import Variant


@dataclass(frozen=True)
class Ruling:
    """pyffish's two answers. Each is a winner, a draw, or None where the game goes on."""

    #: By mate, stalemate or a rule of the variant.
    on_the_board: Value
    #: By the clock or repetition, which pyffish calls optional ends.
    by_claim: Value

    @property
    def result(self) -> Value:
        return self.on_the_board or self.by_claim


class EndingJudge:
    """Started on the first question, and again after a crash."""

    def __init__(self, variant: Variant, timeout: float) -> None:
        self._variant, self._timeout = variant, timeout
        self._process: Process | None = None

    def rule(self, line: Line, turn: Side, *, has_moves: bool | None = None, claims: bool = True) -> Ruling:
        """The ruling at the end of `line`, with `turn` to move. Raises EngineFailure if pyffish crashes.

        Each of pyffish's three calls takes 2 ms. Giving `has_moves` saves one, and denying `claims` another.
        """
        try:
            process = self._process or self._start()
            process.send(json.dumps([line.fen, line.moves, has_moves, claims]))
            reply = next(line for line in process.lines(self._timeout, "ruling") if line.startswith("["))
        except BaseException:
            self.close()
            raise
        if reply == "[]":
            raise EngineFailure("refuses a move of this line.")
        values: dict[int | None, Value] = {None: None, 1: turn, 0: DRAW, -1: turn.other}
        on_the_board, by_claim = json.loads(reply)
        return Ruling(values[on_the_board], values[by_claim])

    def _start(self) -> Process:
        script = Path(__file__).with_name("endings_host.py")
        self._process = Process([sys.executable, "-P", str(script)], Path.cwd())
        self._process.send(json.dumps([self._variant.name, self._variant.stanza]))
        try:
            read_ready(self._process.lines(self._timeout, "`readyok`"))
        except EngineFailure as failure:
            raise EngineError(f"Cannot ask pyffish about game ends: it {failure}") from None
        return self._process

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()
