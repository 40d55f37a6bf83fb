"""A run that is killed, interrupted or starved of disk loses no finished game."""

import os
import resource
import signal
from pathlib import Path

import pytest

from harness.store.folders import locked
from tests.cli import journal, refused, run, spawn
from tests.scripting import all_gone, eventually, scripted_engine

NODES = 333
SWEEP = ("sweep", "--nodes", NODES, "--only", "2,3,4,5,6,7", "--out")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    run(*SWEEP, folder, "--jobs", 1)
    return (folder / "games.jsonl").read_bytes()


def resumed():
    run(*SWEEP, "run", "--jobs", 1)
    return Path("run/games.jsonl").read_bytes()


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_a_stopped_sweep_resumes_to_the_same_games(tmp_path, whole, jobs, stop, code):
    honest = scripted_engine(tmp_path, "honest")
    run(*SWEEP, "counted", "--jobs", 1, "--engine", honest.path)
    nearly_all = honest.commands().count(f"go nodes {NODES}") - 2
    engine = scripted_engine(tmp_path, "stall", after=nearly_all, nodes=NODES)
    with spawn(*SWEEP, "run", "--jobs", jobs, "--engine", engine.path, start_new_session=True) as process:
        assert eventually(lambda: len(journal("run")) >= 2)
        finished = journal("run")
        # A terminal sends Ctrl-C to the whole group. SIGKILL goes to the parent alone, and orphans the rest.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        _, errors = process.communicate(timeout=30)
    assert process.returncode == code
    assert "Traceback" not in errors
    assert all_gone(engine.pids())
    assert journal("run")[: len(finished)] == finished
    assert len(journal("run")) < 6
    assert resumed() == whole


def test_a_full_disk_loses_nothing_finished(whole):
    def cap_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(whole) - 100,) * 2)

    with spawn(*SWEEP, "run", "--jobs", 1, preexec_fn=cap_file_size) as process:
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 2
    assert "cannot write run/games.jsonl" in errors
    assert len(journal("run")) == 5
    assert resumed() == whole


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-40], lambda data: data[:-1], lambda data: data[:-40] + b"\0" * 40, lambda data: b""],
    ids=["torn", "no newline", "zeros", "emptied"],
)
def test_a_torn_last_line_is_survived(whole, damage):
    Path("run/games.jsonl").write_bytes(damage(resumed()))
    assert resumed() == whole


def test_damage_elsewhere_is_named_and_left_as_it_is():
    damaged = b"{oops\n" + resumed()
    Path("run/games.jsonl").write_bytes(damaged)
    assert "games.jsonl, line 1: not valid JSON" in refused(*SWEEP, "run")
    assert Path("run/games.jsonl").read_bytes() == damaged


def test_an_edited_result_is_not_resumed():
    Path("run/games.jsonl").write_bytes(resumed().replace(b'"winner":"red"', b'"winner":"black"'))
    assert "but the referee finds Red wins" in run(*SWEEP, "run", code=1).stderr


def test_a_folder_that_another_process_is_writing_is_refused():
    with locked(Path("run")), spawn(*SWEEP, "run") as process:
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 2
    assert "another process is writing" in errors
