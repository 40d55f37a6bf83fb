"""A user's binary as the judge of a variant with a key that the engine inside pyffish does not know."""

import os
from contextlib import ExitStack
from functools import lru_cache

from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.xboard import XBoardJudge
from harness.errors import InputError
from harness.rules.lines import Line
from harness.rules.protocol import Value
from harness.rules.variant import Variant

#: A variant names no engine, so each process is told which one referees it.
_appointed: dict[Variant, EngineSpec] = {}


def appoint(variant: Variant, spec: EngineSpec) -> None:
    """Have this engine referee the variant, in place of the one that HARNESS_ENGINE names."""
    _appointed[variant] = spec


class BinaryJudge:
    """It asks for boards and moves over UCI, and for results in XBoard mode. It starts when first asked."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._running = ExitStack()
        # An engine that is appointed later takes over.
        self._processes_of = lru_cache(maxsize=1)(self._start)

    def fen(self, line: Line) -> str:
        engine, _ = self._processes_of(self._spec())
        return engine.view(line).fen

    def legal_moves(self, line: Line) -> list[str]:
        engine, _ = self._processes_of(self._spec())
        return list(engine.view(line).moves)

    def result(self, line: Line) -> Value:
        _, judge = self._processes_of(self._spec())
        return judge.result(line)

    def close(self) -> None:
        self._processes_of.cache_clear()
        self._running.close()

    def _spec(self) -> EngineSpec:
        if self._variant in _appointed:
            return _appointed[self._variant]
        if path := os.environ.get("HARNESS_ENGINE"):
            return EngineSpec(path)
        raise InputError(
            f"Only an engine that knows {', '.join(self._variant.foreign_keys)} can referee "
            f"{self._variant.name}. Set HARNESS_ENGINE to such a binary."
        )

    def _start(self, spec: EngineSpec) -> tuple[Engine, XBoardJudge]:
        self.close()
        engine = self._running.enter_context(Engine(spec, self._variant))
        judge = XBoardJudge(spec, self._variant)
        self._running.callback(judge.close)
        return engine, judge
