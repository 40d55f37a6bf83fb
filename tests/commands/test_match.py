"""match, and the steps of a study that are made of matches."""

import json
import re
from itertools import islice
from pathlib import Path

import pytest

from harness import Game, load_variant
from harness.arena.books import random_openings
from tests.cli import journal, refused, run, run_json, write
from tests.scripting import scripted_engine

RANDOM = ("match", "random", "random", "--jobs", 1)
#: Whoever has Red gives the last piece away at once.
WON_FOR_RED = "3k5/3R5/9/9/9/9/9/9/9/9 b\n3k5/9/9/9/9/r8/9/9/R8/9 b\n"


def test_random_play_starts_no_engine_and_adds_up():
    result = run_json(*RANDOM, "--games", 100, "--engine", "/no/such/engine", "--out", "run")
    games = journal("run")
    a_won = sum(game["winner"] == ("black" if game["id"] % 2 else "red") for game in games)
    assert (result["wins"], result["wins"] + result["losses"] + result["draws"]) == (a_won, 100)
    assert result["red_share"] == result["red"] / (result["red"] + result["black"])
    assert (result["from_start"], sum(result["pairs"]), sum(result["endings"].values())) == (True, 50, 100)
    assert len({tuple(game["moves"]) for game in games}) == 100


def test_a_match_can_be_extended_and_depends_on_the_seed_alone():
    run(*RANDOM, "--games", 5, "--out", "grown")
    run(*RANDOM, "--games", 12, "--out", "grown")
    run("match", "random", "random", "--games", 12, "--jobs", 2, "--out", "whole")
    assert journal("grown") == journal("whole")
    assert run_json(*RANDOM, "--games", 4, "--out", "grown")["games"] == 4
    assert "seed is" in refused(*RANDOM, "--seed", 1, "--out", "grown")


def test_a_pair_shares_its_opening_and_is_no_first_mover_result():
    text = run(*RANDOM, "--games", 8, "--opening-plies", 10, "--out", "run").stdout
    openings = [tuple(game["opening"]) for game in journal("run")]
    assert openings[::2] == openings[1::2]
    assert (len(set(openings)), set(map(len, openings))) == (4, {10})
    assert "no first-mover result" in " ".join(text.split())


@pytest.mark.slow
def test_engines_swap_seats_and_a_repeated_pair_is_no_evidence(tmp_path):
    own = scripted_engine(tmp_path, "honest")
    players = "engine:20", f"engine:10:{own.path}"
    result = run_json(
        "match",
        *players,
        "--games",
        6,
        "--jobs",
        1,
        "--openings",
        write("o.txt", WON_FOR_RED),
        "--out",
        "run",
    )
    assert [game["players"]["red"] for game in journal("run")[:2]] == ["engine:20", "engine:10:engine"]
    assert (result["red"], result["wins"], result["pairs"]) == (6, 3, [0, 0, 2, 0, 0])
    assert (result["decided_by_opening"], result["repeated_pairs"]) == (2, 1)
    assert own.starts()
    assert str(tmp_path) not in Path("run/run.json").read_text()


def test_two_engines_get_a_balanced_opening_by_default():
    ini = write("my.ini", "[brief:antixiangqi]\nnMoveRule = 2\n")
    run(
        "match",
        "engine:2",
        "engine:1",
        "--games",
        2,
        "--jobs",
        1,
        "--ini",
        ini,
        "--variant",
        "brief",
        "--out",
        "run",
    )
    first, second = journal("run")
    game = Game("antixiangqi")
    for move in first["opening"]:
        game.push(move)
    assert first["opening"] == second["opening"]
    assert len(first["opening"]) >= 8
    assert len(game.legal_moves()) > 10


def test_the_sprt_stops_at_one_point_whatever_the_jobs():
    command = ("match", "random", "random", "--sprt", "0,200", "--out")
    one, two = (run_json(*command, jobs, "--jobs", jobs) for jobs in (1, 2))
    assert (one["sprt"]["verdict"], one["sprt"]) == ("H0", two["sprt"])
    assert one["games"] == len(journal("1")) < 200
    assert journal("1") == journal("2")
    assert run_json(*command, 1) == one


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("randon random", "Did you mean random?"),
        ("engine random", "not a player"),
        ("engine:0 random", "from 1 to"),
        ("random random --games 0", "from 1 to"),
        ("random random --sprt 50,0", "rising"),
        ("random random --opening-plies 2 --openings x", "not both"),
    ],
)
def test_a_bad_match_is_refused(arguments, cause):
    assert cause in refused("match", *arguments.split())


@pytest.mark.slow
def test_a_study_sweeps_only_what_its_proofs_leave_open():
    plan = """
    steps:
      - random_play: {games: 10}
      - prove: {budget: 10k, only: [2, 3, 20]}
      - sweep: {nodes: 1, only: [2, 3, 20], open_only: true}
      - table
    """
    steps = run_json("study", write("p.yaml", plan), "--jobs", 1)["steps"]
    assert [step["step"] for step in steps] == ["diff", "match", "prove", "sweep", "table"]
    assert [game["id"] for game in steps[3]["games"]] == [20]
    known = {row["endpoint"]: row["basis"] for row in steps[4]["positions"] if row["value"]}
    assert (known[2], known[3], known[20]) == ("proof", "proof", "engine at 1")


def test_a_step_that_the_variant_cannot_take_is_skipped_with_the_reason():
    plan = write(
        "p.yaml", "variant: shatar\nsteps: [prove, {sweep: {nodes: 1}}, table, {random_play: {games: 2}}]"
    )
    prove, sweep, table, match = run_json("study", plan, "--jobs", 1)["steps"]
    assert "shatarMateRule" in prove["skipped"]
    assert "no opening chain" in sweep["skipped"] == table["skipped"]
    assert match["games"] == 2


def test_a_dry_run_of_the_default_plan_does_nothing():
    ini = write("my.ini", "[mine:codrusxiangqi]\n")
    result = run_json(
        "study", "--variant", "mine", "--ini", ini, "--dry-run", "--jobs", 2, "--engine", "/no/engine"
    )
    assert {step["variant"] for step in result["steps"]} == {"mine"}
    assert {"diff", "match", "prove", "sweep", "selfplay"} <= {step["step"] for step in result["steps"]}
    assert 60 < result["seconds"] < 600
    assert not Path("runs").exists()


def test_a_ladder_is_a_match_for_each_rung():
    plan = write("p.yaml", "steps:\n- ladder: {nodes: [1k, 100k, 10k]}")
    rungs = [step["does"] for step in run_json("study", plan, "--dry-run")["steps"][1:]]
    assert rungs == ["engine:10k against engine:1k, 20 games", "engine:100k against engine:10k, 20 games"]
    assert "line 2: a ladder needs two" in refused("study", write("p.yaml", "steps:\n- ladder: {nodes: 1k}"))


@pytest.mark.parametrize(
    ("arguments", "bounds"),
    [
        ("random random --sprt -5,5", (-5, 5)),
        ("random random --sprt=-50,0", (-50, 0)),
        ("random random --sprt", (0, 50)),
        ("--sprt random random", (0, 50)),
    ],
)
def test_the_sprt_takes_negative_bounds_or_none(arguments, bounds):
    sprt = run_json("match", *arguments.split(), "--games", 2, "--jobs", 1)["sprt"]
    assert (sprt["elo0"], sprt["elo1"]) == bounds


def test_an_sprt_between_engines_ends_when_the_openings_do():
    openings = write("o.txt", WON_FOR_RED)
    result = run("match", "engine:20", "engine:10", "--sprt", "--openings", openings, "--jobs", 1, "--json")
    assert json.loads(result.stdout)["games"] == 4
    assert "only 2 openings. The SPRT ends by game 4." in result.stderr


def test_reds_share_says_when_it_counts_repeated_games_once():
    openings = write("o.txt", "3k5/3R5/9/9/9/9/9/9/9/9 b\n9/9/9/9/9/9/9/9/3r5/3K5 w\n")
    result = run("match", "engine:20", "engine:10", "--games", 6, "--openings", openings, "--jobs", 1)
    words = " ".join(result.stdout.split())
    assert "Red won 4 and Black 2. With repeated games counted once, Red took 50.0%" in words
    assert "Further pairs add no evidence" in result.stderr


def test_engines_get_every_short_opening_before_any_comes_again():
    variant = load_variant()
    lines = list(islice(random_openings(variant, 0, 4, distinct=True), 16))
    assert len(set(lines[:8])) == run_json("perft", 4)["nodes"] == 8
    assert lines[8:] == lines[:8]


def test_a_players_missing_binary_is_blamed_on_the_player():
    assert "Check the player's path" in run("match", "engine:1:/no/such", "random", code=3).stderr


def test_a_report_tells_two_matches_of_the_same_players_apart():
    for plies in (0, 2):
        run(*RANDOM, "--games", 2, "--opening-plies", plies, "--out", f"all/plies-{plies}")
    run("report", "all")
    assert re.findall(r"\((plies-.)\) With random", Path("all/report.md").read_text()) == [
        "plies-0",
        "plies-2",
    ]
