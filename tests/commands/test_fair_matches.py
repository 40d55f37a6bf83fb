"""What could decide a match besides the players' strength: forced moves, crashes, processes and rebuilds."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.vetting import vet
from harness.errors import EngineError
from harness.game import Game
from harness.rules.catalog import load_variant
from tests.cli import CASES, journal, refused, run, run_json, write
from tests.scripting import scripted_engine, shell_script

TWO = ("--games", 2, "--jobs", 1, "--out", "run")
BRIEF = ("--ini", "my.ini", "--variant", "brief", "--opening-plies", 2)
FORCED = ("match", "engine:2k", "engine:1k", "--openings", CASES / "forced-run.pgn", *TWO)
PATIENT = ("--time-margin", 30_000)


@pytest.fixture(autouse=True)
def stanzas(scratch_folder):
    newer = "[newer:gardner]\nreferee = engine\naKeyOfANewerBuild = true\n"
    write("my.ini", f"[brief:gardner]\nnMoveRule = 1\n{newer}")


def results():
    return [(game["winner"], game["reason"]) for game in journal("run")]


def test_forced_moves_have_no_score_and_draw_no_game():
    run(*FORCED, "--draw", "movenumber=0,movecount=2,score=10")
    assert results() == [("red", "extinction")] * 2
    record, game, free = journal("run")[0], Game(), []
    for ply, move in enumerate(record["moves"], 1):
        if ply > len(record["opening"]) and len(game.legal_moves()) > 1:
            free.append(ply)
        game.push(move)
    assert [search["ply"] for search in record["searches"]] == free
    assert len(free) < len(record["moves"]) - len(record["opening"])


def test_a_side_whose_moves_are_all_forced_resigns():
    run(*FORCED, "--resign", "movecount=2,score=600")
    assert results() == [("red", "adjudicated-win")] * 2


def test_a_game_stored_with_level_scores_for_its_forced_moves_resumes():
    run(*FORCED)
    first = journal("run")[0]
    plies = range(len(first["opening"]) + 1, len(first["moves"]) + 1)
    first["searches"] = [{"ply": ply, "score": "cp 0", "depth": 1} for ply in plies]
    write("run/games.jsonl", json.dumps(first) + "\n")
    assert run_json(*FORCED)["games"] == 2 and journal("run")[0] == first


@pytest.mark.slow
@pytest.mark.parametrize(
    ("behaviour", "limit"), [("crash-in-time", "tc=60"), ("crash-after-move", "movetime=1")]
)
def test_an_engine_that_crashes_loses_that_game_and_plays_the_next(tmp_path, behaviour, limit):
    script = scripted_engine(tmp_path, behaviour)
    players = f"engine:{limit},depth=1,cmd={script.path},name=frail", "random"
    result = run("match", *players, "--variant", "gardner", *TWO, *PATIENT)
    assert results() == [("black", "crash"), ("red", "crash")]
    assert "frail loses game 1" in result.stderr and "status 7" in result.stderr
    pgn = run("export", "run").stdout
    assert pgn.count('[Termination "abandoned"]') == 2
    for path in ("run", write("run.pgn", pgn)):
        assert [game["reason"] for game in run_json("replay", path)["games"]] == ["crash"] * 2
    run("report", "run")


def test_an_untimed_game_cannot_have_ended_in_a_crash():
    run("match", "random", "random", *TWO)
    game = journal("run")[0]
    game |= {"moves": game["moves"][:2], "winner": "red", "reason": "crash"}
    write("run/games.jsonl", json.dumps(game) + "\n")
    assert "the record says" in run("replay", "run", code=1).stderr


@pytest.mark.slow
def test_movetime_is_enforced(tmp_path):
    late = f"engine:movetime=50,cmd={scripted_engine(tmp_path, 'slow').path}"
    assert run_json("match", late, "random", "--variant", "gardner", *TWO)["time_margin"] == 100
    assert results() == [("black", "time-out"), ("red", "time-out")]
    assert '[WhiteTimeControl "0.05/move"]' in run("export", "run").stdout


def timed_searches(script):
    """The arguments of each timed `go`, by the process that got it."""
    found = {}
    for line in (script.folder / "timed").read_text().splitlines():
        pid, _, command = line.partition(" ")
        found.setdefault(pid, set()).add(command)
    return list(found.values())


@pytest.mark.slow
def test_the_processes_of_one_build_play_for_both_players(tmp_path):
    script = scripted_engine(tmp_path, "honest")
    run("match", "engine:movetime=1", "engine:movetime=2", "--engine", script.path, *BRIEF, *TWO, *PATIENT)
    assert timed_searches(script) == [{"go movetime 1", "go movetime 2"}] * 2


@pytest.mark.slow
def test_a_build_that_meets_another_has_a_new_process_for_each_game(tmp_path):
    script = scripted_engine(tmp_path, "honest")
    run("match", f"engine:movetime=1,cmd={script.path}", "engine:1", *BRIEF, *TWO, *PATIENT)
    assert timed_searches(script) == [{"go movetime 1"}] * 2


def rebuild(script, **changes):
    path = script.folder / "script.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.slow
def test_a_build_behind_a_wrapper_is_not_given_the_games_of_one_that_searches_otherwise(tmp_path):
    script = scripted_engine(tmp_path, "honest")
    command = ("match", f"engine:50:{script.path}", "random", *BRIEF, *TWO)
    run(*command)
    run(*command)
    rebuild(script, behaviour="shallow-when-deep")
    assert "is another build" in refused(*command)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows what a wrapper runs")
def test_a_build_behind_a_wrapper_is_known_by_its_file_though_it_searches_alike(tmp_path):
    *python, host, module = EngineSpec().command()
    program, variant = write(tmp_path / "program.py", Path(host).read_text()), load_variant("gardner")
    line = f'tee -a {tmp_path}/log | {shlex.join([*python, str(program), module])} "$@"'
    spec = EngineSpec(shell_script(tmp_path / "wrapper", line))
    before = vet(spec, variant)
    with Engine(spec, variant) as engine:
        engine.get_ready(fresh_process=True)
        engine.get_ready(fresh_process=True)
        write(program, program.read_text() + "# Built again.\n")
        with pytest.raises(EngineError, match="rebuilt while in use"):
            engine.get_ready(fresh_process=True)
    after = vet(spec, variant)
    assert before.fingerprint == after.fingerprint and before.build != after.build


@pytest.mark.slow
def test_a_binary_that_knows_a_new_key_referees_by_it(tmp_path, monkeypatch):
    path, newer = scripted_engine(tmp_path, "newer").path, ("--ini", "my.ini", "--variant", "newer")
    assert "aKeyOfANewerBuild" in refused("match", "engine:50", "engine:50", *newer, *TWO)
    book = write("book.txt", "b1c3\n")
    result = run_json("match", f"engine:50:{path}", f"engine:20:{path}", *newer, "--openings", book, *TWO)
    assert (result["refereed_by"], result["draws"], result["endings"]) == ("engine", 2, {"engine-ruling": 2})
    monkeypatch.setenv("HARNESS_ENGINE", path)
    assert {game["fen"].split()[-2] for game in run_json("replay", "run")["games"]} == {"2"}


@pytest.mark.slow
def test_a_round_robin_spares_a_users_summary_and_starts_anew_on_request():
    command = ("match", "engine:1", "engine:2", "random", *BRIEF, *TWO)
    write("run/summary.txt", "mine")
    assert "summary.txt" in refused(*command)
    assert [path.name for path in Path("run").iterdir()] == ["summary.txt"]
    Path("run/summary.txt").unlink()
    run(*command)
    run(*command, "--fresh", "--seed", 1)
    assert len(list(Path("run").glob("*.old-1"))) == 3
