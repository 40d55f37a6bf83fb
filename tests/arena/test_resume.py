"""A run that is killed, interrupted or starved of disk loses no finished game."""

import json
import os
import resource
import shutil
import signal
from pathlib import Path

import pytest

from harness.store.folders import locked
from tests.cli import journal, refused, run, spawn
from tests.scripting import all_gone, eventually, scripted_engine
from tests.short_games import ENDGAMES, NODES, full_searches, short_openings

pytestmark = pytest.mark.usefixtures("shared_engines")

SWEEP = ("sweep", "--nodes", NODES, "--openings", "short.txt", "--out")


@pytest.fixture(autouse=True)
def openings(scratch_folder):
    short_openings()


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory, shared_engines):
    folder = tmp_path_factory.mktemp("whole")
    path = short_openings(folder / "short.txt")
    run("sweep", "--nodes", NODES, "--openings", path, "--out", folder / "run", "--jobs", 1)
    return folder / "run"


@pytest.fixture
def whole(finished_run):
    return (finished_run / "games.jsonl").read_bytes()


@pytest.fixture
def games_file(finished_run):
    return Path(shutil.copytree(finished_run, "run"), "games.jsonl")


def resumed():
    run(*SWEEP, "run", "--jobs", 1)
    return Path("run/games.jsonl").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_a_stopped_sweep_resumes_to_the_same_games(tmp_path, finished_run, whole, jobs, stop, code):
    nearly_all = sum(map(full_searches, journal(finished_run))) - 1
    engine = scripted_engine(tmp_path, "stall", after=nearly_all, nodes=NODES)
    with spawn(*SWEEP, "run", "--jobs", jobs, "--engine", engine.path, start_new_session=True) as process:
        assert eventually(lambda: len(journal("run")) >= 2, seconds=90)
        finished = journal("run")
        # A terminal sends Ctrl-C to the whole group. SIGKILL goes to the parent alone, and orphans the rest.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        _, errors = process.communicate(timeout=30)
    assert process.returncode == code
    assert "Traceback" not in errors
    assert all_gone(engine.pids())
    assert journal("run")[: len(finished)] == finished
    assert len(journal("run")) < len(ENDGAMES)
    assert "is another build" in refused(*SWEEP, "run")
    # The scripted engine would stall again, so the run is handed to the default one.
    shutil.copy(finished_run / "run.json", "run")
    assert resumed() == whole


@pytest.mark.slow
def test_a_full_disk_loses_nothing_finished(whole):
    def cap_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(whole) - 100,) * 2)

    with spawn(*SWEEP, "run", "--jobs", 1, preexec_fn=cap_file_size) as process:
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 2
    assert "cannot write run/games.jsonl" in errors
    assert len(journal("run")) == len(ENDGAMES) - 1
    assert resumed() == whole


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-40], lambda data: data[:-1], lambda data: data[:-40] + b"\0" * 40, lambda data: b""],
    ids=["torn", "no newline", "zeros", "emptied"],
)
def test_a_torn_last_line_is_survived(whole, games_file, damage):
    games_file.write_bytes(damage(whole))
    assert resumed() == whole


def test_damage_elsewhere_is_named_and_left_as_it_is(whole, games_file):
    damaged = b"{oops\n" + whole
    games_file.write_bytes(damaged)
    assert "games.jsonl, line 1: not valid JSON" in refused(*SWEEP, "run")
    assert games_file.read_bytes() == damaged


def test_an_edited_result_is_not_resumed(whole, games_file):
    games_file.write_bytes(whole.replace(b'"winner":"red"', b'"winner":"black"'))
    assert "but the referee finds Red wins" in run(*SWEEP, "run", code=1).stderr


def test_an_unfinished_game_is_not_taken_for_a_draw(games_file):
    game = {**journal("run")[0], "moves": [], "searches": [], "winner": None, "reason": "unfinished"}
    games_file.write_text(json.dumps(game) + "\n")
    assert "game 0 is unfinished" in refused(*SWEEP, "run")


def test_a_folder_that_another_process_is_writing_is_refused():
    with locked(Path("run")), spawn(*SWEEP, "run") as process:
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 2
    assert "another process is writing" in errors
