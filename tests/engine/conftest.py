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
