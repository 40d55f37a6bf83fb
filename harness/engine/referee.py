"""The engine as its own referee, for a variant that needs a mechanism which the general referee lacks.

Nothing here is an independent check. The general referee still reads the board and the pieces, so that such
games can be drawn and written down like any others.
"""

import re
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields

from harness.engine.binary_judge import BinaryJudge
from harness.engine.process import EngineFailure
from harness.engine.pyffish_judge import PyffishJudge
from harness.errors import EngineError
from harness.rules import DRAW, Line, Outcome, Reason, Side, Variant
from harness.rules.general.endings.stalls import ENDLESS_PLIES
from harness.rules.general.position import Move, Position
from harness.rules.general.referee import GeneralReferee


@dataclass(slots=True, eq=False)
class _Played(Position):
    """A position after some moves, which the engine is always given whole."""

    line: Line | None = None


class EngineReferee(GeneralReferee):
    """It asks pyffish, or a binary if pyffish lacks a key, in a process of its own. Any thread may use it."""

    def __init__(self, variant: Variant) -> None:
        super().__init__(variant.rules)
        self.judges_singly = False
        self._name, self._lock = variant.name, threading.Lock()
        self._judge = BinaryJudge(variant) if variant.foreign_keys else PyffishJudge(variant)
        weakref.finalize(self, self._judge.close)

    def _line(self, state: Position) -> Line:
        return state.line if isinstance(state, _Played) and state.line else Line(self.fen(state))

    @contextmanager
    def _asking(self, line: Line) -> Iterator[PyffishJudge | BinaryJudge]:
        try:
            with self._lock:
                yield self._judge
        except EngineFailure as failure:
            raise EngineError(f"The engine cannot referee {self._name} at {line}: it {failure}") from None

    def legal_moves(self, state: Position) -> tuple[str, ...]:
        if state.moves is None:
            with self._asking(line := self._line(state)) as judge:
                state.moves = tuple(sorted(set(judge.legal_moves(line))))
        return state.moves

    def decode(self, state: Position, move: str) -> Move:
        """With walls and drops together, the engine can name a wall that is off the board."""
        stem, _, wall = move.partition(",")
        on_the_board = all(name in self.geometry.squares for name in re.findall(r"[a-z]\d+", wall))
        return super().decode(state, move if on_the_board else stem)

    def is_capture(self, state: Position, move: str) -> bool:
        return self.maker.is_capture(state, self.decode(state, move))

    def play(self, state: Position, move: str) -> Position:
        before = self._line(state)
        with self._asking(line := Line(before.fen, (*before.moves, move))) as judge:
            read, _ = self.fens.parse(judge.fen(line))
        given = {each.name: getattr(read, each.name) for each in fields(read) if each.init}
        after = _Played(**given, line=line)
        after.earlier, after.move, after.ply = state, self.decode(state, move), state.ply + 1
        return after

    def reasons(self) -> list[Reason]:
        return [Reason.ENGINE_RULING]

    def outcome(self, state: Position) -> Outcome | None:
        has_moves = bool(self.legal_moves(state))
        with self._asking(line := self._line(state)) as judge:
            result = judge.result(line, state.turn, has_moves=has_moves)
        if result:
            return Outcome(
                None if result == DRAW else Side(result), Reason.ENGINE_RULING, sides=self.rules.sides
            )
        endless = not (self.rules.n_move_rule or self.rules.n_fold_rule)
        return Outcome(None, Reason.TURN_LIMIT) if endless and state.ply >= ENDLESS_PLIES else None
