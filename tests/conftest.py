"""Settings for the whole suite: the `--slow` switch, repeatable Hypothesis runs and a scratch folder."""

import signal

import pytest
from hypothesis import HealthCheck, settings

from harness.players.processes import engines_kept

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes many seconds, and runs only with --slow")
    # A script's background jobs ignore Ctrl-C, and the commands that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="slow: run with --slow"))


@pytest.fixture(scope="module")
def shared_engines():
    """Keep engines running from one command to the next, since starting one costs more than most tests."""
    with engines_kept():
        yield


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Every test runs in an empty folder, with the default engine."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HARNESS_ENGINE", raising=False)
    monkeypatch.delenv("HARNESS_TABLES", raising=False)


@pytest.fixture
def ungated(monkeypatch):
    """A survey without its diff of each rule set, which costs more than a few games do."""
    monkeypatch.setattr("harness.commands.survey.require_gate", lambda *arguments: None)
