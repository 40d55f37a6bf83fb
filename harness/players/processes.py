"""The engines that a worker keeps running from one task to the next."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from harness.engine.nnue import NetHashes
from harness.engine.options import Settings
from harness.engine.other import Dialect, OtherEngine
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.vetting import EngineIdentity, identify
from harness.errors import EngineError
from harness.rules import Variant


@dataclass(frozen=True)
class VettedEngine:
    """An engine that has passed its checks, in a form that any worker can start again."""

    spec: EngineSpec
    identity: EngineIdentity
    #: A player's own UCI options. They are set after the checks, since threads make searches unrepeatable.
    settings: Settings = ()
    #: Only for one that is not Fairy-Stockfish.
    dialect: Dialect | None = None
    #: What the nets in `settings` must be, wherever and whenever it starts.
    hashes: NetHashes = ()

    def running(self, variant: Variant, seat: int = 0) -> Engine:
        """This thread's process. Players in different seats have different ones, and so different tables."""
        return kept_running(self.key(variant, seat), lambda: self.start(variant))

    def key(self, variant: Variant, seat: int = 0) -> Hashable:
        """What that process is kept under."""
        is_plain = not (self.settings or self.dialect or seat)
        return (self.spec, variant, self.identity) if is_plain else (self, variant, seat)

    def start(self, variant: Variant) -> Engine:
        if self.dialect:
            other = OtherEngine(self.spec, variant, self.dialect)
            return _made_ready(other, None, self.settings, self.hashes)
        return start_engine(Engine, self.spec, variant, self.identity, self.settings, self.hashes)


class Closable(Protocol):
    def close(self) -> None: ...


Running = TypeVar("Running", bound=Closable)
AnyEngine = TypeVar("AnyEngine", bound=Engine)


class _Kept(threading.local):
    def __init__(self) -> None:
        self.processes: dict[Hashable, Any] = {}
        self.blocks = 0


_kept = _Kept()
#: Enough for two players and a witness. Each engine takes about 200 MB.
MAX_RUNNING = 3
#: On a cluster's worker, its own binary by the path of the engine that it replaces.
stand_ins: dict[str | None, str] = {}


def kept_running(key: Hashable, start: Callable[[], Running]) -> Running:
    """This thread's process for `key`, started if need be. The one used longest ago makes room."""
    processes = _kept.processes
    process: Running | None = processes.pop(key, None)
    if process is None:
        if len(processes) >= MAX_RUNNING:
            processes.pop(next(iter(processes))).close()
        process = start()
    processes[key] = process
    return process


def running_engine(spec: EngineSpec, variant: Variant, identity: EngineIdentity | None = None) -> Engine:
    """This thread's engine for the variant. It must search as `identity` does."""
    return kept_running((spec, variant, identity), lambda: start_engine(Engine, spec, variant, identity))


def on_this_worker(spec: EngineSpec) -> EngineSpec:
    return replace(spec, path=stand_ins.get(spec.path, spec.path))


def start_engine(
    kind: type[AnyEngine],
    spec: EngineSpec,
    variant: Variant,
    identity: EngineIdentity | None,
    settings: Settings = (),
    hashes: NetHashes = (),
) -> AnyEngine:
    return _made_ready(kind(on_this_worker(spec), variant), identity, settings, hashes)


def _made_ready(
    engine: AnyEngine, identity: EngineIdentity | None, settings: Settings, hashes: NetHashes
) -> AnyEngine:
    try:
        if identity and identify(engine).fingerprint != identity.fingerprint:
            raise EngineError(
                f"a worker's engine ({engine.name}) searches differently from the run's ({identity.name}). "
                "Give every worker the same engine, and one that repeats its searches exactly."
            )
        if settings:
            engine.configure(settings, hashes)
    except BaseException:
        engine.close()
        raise
    return engine


def dismiss(key: Hashable) -> None:
    """Close this thread's process for `key`, if it has one."""
    if process := _kept.processes.pop(key, None):
        process.close()


@contextmanager
def engines_kept() -> Iterator[None]:
    """Close this thread's processes when the outermost such block ends."""
    _kept.blocks += 1
    try:
        yield
    finally:
        _kept.blocks -= 1
        while not _kept.blocks and _kept.processes:
            _kept.processes.popitem()[1].close()
