"""train --nnue, and the engine with a net in each command."""

import errno
import json
import time
from pathlib import Path

import pytest

from harness import load_variant
from harness.analysis.pairs import DRAW, LOSS, WIN, Score
from harness.errors import EngineError
from harness.experiments.nnue import games, train
from harness.experiments.nnue.games import Duel
from harness.experiments.setup import Setup
from harness.players.nets import Net
from harness.players.nnue import nnue_file
from harness.players.spec import PlayerSpec
from harness.search.nnue.inputs import nnue_inputs
from harness.search.nnue.weights import random_weights
from tests.cli import journal, refused, run, run_json, spawn, write

RULES = ("--ini", "my.ini", "--variant", "Tiny")
TRAIN = ("train", "--nnue", *RULES, "--nodes", 30, "--jobs", 1, "--out", "net")
FILE = Path("net/Tiny.nnue")
STANZA = "[Tiny:antichess]\nmaxRank = 5\nmaxFile = d\ndoubleStep = false\npromotionRegionWhite = *5\n"
STANZA += "startFen = rnbk/pppp/4/PPPP/RNBK w - - 0 1\n"


@pytest.fixture(autouse=True)
def stanza():
    write("my.ini", STANZA)


@pytest.fixture
def duels(monkeypatch):
    """Sets the result of every duel's games: against the classical evaluation, and against the best net."""
    results = {False: WIN, True: WIN}

    def duel(regimen, net, other, seed):
        score = Score(tuple((number // 2, results[bool(other)]) for number in range(100)))
        return Duel(other and other.digest, score, [])

    monkeypatch.setattr(train, "duel", duel)
    return lambda classical, best=WIN: results.update({False: classical, True: best})


def random_net(name, variant, seed=0):
    return write(name, b"".join(nnue_file(Net(random_weights(nnue_inputs(variant), seed)), variant)))


@pytest.mark.slow
def test_a_net_is_kept_only_if_it_beats_the_classical_evaluation_and_the_best(duels):
    duels(DRAW)
    result = run_json(*TRAIN, "--games", 10)
    assert (result["nnue"], result["elo"]["value"]) == (None, 0) and not FILE.exists()
    assert "no file is written" in run(*TRAIN, "--games", 10).stdout
    duels(WIN)
    assert run_json(*TRAIN, "--games", 20)["nnue"] == str(FILE)
    first = FILE.read_bytes()
    for games_, results in [(30, (WIN, DRAW)), (40, (LOSS, WIN))]:
        duels(*results)
        assert run_json(*TRAIN, "--games", games_)["elo"]["low"] > 0 and FILE.read_bytes() == first
    duels(WIN, WIN)
    curve = run_json(*TRAIN, "--games", 50)["curve"]
    assert [point["trial"]["kept"] for point in curve] == [False, True, False, False, True]
    assert FILE.read_bytes() != first
    assert [game["id"] for game in journal("net", "games-00000.jsonl")] == list(range(50))
    assert str(FILE) in refused("match", "learned:1k:net", "random", *RULES)


@pytest.mark.slow
def test_a_file_that_could_not_be_written_is_written_on_resuming(duels, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")
        yield

    with monkeypatch.context() as patch:
        patch.setattr(train, "nnue_file", full)
        assert "No space" in refused(*TRAIN, "--games", 5)
    assert not list(Path("net").glob("*.nnue*"))
    assert run_json(*TRAIN, "--games", 5)["nnue"] == str(FILE) and FILE.exists()


@pytest.mark.slow
def test_training_learns_and_survives_a_kill():
    command = (*TRAIN, "--jobs", 2, "--games", 600)
    with spawn(*command) as process:
        while len(journal("net", "games-00000.jsonl")) < 100:
            assert process.poll() is None
            time.sleep(0.05)
    result = run_json(*command)
    # With random weights, a net loses nearly every game.
    assert result["games"] == 600 and result["elo"]["value"] > -200
    assert [game["id"] for game in journal("net", "games-00000.jsonl")] == list(range(600))


def test_stored_games_are_learned_from_if_the_rules_are_the_same(monkeypatch):
    monkeypatch.setattr(games, "DUEL_PAIRS", 1)
    run("selfplay", *RULES, "--nodes", "100,200,300", "--jobs", 1, "--out", "games")
    own = run_json(*TRAIN, "--games", 1, "--out", "alone")["positions"]
    first = run_json(*TRAIN, "--games", 1, "--games-from", ".")
    assert first["positions"] > own + 3
    # It resumes although the folder now holds more, and learns from nothing twice.
    again = run_json(*TRAIN, "--games", 2, "--games-from", ".")
    assert [point["games"] for point in again["curve"]] == [1, 2]
    assert len(json.loads(Path("net/training.json").read_text())["studied"]) == 2
    assert len(run_json("replay", "net")["games"]) == 2
    assert "is part of the run" in refused("export", "games", "--format", "csv", "--out", "net/weights.gz")
    assert "nothing to show of a run of train" in refused("report", "net")
    assert "other rules: the variant is" in refused("train", "--nnue", "--games-from", "games")
    run("match", "random", "random", *RULES, "--games", 2, "--jobs", 1, "--out", "chance")
    assert "no games to learn from" in refused(*TRAIN, "--games-from", "chance")


def test_what_cannot_be_trained_is_refused_at_once():
    assert "Fairy-Stockfish" in refused("train", "--nnue", "--variant", "flipxiangqi")
    write(
        "empty.ini",
        "[empty:Tiny]\nstartFen = 4/4/4/4/4[NNnn] w\npieceDrops = true\nextinctionValue = none\n" + STANZA,
    )
    assert "the board starts empty" in refused("train", "--nnue", "--ini", "empty.ini", "--variant", "empty")
    write(
        "big.ini", "[big:shogi]\nmaxFile = l\nmaxRank = 10\nstartFen = k11/12/12/12/12/12/12/12/12/K11[R] w\n"
    )
    assert "the engine has room for" in refused("train", "--nnue", "--ini", "big.ini", "--variant", "big")
    write(
        "big.ini", "[big:shogi]\nmaxFile = k\nmaxRank = 10\nstartFen = k10/11/11/11/11/11/11/11/11/K10[R] w\n"
    )
    assert "the limit is 256 MB" in refused("train", "--nnue", "--ini", "big.ini", "--variant", "big")
    write("own.ini", "[own:gardner]\nreferee = engine\n")
    assert "the referee has checked" in refused("train", "--nnue", "--ini", "own.ini", "--variant", "own")
    assert "--games-from needs --nnue" in refused("train", "--games-from", ".")
    assert "not for --nnue" in refused(*TRAIN, "--for-proofs")
    assert not Path("runs").exists()


@pytest.mark.slow
def test_a_sweep_with_a_net_is_another_run_and_is_reported_apart():
    net, sweep = random_net("antixiangqi.nnue", load_variant()), ("sweep", "--only", "1,2", "--jobs", 1)
    run(*sweep, "--nodes", 200, "--out", "all/classical")
    with_net = (*sweep, "--player", f"engine:200,option.EvalFile={net}", "--out", "all/net")
    text = run(*with_net).stdout
    digest = json.loads(Path("all/net/run.json").read_text())["settings"]["eval_file"]
    assert f"by the engine with the net {digest[:8]}" in text
    assert journal("all/net")[0]["searches"] != journal("all/classical")[0]["searches"]
    run("report", "all")
    assert f"The engine with the net {digest[:8]}" in Path("all/report.md").read_text()
    assert "are left out" in run("table", "all").stderr
    random_net(net, load_variant(), seed=1)
    assert "its file has changed" in refused(*with_net)


def test_analyse_uses_the_net_or_says_why_not():
    net = random_net("Tiny.nnue", load_variant("Tiny", "my.ini"))
    command = ("analyse", *RULES, "--nodes", 1, "--budget", 0)
    assert (
        run_json(*command, "--player", f"engine:option.EvalFile={net}")["moves"]
        != run_json(*command)["moves"]
    )
    assert "No such file" in refused(*command, "--player", "engine:option.EvalFile=Tiny-2.nnue")
    assert "takes only its nodes" in refused(*command, "--player", "engine:option.Threads=2")
    assert "did not load" in refused("play", *RULES, "--port", 0, "--net", write(net, b"no net"))


def test_a_net_that_is_replaced_during_a_run_is_never_played_with():
    variant = load_variant("Tiny", Path("my.ini"))
    net = random_net("Tiny.nnue", variant)
    vetted = Setup().player(PlayerSpec.parse(f"engine:20,option.EvalFile={net}"), variant).engine
    with vetted.start(variant) as running:
        running.get_ready(fresh_process=False)
        random_net("Tiny.nnue", variant, seed=1)
        for start in (lambda: running.get_ready(fresh_process=True), lambda: vetted.start(variant)):
            with pytest.raises(EngineError, match="not the one that this run began with"):
                start()
        random_net("Tiny.nnue", variant)
        running.get_ready(fresh_process=True)


def test_a_match_names_its_net_and_is_not_resumed_with_another():
    variant = load_variant("Tiny", Path("my.ini"))
    net = random_net("Tiny.nnue", variant)
    match = "match", f"engine:20,name=new,option.EvalFile={net}", "random", *RULES, "--games", 1, "--jobs", 1
    (digest,) = run_json(*match, "--out", "match")["eval_files"]["new"]
    assert f"new evaluates with the net {digest[:8]}." in Path("match/summary.txt").read_text()
    random_net("Tiny.nnue", variant, seed=1)
    assert "its file has changed" in refused(*match, "--out", "match")
