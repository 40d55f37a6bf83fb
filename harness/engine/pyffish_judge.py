"""pyffish as the judge of a variant. It crashes on some input, so it runs in a process of its own.

A binary could not take its place: pyffish has none on Windows, and in XBoard mode a binary draws a stalemate
that comes as the clock runs out, where pyffish and the referee judge the board first.
"""

import json
import sys
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from harness.defaults import ENGINE_TIMEOUT
from harness.engine.handshake import is_chess960
from harness.engine.process import EngineFailure, Process
from harness.engine.replies import read_ready
from harness.engine.stanza import EngineStanza
from harness.errors import EngineError
from harness.rules import DRAW, Line, Side, Value, Variant


class PyffishJudge:
    """Started on the first question, and again after a crash, which is EngineFailure."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._process: Process | None = None

    def fen(self, line: Line) -> str:
        return str(*self._ask("get_fen", line))

    def legal_moves(self, line: Line) -> list[str]:
        return self._ask("legal_moves", line)

    def result(self, line: Line, turn: Side, *, has_moves: bool) -> Value:
        """`game_result` means nothing while there are moves. The clock and repetition are optional ends."""
        if has_moves:
            is_over, value = self._ask("is_optional_game_end", line)
        else:
            is_over, value = True, *self._ask("game_result", line)
        if not is_over:
            return None
        return turn if value > 0 else turn.other if value < 0 else DRAW

    def _ask(self, function: str, line: Line) -> list[Any]:
        try:
            process = self._process or self._start()
            process.send(json.dumps([function, line.fen, line.moves]))
            said = takewhile("done".__ne__, process.lines(ENGINE_TIMEOUT, f"answer to {function}"))
            answer = [json.loads(text[2:]) for text in said if text.startswith("= ")]
        except BaseException:
            self.close()
            raise
        if answer == [None]:
            raise EngineFailure("refuses a move of this line.")
        return answer

    def _start(self) -> Process:
        name, stanza = self._variant.name, self._variant.stanza
        if stanza:  # A built-in variant of the same name would win over it.
            name = "harness-stanza"
            stanza = str(replace(EngineStanza.parse(stanza), name=name))
        script = Path(__file__).with_name("pyffish_host.py")
        self._process = Process([sys.executable, "-P", str(script)], Path.cwd())
        self._process.send(json.dumps([name, stanza, is_chess960(self._variant)]))
        try:
            read_ready(self._process.lines(ENGINE_TIMEOUT, "`readyok`"))
        except EngineFailure as failure:
            raise EngineError(f"Cannot ask pyffish about game ends: it {failure}") from None
        return self._process

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()
