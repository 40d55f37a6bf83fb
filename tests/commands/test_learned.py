"""train, the learned player in each command, and guided proofs."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest

from harness import Game, Side, api, load_variant, shipped
from harness.arena.books import SOUND_MARGIN, SoundOpening
from harness.engine.replies import centipawns
from harness.experiments import guided_proof
from harness.players.learned import LearnedPlayer
from harness.players.nets import find_net
from harness.rules.sampling import random_fen
from harness.search.exact.retrograde import build_in_memory
from harness.search.exact.shelf import Shelf
from harness.search.solver.search import ProofSearch
from tests.cli import journal, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

NET = shipped.NETS / "antixiangqi"
ONE = ("--jobs", 1)


@pytest.mark.slow
def test_training_learns_resumes_and_plays_only_its_own_rules():
    rules = ("--ini", write("my.ini", "[greedy:gardner]\nmustCapture = true\n"), "--variant", "greedy")
    command = ("train", *rules, *ONE, "--nodes", 200, "--out", "net")
    first = run_json(*command, "--games", 20)
    before = Path("net/weights.gz").read_bytes()
    assert run_json(*command, "--games", 20) == first and Path("net/weights.gz").read_bytes() == before
    more = run_json(*command, "--games", 1500, "--jobs", 2)
    assert [point["games"] for point in more["curve"]] == [20, 1500] and more["positions"] > 10 * first[
        "positions"
    ]
    assert run_json("match", "learned:4k:net", "random", *rules, *ONE)["wins"] >= 17
    assert "is for greedy, and not for antixiangqi" in refused("match", "learned:1k:net", "random")
    write("my.ini", "[greedy:gardner]\nmustCapture = false\n")
    assert "mustCapture is 'true' there" in refused("match", "learned:1k:net", "random", *rules)


def test_bad_nets_and_rules_are_refused_by_name():
    assert "stall is" in refused("match", f"learned:1k:{NET}", "random", "--stall", "fewer-pieces")
    assert "no net is shipped for gardner" in refused("match", "learned:1k", "random", "--variant", "gardner")
    assert "wallingRule" in refused("train", "--variant", "duck")
    assert "holds no net" in refused("sweep", "--player", "learned:1k:.")
    copy = shutil.copytree(NET, "copy")
    write("copy/weights.gz", (NET / "weights.gz").read_bytes()[:999])
    assert "damaged" in refused("match", f"learned:1k:{copy}", "random")
    assert "'egnine' is none of engine," in refused("sweep", "--player", "egnine")
    assert "begin it with ./" in refused("sweep", "--player", "learned:2nd")
    assert "one rule set" in refused("survey", "--player", "learned", "--vary", "nMoveRule=20,30")


def test_a_guide_is_checked_before_any_search():
    command = ("prove", "--only", 28, "--out", "run")
    assert "none of learned" in refused(*command, "--guide", "engine")
    assert "--minutes needs --guide" in refused(*command, "--minutes", 5)
    assert "holds no net" in refused(*command, "--guide", "learned:nowhere")
    assert not Path("run").exists()


def test_training_leaves_a_net_alone_if_it_cannot_go_on():
    command = ("train", "--games", 1, *ONE, "--out", shutil.copytree(NET, "copy"))
    points = [{"games": 1, "seconds": 0, "scores": scores} for scores in ({}, {"random": 1})]
    write("copy/training.json", json.dumps({"games": 1, "curve": points}))
    assert "training.json: The points" in refused(*command)
    Path("copy/training.json").unlink()
    assert "no training.json" in refused(*command)
    assert Path("copy/weights.gz").read_bytes() == (NET / "weights.gz").read_bytes()
    over = write("over.txt", "4k4/9/9/9/9/9/9/9/9/9 w - - 0 1")
    assert "over at every opening of over.txt" in refused("train", "--openings", over)


@pytest.mark.slow
@pytest.mark.parametrize("stall", ["draw", "fewer-pieces"])
def test_a_shipped_net_is_small_and_beats_the_engine(stall):
    assert (
        sum(
            file.stat().st_size
            for file in (shipped.NETS / load_variant("antixiangqi", stall=stall).slug).iterdir()
        )
        < 10**6
    )
    result = api.match("learned:5k", "engine:300", stall=stall, games=8, jobs=1)
    assert result.wins >= result.losses + 3


@pytest.mark.slow
def test_its_games_are_kept_apart_from_the_engines():
    only = ("--only", "0,28,74", *ONE)
    engine = run_json("sweep", "--nodes", 1, *only, "--out", "runs/engine")
    learned = run_json("sweep", "--player", "learned:20k", *only, "--out", "runs/learned")
    assert learned["games"][0]["players"]["red"] == "learned:20k"
    assert [game["winner"] for game in engine["games"]] != [game["winner"] for game in learned["games"]]
    assert {row["basis"] for row in run_json("table", "runs")["positions"]} <= {"", "engine at 1"}
    assert "by the learned player are left out" in run("table", "runs").stderr
    proved = run("prove", "--only", 0, "--budget", 1, "--sweep", "runs/learned", *ONE, "--out", "proofs")
    assert "3 of the 83 endpoints have a value" in proved.stdout
    run("selfplay", "--player", "learned", "--nodes", "1k", *ONE, "--out", "runs/self")
    run("report", "runs")
    text = Path("runs/report.md").read_text()
    assert "highest budgets, it differs from the engine at endpoint" in text and "learned 20k" in text


def test_it_analyses_and_surveys():
    command = ("analyse", "3k5/r8/9/9/9/9/9/9/8R/9 w", "--player", "learned:2k", "--budget", 0, *ONE)
    best = run_json(*command)["moves"][0]
    assert (best["score"], best["value"], best["proven"], len(best["line"])) == ("mate 2", "red", False, 2)
    survey = ("survey", "--player", "learned:200", "--stall", "fewer-pieces", "--games", 2, "--out", "run")
    result = run(*survey, *ONE).stdout
    assert "the learned player's games" in " ".join(result.split())
    assert "does not know" not in result + Path("run/report.md").read_text()


def test_it_chooses_its_own_sound_openings():
    variant = load_variant("antixiangqi")
    player = LearnedPlayer(find_net(None, variant), 2000, contempt=0)
    line = SoundOpening(player, "seed").find(variant)
    game = Game(variant)
    for move in line.moves:
        scores = {each: centipawns(player.search_move(game, each).score) for each in game.legal_moves()}
        assert scores[move] >= max(scores.values()) - SOUND_MARGIN
        game.push(move)
    assert len(line.moves) >= 6


def test_an_estimate_leaves_out_the_walks_that_found_no_win():
    text = guided_proof.estimate_text([(10.0**n, True) for n in (9, 1, 3, 2, 4)] + [(1e30, False)])
    assert "1e+03 remain (quartiles 1e+02 and 1e+04); 1 of 6 random walks" in text
    assert guided_proof.estimate_text([]) == ""


@pytest.mark.parametrize("move", ["e4", "d4", "d3"])
def test_three_first_moves_lose_in_antichess(move):
    (outcome,) = run_json(
        "prove",
        "--variant",
        "antichess",
        "--fen",
        f"startpos moves {move}",
        *ONE,
        "--attacker",
        "black",
        "--out",
        "run",
    )["outcomes"]
    assert outcome["result"] == "proven"
    assert run_json("verify", "run", "--with", "engine")["valid"] == 1


@pytest.mark.slow
def test_a_search_that_stops_at_tables_finds_the_same():
    variant, rng, seen = (
        load_variant("mine", write("my.ini", "[mine:antixiangqi]\nnMoveRule = 3\n")),
        Random(0),
        set(),
    )
    shelf = Shelf(variant)
    for _ in range(40):
        state = Game(variant, random_fen(variant, rng, (0, 1), 0.5)).state
        game = Game(
            variant, " ".join([*Game(variant).referee.fen(state).split()[:4], str(rng.randrange(6)), "1"])
        )
        for side in () if game.outcome() else Side:
            material = shelf.materials.of(game.state)
            needed = shelf.materials.needed(material) if material else []
            if not 0 < sum(map(shelf.materials.size, needed)) <= 200_000:
                continue
            build_in_memory(shelf, [each for each in needed if each not in shelf.values])
            plain, helped = (
                ProofSearch(game, side, 1 << 24, 1 << 22, 100, cut=False, shelf=each)
                for each in (None, shelf)
            )
            won = plain.solve(plain.root_clock, 1 << 22)
            assert helped.solve(helped.root_clock, 1 << 22) is won, game.fen()
            seen.add(won)
    assert seen == {True, False}


@pytest.mark.slow
def test_a_new_guide_starts_afresh_where_the_last_one_failed():
    command = ("prove", "--only", 24, "--budget", 10, "--minutes", 0.02, *ONE, "--out", "run")
    state = {
        "format": guided_proof.FORMAT,
        "attempts": [{"attacker": side, "result": "unknown", "nodes": 10} for side in Side],
        "guide": "a weak net",
        "attacker": "black",
        "effort": 2 * guided_proof.MOST_EFFORT,
    }
    run(*command, "--guide", "learned:10", "--memory", "8M")
    write("run/partial/24.json", json.dumps(state))
    (outcome,) = run_json(*command, "--guide", "learned:5k", "--memory", "16M")["outcomes"]
    red, black = outcome["attempts"]
    assert (red["attacker"], black["attacker"], black["nodes"]) == ("red", "black", 10)
    assert red["nodes"] > 10 and "fail" not in red["why"]


@pytest.mark.slow
def test_a_guided_proof_is_saved_resumed_shared_and_checked(monkeypatch):
    monkeypatch.setattr(guided_proof, "FIRST_ROUND", 5)
    command = (
        "prove",
        "--only",
        1,
        "--budget",
        10,
        "--guide",
        "learned:3k",
        "--attacker",
        "red",
        "--out",
        "run",
    )
    early = run(*command, "--minutes", 0, *ONE)
    assert journal("run", "outcomes.jsonl")[0][
        "result"
    ] == "unknown" and "positions proven on the way" in " ".join(early.stdout.split())
    (outcome,) = run_json(*command, "--minutes", 5, "--jobs", 2)["outcomes"]
    assert outcome["result"] == "proven" and not list(Path("run").glob("partial/*"))
    assert run_json("verify", "run")["valid"] == 1
