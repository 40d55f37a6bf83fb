"""The engines that a worker keeps running from one task to the next."""

import threading
from dataclasses import dataclass

from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.vetting import EngineIdentity, identify
from harness.errors import EngineError
from harness.rules.variant import Variant


@dataclass(frozen=True)
class VettedEngine:
    """An engine that has passed its checks, in a form that any worker can start again."""

    spec: EngineSpec
    identity: EngineIdentity


class _Running(threading.local):
    def __init__(self) -> None:
        self.engines: dict[tuple[EngineSpec, Variant], Engine] = {}


_running = _Running()
#: Enough for two players and a witness. Each engine takes about 200 MB.
MAX_RUNNING = 3


def running_engine(spec: EngineSpec, variant: Variant, identity: EngineIdentity | None = None) -> Engine:
    """This thread's engine for the variant, started if need be. It must search as `identity` does."""
    engines, key = _running.engines, (spec, variant)
    engine = engines.pop(key, None)
    if engine is None:
        if len(engines) >= MAX_RUNNING:
            engines.pop(next(iter(engines))).close()
        engine = _start(spec, variant, identity)
    engines[key] = engine
    return engine


def _start(spec: EngineSpec, variant: Variant, identity: EngineIdentity | None) -> Engine:
    engine = Engine(spec, variant)
    try:
        if identity and identify(engine).fingerprint != identity.fingerprint:
            raise EngineError(
                f"a worker's engine ({engine.name}) searches differently from the run's ({identity.name}). "
                "Give every worker the same engine, and one that repeats its searches exactly."
            )
    except BaseException:
        engine.close()
        raise
    return engine


def close_engines() -> None:
    while _running.engines:
        _running.engines.popitem()[1].close()
