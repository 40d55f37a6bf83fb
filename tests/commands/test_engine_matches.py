"""Matches as an engine's author plays them: clocks, options, nets, other engines and several players."""

import io
import os
import re
import shutil
import struct
import subprocess
from itertools import takewhile
from pathlib import Path

import chess.pgn
import pytest

from harness import api
from harness.players.spec import PlayerSpec
from harness.workers import progress
from tests.cli import journal, refused, run, run_json, spawn, write
from tests.scripting import eventually, scripted_engine, shell_script

STOCKFISH = shutil.which("stockfish", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
needs_stockfish = pytest.mark.skipif(not STOCKFISH, reason="stockfish is neither on PATH nor in /usr/games")

BRIEF = ("--ini", "my.ini", "--variant", "brief", "--opening-plies", 2, "--jobs", 1)
TWO = ("--games", 2, "--out", "run")
FROM_START = ("--opening-plies", 0, "--jobs", 1, *TWO)
SOON = ("--draw", "movenumber=3,movecount=1,score=100000")


@pytest.fixture(autouse=True)
def stanza(scratch_folder):
    write("my.ini", "[brief:gardner]\nnMoveRule = 2\n")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("engine:nodes=5000", "engine:5k"),
        ("engine:nodes=5k,cmd=/a,b/c", "engine:5k:c"),
        ("engine:5k:/x=y,z=w/sf", "engine:5k:sf"),
        ("engine:5k, name=mine", "mine"),
        ("engine:TC=40/1:00+0.10,option.Hash=16", "engine:tc=40/60+0.1,option.Hash=16"),
        ("engine:depth=3,option.EvalFile=/home/me/a.nnue", "engine:depth=3,option.EvalFile=a.nnue"),
    ],
)
def test_players_names(text, name):
    assert PlayerSpec.parse(text).name == name


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("name=x", "needs a limit"),
        ("tc=fast", "not a time control"),
        ("tc=0", "not a time control"),
        ("node=5", "nodes"),
        ("depth=1,depth=2", "twice"),
        ("depth=1,option.Hash=1\ngo infinite", "one line"),
        ("depth=1,option.Hsah=16", "has no option 'Hsah'. Did you mean Hash"),
        ("depth=1,option.Threads=0", "from 1 to"),
        ("depth=1,option.Ponder=maybe", "true or false"),
        ("depth=1,option.UCI_Variant=chess", "--variant"),
        ("depth=1,option.EvalFile=brief-absent.nnue", "did not load"),
        ("depth=1,option.EvalFile=my.ini", "did not load"),
        ("depth=1,option.Use NNUE=true", "did not load"),
    ],
)
def test_a_bad_player_is_refused(settings, words):
    assert words in refused("match", f"engine:{settings}", "random", *BRIEF)
    assert not Path("runs").exists()


def blank_net(inputs):
    """A net of zeros, in the engine's format."""
    stack = struct.pack("<I", 0x633376CA) + bytes(16 * (4 + 1024) + 32 * (4 + 32) + 4 + 32)
    first = struct.pack("<I", 0x5F2348B8) + bytes(1024 + inputs * (1024 + 32))
    return struct.pack("<III", 0x7AF32F20, 0x3C103E72, 0) + first + stack * 8


@pytest.mark.slow
def test_a_net_is_used_and_is_part_of_the_player():
    net = write("gardner-é.nnue", blank_net(25 * 25 * 11))
    player = f"engine:depth=1,option.EvalFile={net}"
    command = ("match", player, "engine:depth=1", "--variant", "gardner", *FROM_START, *SOON)
    run(*command)
    with_net, without = (game["searches"][0]["score"] for game in journal("run"))
    assert with_net == "cp 0" != without
    net.write_bytes(net.read_bytes()[:-1] + b"\1")
    assert "holds another run" in refused(*command)


@pytest.mark.slow
def test_options_reach_only_their_player(tmp_path):
    one, other = (scripted_engine(tmp_path, "honest") for _ in range(2))
    players = f"engine:depth=2,cmd={one.path},option.threads=2,option.Hash=16", f"engine:50:{other.path}"
    result = run("match", *players, *BRIEF, *TWO, "--jobs", 64)
    assert {"setoption name Threads value 2", "setoption name Hash value 16", "go depth 2"} <= set(
        one.commands()
    )
    assert "setoption name Hash value 16" not in other.commands()
    assert "64 jobs of 2 threads exceed" in result.stderr and "cannot be repeated exactly" in result.stdout


@pytest.mark.slow
def test_a_timed_game_keeps_the_table_and_exports_its_times(tmp_path):
    script = scripted_engine(tmp_path, "slow-to-get-ready")
    timed = f"engine:tc=0.2+0.02,name=quick,cmd={script.path},option.Move Overhead=20"
    result = run_json("match", timed, "engine:tc=4/1,name=Ünï", *BRIEF, *TWO, "--time-margin", 1000)
    assert (result["a"], result["repeatable"], result["time_margin"]) == ("quick", False, 1000)
    assert "time-out" not in result["endings"]
    commands = script.commands()
    clocked = [line for line in commands if line.startswith("go wtime")]
    assert clocked[0] == "go wtime 220 winc 20 btime 1000 binc 0"
    first_game = takewhile("uci".__ne__, commands[commands.index(clocked[0]) :])
    assert "ucinewgame" not in first_game
    pgn = run("export", "run").stdout
    assert '[White "quick"]\n[Black "Ünï"]' in pgn and '[BlackTimeControl "4/1"]' in pgn
    assert len(re.findall(r"\{[-+](?:\d+\.\d\d|M\d+)/\d+ \d\.\d{3}s\}", pgn)) >= len(clocked)
    again = run_json("replay", write("again.pgn", pgn))["games"]
    assert [game["moves"] for game in again] == [game["moves"] for game in journal("run")]


@pytest.mark.slow
@pytest.mark.parametrize("behaviour", ["slow", "silent"])
def test_an_engine_that_oversteps_loses_on_time(tmp_path, behaviour):
    late = f"engine:tc=0.5,cmd={scripted_engine(tmp_path, behaviour).path}"
    result = run_json("match", late, "random", "--variant", "chess", *FROM_START)
    assert (result["losses"], result["endings"]) == (2, {"time-out": 2})
    pgn = run("export", "run").stdout
    assert chess.pgn.read_game(io.StringIO(pgn)).headers["Termination"] == "time forfeit"
    games = Path("run/games.jsonl")
    games.write_text(games.read_text().replace('"winner":"black"', '"winner":"red"'))
    assert "the record says" in run("replay", "run", code=1).stderr


@pytest.mark.slow
def test_a_timed_match_survives_a_kill():
    command = ("match", "engine:tc=0.2+0.01", "engine:movetime=10", *BRIEF, "--games", 12, "--out", "run")
    with spawn(*command) as process:
        assert eventually(lambda: journal("run"), 60)
        process.kill()
    kept = journal("run")
    assert run_json(*command)["games"] == 12 > len(kept) and journal("run")[: len(kept)] == kept


@pytest.mark.slow
def test_kept_tables_are_separate_and_the_games_repeat():
    command = ("match", "engine:300", "engine:200", *BRIEF, "--games", 4, "--keep-hash")
    assert run_json(*command, "--out", "one")["repeatable"]
    run(*command, "--out", "two", "--jobs", 2)
    assert journal("one") == journal("two")
    assert "keep_hash" in refused(*command[:-1], "--out", "one")


def test_adjudicated_games_are_marked():
    book = write("book.epd", "4k3/8/8/8/8/8/PPP5/R3K3 w - - 0 1;\n4k3/8/8/p7/P7/8/8/4K3 w - - 0 1;\n")
    rules = ("--resign", "movecount=2,score=400", "--draw", "movenumber=3,movecount=2,score=200")
    command = ("engine:300", "engine:200", "--variant", "chess", "--openings", book, "--jobs", 1, *rules)
    assert "and not the rules, ended 4 games" in run("match", *command, "--games", 4, "--out", "run").stdout
    ends = [("red", "adjudicated-win", 4)] * 2 + [(None, "adjudicated-draw", 6)] * 2
    for path in ("run", write("run.pgn", run("export", "run").stdout)):
        assert [(g["winner"], g["reason"], g["plies"]) for g in run_json("replay", path)["games"]] == ends
    assert Path("run.pgn").read_text().count('[Termination "adjudication"]') == 4
    assert "must be engines" in refused("match", "random", "engine:1k", *rules)


def test_a_book_is_shuffled_by_the_seed():
    book = write("book.txt", "\n".join(f"{file}2{file}3" for file in "abcde"))

    def order(*options):
        command = ("match", "random", "random", *BRIEF[:4], "--openings", book, "--games", 10, "--jobs", 1)
        return [game["opening"] for game in journal(run_json(*command, *options)["folder"])]

    plain, one, other = order(), order("--shuffle"), order("--shuffle", "--seed", 1)
    assert sorted(one) == sorted(other) == plain != one != other == order("--shuffle", "--seed", 1, "--fresh")


def test_a_round_robin_and_a_gauntlet(monkeypatch):
    players = ("engine:nodes=300,name=best", "engine:1", "random")
    result = api.match(*players, variant="gardner", games=2, jobs=1, out="run", opening_plies=2)
    assert [(each["a"], each["b"]) for each in result.matches] == [
        ("best", "engine:1"),
        ("best", "random"),
        ("engine:1", "random"),
    ]
    assert result.standings[-1]["name"] == "random" and result.standings[-1]["elo"]["value"] < 0
    assert sum(row["points"] for row in result.standings) == 6 and "Wins-losses-draws" in str(result)
    run("report", "run")
    assert "Crosstable" in Path("run/report.md").read_text()
    monkeypatch.setattr(progress, "LOG_INTERVAL", 0)
    shown = run("match", *players, "--gauntlet", *BRIEF, "--games", 4, "--sprt", "--sprt-model", "normalized")
    assert re.search(r"2 of 4 games; \+\d -\d =\d, Elo \S+ \(.*\), LLR", shown.stderr)
    assert shown.stdout.count("The SPRT of normalised Elo") == 2


@pytest.mark.slow
def test_two_builds_never_share_a_name(tmp_path):
    one, other = (scripted_engine(tmp_path, "honest").path for _ in range(2))
    result = run_json(
        "match", f"engine:50:{one}", f"engine:50:{other}", *BRIEF, "--games", 2, "--out", "runs/a"
    )
    names = {result["a"], result["b"]}
    assert len(names) == 2 and names == set(journal("runs/a")[0]["players"].values())
    for number, path in enumerate((one, other)):
        run("match", f"engine:50:{path}", "random", *BRIEF, "--games", 2, "--out", f"apart/{number}")
    run("report", "apart")
    assert (
        set(re.findall(r"engine:50:engine[@\w]*", Path("apart/report.md").read_text().replace("\\", "")))
        == names
    )


def test_a_player_against_itself_counts_each_game_once():
    result = run_json("match", "engine:nodes=50,name=a", "engine:nodes=50,name=b", *BRIEF, "--games", 6)
    assert (result["mirrored_pairs"], result["repeated_games"], sum(result["pairs"])) == (3, 3, 3)


@pytest.mark.slow
@pytest.mark.parametrize(("behaviour", "unchecked"), [("ranks-from-zero", 2), ("only-searches", 4)])
def test_a_xiangqi_engine_that_counts_ranks_from_0(tmp_path, behaviour, unchecked):
    player = f"engine:nodes=50,name=zero,cmd={scripted_engine(tmp_path, behaviour).path}"
    result = run_json("match", player, "engine:50", "--variant", "xiangqi", *FROM_START, *SOON)
    assert result["unchecked"] == {"zero": ["board", "moves", "goal", "fingerprint"][-unchecked:]}
    assert [len(game["moves"]) for game in journal("run")] == [6, 6]
    assert "cannot play antixiangqi" in refused("match", player, "random")


@pytest.mark.slow
@needs_stockfish
def test_stockfish_plays_chess_and_nothing_else():
    player = f"engine:nodes=500,cmd={STOCKFISH}"
    result = run("match", player, "engine:100", "--variant", "chess", "--jobs", 1, *TWO)
    assert "not made: goal, fingerprint" in " ".join(result.stdout.split())
    assert run_json("replay", "run")["games"][0]["winner"] == "red"
    assert (
        run_json("match", player, "random", "--variant", "fischerandom", "--games", 2, "--jobs", 1)["wins"]
        == 2
    )
    for variant in ("atomic", "xiangqi"):
        assert f"cannot play {variant}" in refused("match", player, "random", "--variant", variant)


@needs_stockfish
def test_stockfish_must_load_its_net():
    subprocess.run([STOCKFISH], input=b"export_net mine.nnue\nquit\n", capture_output=True, check=True)
    command = (
        "match",
        f"engine:depth=1,cmd={STOCKFISH},option.EvalFile=mine.nnue",
        "random",
        "--variant",
        "chess",
    )
    run(*command, *FROM_START)
    write("mine.nnue", b"damaged")
    assert "did not load 'mine.nnue'" in refused(*command)


def test_an_illegal_move_of_another_engine_stops_the_match():
    replies = "uci) echo uciok;; isready) echo readyok;; go*) echo bestmove e2e4;;"
    path = shell_script(Path("stuck").absolute(), f"while read line; do case $line in {replies} esac; done")
    result = run("match", f"engine:1:{path}", "random", "--variant", "chess", *FROM_START, code=1)
    assert "answered 'e2e4'" in result.stderr and not journal("run")


@pytest.mark.slow
def test_games_that_differ_all_count_though_their_opening_is_the_same():
    weak = "engine:nodes=100,option.Skill Level=0"
    result = run_json("match", weak, "engine:100", "--variant", "gardner", *FROM_START, "--games", 6)
    different = {
        str([one["moves"], two["moves"]]) for one, two in zip(*[iter(journal("run"))] * 2, strict=True)
    }
    assert sum(result["pairs"]) == len(different) > 1 and not result["repeatable"]


@pytest.mark.slow
def test_two_builds_keep_their_marks_throughout_a_tournament(tmp_path):
    builds = [f"engine:50:{scripted_engine(tmp_path, 'honest').path}" for _ in range(2)]
    result = run_json("match", "random", *builds, *BRIEF, *TWO)
    exported = set(re.findall(r'\[White "(.*)"\]', run("export", "run").stdout))
    assert exported == {row["name"] for row in result["standings"]} and len(exported) == 3
