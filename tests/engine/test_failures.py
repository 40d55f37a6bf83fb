"""Engines that crash, hang or babble."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.errors import EngineError
from tests.scripting import all_gone, eventually, scripted_engine

pytestmark = pytest.mark.usefixtures("trusted_stanzas")


def test_a_crash_costs_a_restart_and_changes_nothing(engine, anti, start, tmp_path, caplog):
    script = scripted_engine(tmp_path, "crash", times=1)
    with Engine(EngineSpec(script.path), anti) as crashing:
        assert crashing.search(start, 2000) == engine.search(start, 2000)
    assert script.starts() == 2
    assert "Restarting" in caplog.text
    assert all_gone(script.pids())


def test_a_second_crash_is_an_error(anti, start, tmp_path):
    script = scripted_engine(tmp_path, "crash")
    with Engine(EngineSpec(script.path), anti) as crashing, pytest.raises(EngineError) as caught:
        crashing.search(start, 2000)
    assert caught.match(r"(?s)after a restart.*status 7.*scripted crash")
    assert caught.value.exit_code == 3
    assert script.starts() == 2


def test_a_restart_rebuilds_a_kept_hash(engine, anti, start, tmp_path):
    script = scripted_engine(tmp_path, "crash", after=2, times=1)
    engine.new_game()
    expected = [engine.search(start, 3000, keep_hash=True) for _ in range(4)]
    with Engine(EngineSpec(script.path), anti) as crashing:
        assert [crashing.search(start, 3000, keep_hash=True) for _ in range(4)] == expected
    assert expected[2] != expected[0]
    assert script.starts() == 2


def test_a_hung_engine_is_killed_and_replaced(engine, anti, start, tmp_path, monkeypatch, caplog):
    # Only the search that hangs gets a short deadline, so a busy machine cannot fail the others.
    deadlines = iter([1, 60])
    expected = engine.search(start, 100)
    script = scripted_engine(tmp_path, "stall", times=1)
    monkeypatch.setattr(EngineSpec, "search_seconds", lambda spec, nodes: next(deadlines))
    with Engine(EngineSpec(script.path), anti) as stalling:
        hung = script.pids()
        assert stalling.search(start, 100) == expected
        assert all_gone(hung)
    assert "gave no move in 1 s" in caplog.text


def test_closing_from_another_thread_ends_a_search_without_a_restart(anti, start, tmp_path):
    script = scripted_engine(tmp_path, "stall")
    with ThreadPoolExecutor(1) as pool:
        with Engine(EngineSpec(script.path), anti) as stalling:
            search = pool.submit(stalling.search, start, 100)
            assert eventually(lambda: "go nodes 100" in script.commands())
        with pytest.raises(EngineError, match="has been closed"):
            search.result()
    assert script.starts() == 1
    assert all_gone(script.pids())


def test_noise_changes_nothing(engine, anti, start, tmp_path):
    script = scripted_engine(tmp_path, "noise")
    with Engine(EngineSpec(script.path), anti) as noisy:
        for move in ("b3b10", "h3h10"):
            assert noisy.search(start, 500, only=move) == engine.search(start, 500, only=move)
        assert noisy.view(start) == engine.view(start)
        assert noisy.perft(start, 5) == engine.perft(start, 5)
    assert script.starts() == 1


def test_perft_counts_must_add_up(anti, start, tmp_path):
    spec = EngineSpec(scripted_engine(tmp_path, "missing-move").path)
    with Engine(spec, anti) as faulty, pytest.raises(EngineError, match="add up to 2, but a total of 4"):
        faulty.perft(start, 2)
