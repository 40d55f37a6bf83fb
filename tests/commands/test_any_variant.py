"""Stanzas as Fairy-Stockfish's users write them, through every command."""

import pytest

from harness.rules.stanza.ini import read_ini
from tests.cli import CASES, journal, outside_file, refused, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

FIRST_MOVES = {"slowclock": 44, "lettered": 44, "wideelephant": 44, "greedy": 20, "antimini": 19}
FIRST_MOVES |= {"antimanchu": 1, "antijanggi": 32, "losinglosalamos": 10, "cannonrook": 45}
WALLED_DROPS = "[mine:minishogi]\nwallingRule = past\n"


@pytest.mark.parametrize("counter", ["referee", "engine"])
@pytest.mark.parametrize(
    ("file", "name", "moves"),
    [("stanzas.ini", *each) for each in FIRST_MOVES.items()]
    + [("old-keys.ini", "smallshogi", 14), ("old-keys.ini", "firststep", 11)],
)
def test_first_moves(file, name, moves, counter):
    assert run_json("perft", 1, "--ini", CASES / file, "--variant", name, "--with", counter)["nodes"] == moves


def test_a_difference_in_a_draw_rule_is_not_excused():
    files = ("--engine-ini", CASES / "fourfold.ini", "--positions", CASES / "shuffle.txt")
    found = run_json("diff", "--variant", "xiangqi", *files, code=1)
    assert {each["kind"] for each in found["disagreements"]} == {"result"}


@pytest.mark.parametrize(
    ("file", "winner", "reason", "has_caveat"),
    [
        ("discovered-chase.pgn", "black", "perpetual-chase", False),
        ("chase-loss.pgn", "black", "perpetual-chase", False),
        ("perpetual-checker-wins.pgn", "red", "adjudication", True),
    ],
)
def test_a_chase_in_a_file(file, winner, reason, has_caveat):
    run("export", CASES / file, "--out", "again.pgn")
    for path in (CASES / file, "again.pgn"):
        (game,) = run_json("replay", path)["games"]
        assert (game["winner"], game["reason"], bool(game["caveat"])) == (winner, reason, has_caveat)


@pytest.mark.slow
@pytest.mark.parametrize(
    "stanza",
    [
        "[mine:chess]\nmustCapture = true\nstartFen = 4k3/ppp5/8/8/8/8/PP6/1R2K2b w - - 0 1\nnMoveRule = 8",
        "[mine:minishogi]\ncustomPiece1 = s:WfN\npromotedPieceType = s:g",
        "[mine:gardner]\nwallingRule = past",
        WALLED_DROPS,
    ],
    ids=["forced", "drops", "walls", "engine-refereed"],
)
def test_every_command_runs(stanza):
    rules = ("--ini", write("my.ini", stanza), "--variant", "mine")
    small = (*rules, "--jobs", 1)
    assert run_json("perft", 2, *rules)["nodes"] == run_json("perft", 2, *rules, "--with", "engine")["nodes"]
    run("positions", "openings.txt", "--count", 2, *rules)
    run("sweep", "--nodes", 200, "--openings", "openings.txt", *small, "--out", "r/sweep")
    run("selfplay", "--nodes", 200, *small, "--out", "r/selfplay")
    run("match", "engine:200", "random", "--games", 2, *small, "--out", "r/match")
    run("export", "r/match", "--out", "match.pgn")
    games = run_json("replay", "match.pgn")["games"]
    assert [(g["moves"], g["winner"]) for g in games] == [
        (g["moves"], g["winner"]) for g in journal("r/match")
    ]
    assert "<svg" in run("export", "r/match", "--game", 0, "--format", "svg").stdout
    run("report", "r")


@pytest.mark.slow
def test_a_variant_beyond_the_referee_says_so_everywhere(tmp_path):
    rules = ("--ini", write("my.ini", WALLED_DROPS), "--variant", "mine")
    match = ("match", "random", "random", "--games", 2, *rules, "--jobs", 1, "--out", "r/match")
    for command in (match, ("perft", 1, *rules), ("replay", "r/match")):
        assert "refereed by the engine" in " ".join(run(*command).stdout.split())
        found = run_json(*command)["games"][0] if command[0] == "replay" else run_json(*command)
        assert (found["refereed_by"], found["missing_keys"][0]) == ("engine", "wallingRule with pieceDrops")
    run("report", "r")
    run("export", "r/match", "--out", "r/games.pgn")
    for name in ("match/run.json", "match/summary.txt", "report.md", "index.html", "games.pgn"):
        assert "wallingRule with pieceDrops" in " ".join((tmp_path / "r" / name).read_text().split()), name
    assert "with itself" in refused("diff", *rules)


def test_the_solver_refuses_a_mechanism_by_name():
    rules = ("--ini", write("my.ini", "[mine:antixiangqi]\npass = true"), "--variant", "mine")
    assert "does not know pass" in refused("prove", *rules)


@pytest.mark.slow
def test_the_engines_own_file_loads():
    ini = outside_file("public/fairy-stockfish-variants.ini")
    own = [each for each in run_json("variants", "--ini", ini)["variants"] if each["source"] == "own"]
    assert len(own) == len(read_ini(ini)) == 143
