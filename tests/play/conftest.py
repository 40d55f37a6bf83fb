import asyncio
import threading
from types import SimpleNamespace

import pytest

from tests.play.serving import PATIENCE, Server


@pytest.fixture
def serve(caplog, monkeypatch):
    """Starts a server. A test fails if anything in it crashes."""
    # Uvicorn sleeps for a tenth of a second before it sees that it should stop, and again as it stops.
    hasty = vars(asyncio) | {"sleep": lambda seconds: asyncio.sleep(seconds / 10)}
    monkeypatch.setattr("uvicorn.server.asyncio", SimpleNamespace(**hasty))
    # A test that needs a compiled player gets it ready when it asks for a move.
    monkeypatch.setattr("harness.play.computer.Computer.start", lambda self: None)
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
    records = [record for phase in ("setup", "call", "teardown") for record in caplog.get_records(phase)]
    assert [record.exc_info for record in records if record.exc_info] == []


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def held_search(monkeypatch):
    """Searches of 77 nodes wait until the event is set."""
    from harness.players.engine import EnginePlayer

    release, choose = threading.Event(), EnginePlayer.choose

    def held(self, game, rng):
        assert self.limits.nodes != 77 or release.wait(PATIENCE)
        return choose(self, game, rng)

    monkeypatch.setattr(EnginePlayer, "choose", held)
    yield release
    release.set()
