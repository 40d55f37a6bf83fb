"""A build of Fairy-Stockfish as a party. It answers over UCI, and in XBoard mode for what UCI cannot ask."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property, lru_cache

from harness.diff.parties import Party
from harness.diff.probe import Probe
from harness.engine.replies import Snapshot, View
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.vetting import EngineIdentity
from harness.engine.xboard import XBoardEngine
from harness.players.processes import on_this_worker, start_engine
from harness.rules import Value, Variant

#: A short search, and a longer one.
SEARCH_NODES, DEEP_NODES = 1200, 16_000


class Build(Party):
    """If the engine dies or hangs on a question, that is EngineFailure, and the next question restarts it."""

    def __init__(
        self, spec: EngineSpec, variant: Variant, identity: EngineIdentity | None = None, eager: bool = False
    ) -> None:
        """An engine is slow to start. With `eager`, the one in XBoard mode starts beside the other."""
        self._spec, self._variant = spec, variant
        with ExitStack() as self._running, ThreadPoolExecutor(1) as pool:
            if eager:
                pool.submit(lambda: self.xboard)
            self.engine = self._running.enter_context(start_engine(Engine, spec, variant, identity))
            # The table is emptied before each search, which takes longer than the search if it is large.
            self.engine.configure((("Hash", "1"),))
            self._running.enter_context(self.engine.without_restarts())
            pool.shutdown()
            self._running = self._running.pop_all()
        self.title = self.engine.name
        # Several checks ask about the same positions in turn.
        self._snapshots = lru_cache(maxsize=2)(self.engine.snapshots)
        self.thoughts = lru_cache(maxsize=2)(self.engine.thoughts)

    @cached_property
    def xboard(self) -> XBoardEngine:
        engine = self._running.enter_context(XBoardEngine(on_this_worker(self._spec), self._variant))
        self._running.enter_context(engine.without_restarts())
        return engine

    def close(self) -> None:
        self._running.close()

    def lacks(self, check: str) -> str:
        if check == "notation":
            return "the engine writes no SAN"
        if check == "ending" and not self.xboard.answers:
            return "this build does not say in XBoard mode how a game ends"
        if check == "take-back" and not self.xboard.answers:
            return "this build does not answer in XBoard mode, where moves are taken back"
        return ""

    def views(self, probes: Sequence[Probe]) -> Sequence[View]:
        return self.engine.views([probe.recent for probe in probes])

    def perft(self, probe: Probe, depth: int, children: Sequence[Probe] = ()) -> Mapping[str, int]:
        return self.engine.perft(probe.recent, depth)

    def snapshots(self, probes: Sequence[Probe]) -> list[Snapshot]:
        return self._snapshots(tuple(probe.last(1) for probe in probes))

    def fens(self, probes: Sequence[Probe]) -> Sequence[str]:
        return [snapshot.fen for snapshot in self.snapshots(probes)]

    def result(self, probe: Probe) -> Value:
        return self.xboard.result(probe.history)
