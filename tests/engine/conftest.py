import pytest

from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.game import Game
from harness.rules.catalog import load_variant


@pytest.fixture(scope="session")
def anti():
    return load_variant("antixiangqi")


@pytest.fixture(scope="session")
def start(anti):
    return Game(anti).line()


@pytest.fixture(scope="package")
def engine(anti):
    """The default engine, playing antixiangqi."""
    with Engine(EngineSpec(), anti) as running:
        yield running


@pytest.fixture
def trusted_stanzas(monkeypatch):
    """Checking a stanza costs a second start of each scripted engine. test_handshake.py tests the check."""
    monkeypatch.setattr("harness.engine.handshake.refuse_ignored_rules", lambda *_: None)
    monkeypatch.setattr("harness.engine.handshake._checked", set())
