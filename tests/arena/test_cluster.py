"""Runs on a real Dask scheduler and real workers, all on loopback."""

import json
import os
import shutil
import signal
import socket
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from harness.workers import cluster
from tests.cli import ROOT, child, journal, refused, run, run_json, spawn
from tests.scripting import all_gone, eventually, old_engine, scripted_engine
from tests.short_games import NODES, short_openings
from tests.small_games import rules

pytestmark = pytest.mark.usefixtures("shared_engines")

SWEEP = ("sweep", "--nodes", NODES, "--openings", "short.txt", "--out")
FUZZ = ("diff", "--fuzz", 1100, "--out")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
PATIENCE = 90


@contextmanager
def dask(folder, *arguments, **environment):
    command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
    inherited = {name: value for name, value in os.environ.items() if name != "HARNESS_ENGINE"}
    environment = {**inherited, "DASK_TEMPORARY_DIRECTORY": str(folder), **environment}
    with (
        (folder / "log").open("w") as log,
        child(command, cwd=folder, env=environment, stdout=log, stderr=log) as process,
    ):
        yield process


@contextmanager
def scheduler(folder):
    file = folder / "scheduler.json"
    with dask(folder, "scheduler", "--port", 0, "--scheduler-file", file) as process:
        assert eventually(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"), PATIENCE)
        yield process, json.loads(file.read_text())["address"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with scheduler(tmp_path_factory.mktemp("scheduler")) as (_, address):
        yield address


@pytest.fixture
def worker(tmp_path_factory):
    """Starts workers, each in a folder of its own, that last until the end of the test."""

    def start(address, name, threads=1, **environment):
        folder = tmp_path_factory.mktemp(name)
        arguments = ("worker", address, "--name", name, "--nthreads", threads, "--no-nanny")
        process = stack.enter_context(dask(folder, *arguments, **environment))
        assert eventually(lambda: "Registered to" in (folder / "log").read_text(), PATIENCE)
        return process

    with ExitStack() as stack:
        yield start


@pytest.fixture(autouse=True)
def openings(scratch_folder):
    short_openings()


@contextmanager
def stalled_sweep(address, engine):
    """A sweep, once `engine` has been asked for a search that it will never finish."""
    before = engine.commands().count(f"go nodes {NODES}")
    with spawn(*SWEEP, "far", "--scheduler", address, "--engine-timeout", 600) as process:
        assert eventually(lambda: engine.commands().count(f"go nodes {NODES}") > before, PATIENCE)
        yield process


def same_files(*names):
    return all(Path("far", name).read_bytes() == Path("near", name).read_bytes() for name in names)


@pytest.mark.slow
def test_results_equal_local_ones_though_workers_die_and_join(tmp_path, address, worker, monkeypatch):
    engine = scripted_engine(tmp_path, "stall", nodes=NODES)
    doomed = worker(address, "doomed", HARNESS_ENGINE=engine.path)
    with stalled_sweep(address, engine) as process:
        doomed.kill()
        assert all_gone(engine.pids())
        worker(address, "heir", threads=2)
        _, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, errors
    run(*SWEEP, "near", "--jobs", 1)
    assert len(journal("far")) == 4
    assert same_files("games.jsonl", "run.json")

    far = run_json(*FUZZ, "far/fuzz", "--scheduler", address)
    near = run_json(*FUZZ, "near/fuzz", "--jobs", 1)
    assert far["positions"] == 1100
    assert {**far, "folder": None} == {**near, "folder": None}

    prove = ("prove", "--only", "2,3", "--budget", "200k", "--out")
    run(*prove, "near/proofs", "--jobs", 1)
    monkeypatch.setattr(
        "harness.experiments.prove.compile_solver", lambda: pytest.fail("compiled the solver locally")
    )
    run(*prove, "far/proofs", "--scheduler", address)
    files = [path.relative_to("near") for path in Path("near/proofs").rglob("*") if path.is_file()]
    assert len(files) >= 4
    assert same_files(*files)


@pytest.mark.slow
def test_a_net_is_trained_and_played_by_a_worker_that_has_no_copy_of_it(address, worker):
    worker(address, "pupil")
    trained = run_json("train", "--games", 4, "--nodes", 50, "--out", "net", "--scheduler", address)
    assert trained["games"] == 4 and trained["positions"] > 4
    sweep = (*SWEEP[:-1], "--player", "learned:net", "--out")
    run(*sweep, "far", "--scheduler", address)
    run(*sweep, "near", "--jobs", 1)
    assert len(journal("far")) == 4
    assert same_files("games.jsonl", "run.json")


@pytest.mark.slow
def test_a_worker_with_another_engine_is_refused(address, worker):
    worker(address, "antique", HARNESS_ENGINE=old_engine())
    for command in ((*SWEEP, "far"), (*FUZZ, "fuzz")):
        message = run(*command, "--scheduler", address, code=3).stderr
        assert "worker antique at tcp://127.0.0.1:" in message
        assert "searches differently" in message
    assert journal("far") == []


@pytest.mark.slow
def test_a_worker_with_another_solver_is_refused(tmp_path, address, worker):
    copy = shutil.copytree(ROOT / "harness", tmp_path / "site/harness", ignore=lambda *_: ["__pycache__"])
    with (copy / "search/solver/search.py").open("a") as source:
        source.write("SLICE = 1\n")
    worker(address, "patched", PYTHONPATH=str(copy.parent))
    message = run("prove", "--only", 2, "--out", "far", "--scheduler", address, code=3).stderr
    assert "worker patched at" in message
    assert "is refused: it has fairy-harness" in message


@pytest.mark.slow
def test_a_disagreement_on_a_worker_is_reported_as_a_local_one_is(tmp_path, address, worker):
    engine = scripted_engine(tmp_path, "cheat", nodes=NODES)
    worker(address, "cheated")
    command = ("--only", 0, "--engine", engine.path)
    far = run_json(*SWEEP, "far", *command, "--scheduler", address, code=1)
    assert far["disagreements"][0]["check"] == "illegal-move"
    assert far == run_json(*SWEEP, "near", *command, "--jobs", 1, code=1)


@pytest.mark.slow
def test_ctrl_c_and_the_death_of_the_scheduler_stop_the_searches(tmp_path, worker):
    engine = scripted_engine(tmp_path, "stall", nodes=NODES)
    with scheduler(tmp_path) as (scheduling, address):
        working = worker(address, "stuck", HARNESS_ENGINE=engine.path)
        with stalled_sweep(address, engine) as process:
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=30)
        assert (process.returncode, "Traceback" in errors) == (130, False), errors
        assert all_gone(engine.pids())
        assert working.poll() is None

        with stalled_sweep(address, engine) as process:
            scheduling.kill()
            _, errors = process.communicate(timeout=30)
        assert (process.returncode, "Traceback" in errors) == (3, False), errors
        assert f"lost the scheduler at {address}" in errors
        assert all_gone(engine.pids())


@pytest.mark.slow
def test_a_cluster_without_workers(address, monkeypatch):
    monkeypatch.setattr(cluster, "VACANT_SECONDS", 0)
    assert f"`dask worker {address}`" in run(*SWEEP, "far", "--scheduler", address, code=3).stderr


@pytest.mark.slow
def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        message = run(*SWEEP, "far", "--scheduler", address, code=3).stderr
    assert f"cannot reach a Dask scheduler at {address}" in message


@pytest.mark.parametrize("text", ["", "127.0.0.1", "127.0.0.1:99999", "http://127.0.0.1:0"])
def test_a_malformed_address(text):
    assert "takes an address such as" in refused(*SWEEP, "far", "--scheduler", text)


@pytest.mark.slow
def test_dask_is_needed_only_with_a_scheduler(monkeypatch, address):
    for name in ("dask", "distributed"):
        monkeypatch.setitem(sys.modules, name, None)
    assert "fairy-harness[cluster]" in refused(*SWEEP, "far", "--scheduler", address)
    assert len(run_json(*SWEEP, "near", "--only", 0, "--jobs", 1)["games"]) == 1


@pytest.mark.slow
def test_tables_are_built_by_material_and_equal_local_ones(address, worker, monkeypatch):
    worker(address, "builder")
    for folder, options in {"far": ("--scheduler", address), "near": ()}.items():
        monkeypatch.setenv("HARNESS_TABLES", folder)
        run("solve", *rules("lopsided"), "--ending", "KPvK", *options)
    names = [path.relative_to("near") for path in Path("near").glob("*/*.table.gz")]
    assert len(names) == 3 and same_files(*names)
