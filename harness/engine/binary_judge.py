"""A user's binary as the judge of a variant with a key that the engine inside pyffish does not know."""

import os
from typing import TypeVar, cast

from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.xboard import XBoardEngine
from harness.errors import InputError
from harness.rules import Line, Side, Value, Variant

Mode = TypeVar("Mode", bound=Engine)
#: A variant names no engine, so each process is told which one referees it.
_appointed: dict[Variant, EngineSpec] = {}


def appoint(variant: Variant, spec: EngineSpec) -> None:
    """Have this engine referee the variant, in place of the one that HARNESS_ENGINE names."""
    _appointed[variant] = spec


class BinaryJudge:
    """It asks for boards and moves over UCI, and for results in XBoard mode. It starts when first asked."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._running: dict[type[Engine], Engine] = {}

    def fen(self, line: Line) -> str:
        return self._engine(Engine).view(line).fen

    def legal_moves(self, line: Line) -> list[str]:
        return list(self._engine(Engine).view(line).moves)

    def result(self, line: Line, turn: Side, *, has_moves: bool) -> Value:
        return self._engine(XBoardEngine).result(line)

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close()

    def _spec(self) -> EngineSpec:
        if self._variant in _appointed:
            return _appointed[self._variant]
        if path := os.environ.get("HARNESS_ENGINE"):
            return EngineSpec(path)
        raise InputError(
            f"Only an engine that knows {', '.join(self._variant.foreign_keys)} can referee "
            f"{self._variant.name}. Set HARNESS_ENGINE to such a binary."
        )

    def _engine(self, kind: type[Mode]) -> Mode:
        """An engine that is appointed later takes over."""
        spec = self._spec()
        if any(engine.spec != spec for engine in self._running.values()):
            self.close()
        if kind not in self._running:
            self._running[kind] = kind(spec, self._variant)
        return cast(Mode, self._running[kind])
