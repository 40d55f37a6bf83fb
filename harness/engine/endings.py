"""A second opinion on game ends, from pyffish. UCI has no way to ask whether a game is over.

pyffish crashes on some input, so it runs in a process of its own.
"""

import json
import sys
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from harness.engine.handshake import is_chess960
from harness.engine.process import EngineFailure, Process
from harness.engine.replies import read_ready
from harness.engine.stanza import Stanza
from harness.errors import EngineError
from harness.rules.lines import Line
from harness.rules.protocol import DRAW, Side, Value
from harness.rules.variant import Variant

_REFUSED = "refused"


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


def as_pyffish_is_told(variant: Variant) -> list[str]:
    """The variant's name and stanza. A built-in variant of the same name would win over the stanza."""
    if not variant.stanza:
        return [variant.name, ""]
    stanza = replace(Stanza.parse(variant.stanza), name="harness-stanza")
    return [stanza.name, str(stanza)]


class EndingJudge:
    """Started on the first question, and again after a crash."""

    def __init__(self, variant: Variant, timeout: float) -> None:
        self._variant, self._timeout = variant, timeout
        self._process: Process | None = None

    def rule(self, line: Line, turn: Side, *, has_moves: bool | None = None, claims: bool = True) -> Ruling:
        """The ruling at the end of `line`, with `turn` to move. Raises EngineFailure if pyffish crashes.

        Each of pyffish's three calls takes 2 ms. Giving `has_moves` saves one, and denying `claims` another.
        """
        values: dict[int | None, Value] = {None: None, 1: turn, 0: DRAW, -1: turn.other}
        on_the_board, by_claim = self._ask("ruling", line, has_moves, claims)
        return Ruling(values[on_the_board], values[by_claim])

    def fen(self, line: Line) -> str:
        return str(*self._ask("fen", line))

    def legal_moves(self, line: Line) -> list[str]:
        return self._ask("moves", line)

    def _ask(self, question: str, line: Line, *details: object) -> list[Any]:
        """A reply is a JSON list in pieces, since the moves of one position may not fit on a line."""
        try:
            process = self._process or self._start()
            process.send(json.dumps([question, line.fen, line.moves, *details]))
            pieces = (
                json.loads(text) for text in process.lines(self._timeout, question) if text.startswith("[")
            )
            reply = [item for piece in takewhile(bool, pieces) for item in piece]
        except BaseException:
            self.close()
            raise
        if reply == [_REFUSED]:
            raise EngineFailure("refuses a move of this line.")
        return reply

    def _start(self) -> Process:
        script = Path(__file__).with_name("endings_host.py")
        self._process = Process([sys.executable, "-P", str(script)], Path.cwd())
        self._process.send(json.dumps([*as_pyffish_is_told(self._variant), is_chess960(self._variant)]))
        try:
            read_ready(self._process.lines(self._timeout, "`readyok`"))
        except EngineFailure as failure:
            raise EngineError(f"Cannot ask pyffish about game ends: it {failure}") from None
        return self._process

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()
