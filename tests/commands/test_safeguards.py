"""Nothing wrong is kept, and nothing stored is lost."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from harness import Game, Side, load_variant
from harness.engine.replies import read_search
from harness.engine.spec import EngineSpec
from harness.rules.sampling import random_fen
from harness.search.solver.prover import prove
from harness.store.header import digest, read_spec
from tests.cli import CASES, COMMAND, REPORTS, journal, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

RANDOM = ("match", "random", "random", "--games", 4, "--jobs", 1)


def build(remark):
    """An engine that searches as the default one does, in a file of its own."""
    path = write("engine", f'#!/bin/sh\n# {remark}\nexec {" ".join(EngineSpec().command())} "$@"\n')
    path.chmod(0o755)
    return ("match", "engine:50:./engine", "random", "--games", 2, "--jobs", 1)


@pytest.mark.slow
def test_a_rebuilt_engine_gets_a_new_folder():
    first = run_json(*build("one"))["folder"]
    assert run_json(*build("one"))["folder"] == first != run_json(*build("two"))["folder"]
    assert "is another build" in refused(*build("two"), "--out", first)


@pytest.mark.slow
def test_a_folder_stored_without_a_hash_resumes_and_then_belongs_to_that_build():
    folder = Path(run_json(*build("one"))["folder"])
    stored = json.loads((folder / "run.json").read_text())
    for engine in stored["engines"]:
        del engine["build"]
    write(folder / "run.json", json.dumps(stored))
    folder = folder.rename(f"{str(folder)[:-8]}{digest(read_spec(folder))}")
    assert run_json(*build("two"))["folder"] == run_json(*build("two"))["folder"] == str(folder)
    assert run_json(*build("three"))["folder"] != str(folder)


def test_fresh_starts_anew_and_keeps_the_old_run():
    run(*RANDOM, "--out", "r/a", "--seed", 1)
    old = journal("r/a")
    for _ in range(2):
        run(*RANDOM, "--out", "r/a", "--fresh")
    assert journal("r/a.old-1") == old != journal("r/a") == journal("r/a.old-2")
    assert len(run_json("replay", "r")["games"]) == 4


def test_a_bound_is_not_a_score():
    lines = [
        "info depth 7 score cp 20 nodes 9",
        "info depth 8 score cp 90 lowerbound nodes 99",
        "bestmove a1a2",
    ]
    search = read_search(iter(lines))
    assert (search.score, search.depth, search.last_score) == ("cp 20", 7, "cp 90")
    assert read_search(iter(lines[1:])).score is None


@pytest.mark.slow
def test_redefined_rules_say_so():
    prove_ = ("prove", "--ini", CASES / "redefined.ini", "--budget", "20k", "--jobs", 1, "--out", "r")
    assert run_json(*prove_)["redefined"] and run_json("table", "r")["redefined"]
    (verdict,) = run_json("report", "r")["verdicts"]
    assert (verdict["variant"], verdict["redefined"]) == ("antixiangqi (redefined)", True)
    assert "<title>antixiangqi (redefined): " in Path("r/index.html").read_text()
    assert Path("r/report.md").read_text().startswith("# antixiangqi (redefined): ")
    assert not run_json("perft", 1)["redefined"]


@pytest.mark.slow
def test_table_and_report_choose_alike_between_two_sweeps_at_one_budget():
    for name, budget in (("a", "100k"), ("b", "1M")):
        shutil.copytree(REPORTS / f"antixiangqi/sweep-{budget}", f"r/{name}")
        header = json.loads(Path(f"r/{name}/run.json").read_text())
        write(f"r/{name}/run.json", json.dumps({**header, "settings": {**header["settings"], "nodes": 5}}))
    table = run_json("table", "r")
    assert table["disputed"] and table == run_json("table", "r/b", "r/a")
    assert table["positions"] == run_json("table", "r/a")["positions"]
    run("report", "r")
    text = Path("r/report.md").read_text()
    assert "83 endpoints with no proof: 53 won by Red, 17 won by Black, 13 drawn" in text
    assert "Two sweeps at one budget differ" in text


@pytest.mark.slow
def test_a_headline_counts_a_game_once_and_only_with_its_like():
    run(*RANDOM, "--out", "r/a")
    shutil.copytree("r/a", "r/copy")
    assert run_json("report", "r")["verdicts"][0]["headline"].startswith("4 games: ")
    run("selfplay", "--nodes", "20,30", "--jobs", 1, "--out", "r/engine")
    assert run_json("report", "r")["verdicts"][0]["headline"].startswith("4 games of random: ")


@pytest.mark.slow
@pytest.mark.parametrize("clock", [0, 400])
def test_small_mates_are_proven_with_a_long_clock_or_none(clock):
    plain, rng, proven = load_variant("plainxiangqi"), Random(0), 0
    variant = load_variant("mine", write("my.ini", f"[mine:plainxiangqi]\nnMoveRule = {clock}"))
    fens = [Game(plain, random_fen(plain, rng, (1, 0))).fen().split() for _ in range(25)]
    for fen in ["5k3/9/9/9/9/N8/9/4K4/9/9 w", *(" ".join(fields[:2]) for fields in fens)]:
        if prove(Game(plain, fen), Side.RED, 200_000, 1 << 24)[1]:
            assert prove(Game(variant, fen), Side.RED, 1_000_000, 1 << 24)[1], fen
            proven += 1
    assert proven > 3


def test_a_long_opening_gets_a_result():
    files = ("--ini", CASES / "norep.ini", "--openings", CASES / "long-opening.txt")
    found = run_json("prove", *files, "--variant", "norep", "--budget", "20k", "--jobs", 1)
    assert len(found["outcomes"][0]["opening"]) > 1000


def test_a_damaged_certificate_names_its_remedy():
    command = ("prove", "--only", 82, "--jobs", 1, "--out", "r")
    run(*command)
    certificate = write("r/certificates/82.json.gz", b"\x1f\x8b rubbish")
    assert "Delete this file" in refused(*command)
    certificate.unlink()
    assert run_json(*command)["results"]["proven"] == 1


@pytest.mark.parametrize(
    "target", ["r/games.jsonl", "r/run.json", "r/../r/outcomes.jsonl", "link/games.jsonl"]
)
def test_no_output_replaces_part_of_a_run(target):
    run(*RANDOM, "--out", "r")
    Path("link").symlink_to("r")
    before = {path: path.read_bytes() for path in Path("r").iterdir()}
    assert "is part of the run" in refused("export", "r", "--format", "pgn", "--out", target)
    assert "is part of the run" in refused("prove", "--only", 82, "--export", target)
    assert {path: path.read_bytes() for path in Path("r").iterdir()} == before
    run("export", "r", "--out", "r/games.pgn")


@pytest.mark.slow
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["endpoints", "--json"], ["export", CASES / "latin-1.pgn", "--encoding", "latin-1"]],
)
def test_a_full_disk_and_a_closed_pipe(arguments, unbuffered):
    def ended(stdout):
        environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        done = subprocess.run(
            [*COMMAND, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True, env=environment
        )
        return done.returncode, done.stderr

    with Path("/dev/full").open("w") as full:
        assert ended(full) == (2, "Error: cannot write the output: No space left on device.\n")
    reader, writer = os.pipe()
    os.close(reader)
    assert ended(writer) == (141, "")
    os.close(writer)


def test_progress_is_silent_where_stderr_is_no_terminal():
    assert run(*RANDOM, "--json").stderr.strip().startswith("The results are in")


def test_a_worker_on_another_python_is_refused_by_name(monkeypatch):
    import pickle
    from types import SimpleNamespace

    import distributed

    from harness.workers import cluster

    monkeypatch.setattr(distributed, "get_worker", lambda: SimpleNamespace(name="w", address="w"))
    # The standard pickle cannot hold bytecode.
    task = pickle.loads(pickle.dumps(cluster._portable("3.99", "", "", b"")))
    assert task() == ("w", f"it has Python {cluster.PYTHON}, and the run has Python 3.99")
