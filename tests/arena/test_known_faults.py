"""A game that meets a known fault of the engine goes on, is scored by the referee, and is marked."""

import csv
import io
import shutil

import pytest

from harness.arena.loop import ScheduledGame, play_game
from harness.engine.spec import EngineSpec
from harness.engine.uci import Engine
from harness.engine.vetting import identify
from harness.players.engine import EnginePlayer, Limits
from harness.players.processes import VettedEngine
from harness.rules.catalog import load_variant
from harness.rules.lines import Line
from tests.cli import ROOT, journal, run, run_json, write

pytestmark = pytest.mark.usefixtures("shared_engines")

INI = ROOT / "examples/engine_faults.ini"
#: The engine calls this a draw.
CHASE = "4k4/9/4b4/3N5/6c2/9/9/9/4R4/3K5 w - - 0 1 moves" + " d7e5 g6f6 e5d7 f6g6" * 2


def play(variant, opening, *options):
    rules = ("--ini", INI, "--variant", variant, "--openings", write("book.txt", opening))
    run("match", "engine:200", "engine:200", *rules, "--games", 2, "--jobs", 1, "--out", "run", *options)
    return journal("run")[0]


@pytest.mark.slow
def test_a_game_goes_on_past_a_move_that_the_engine_misses():
    game = play("pseudo-rook", "r3k3/8/8/8/8/8/8/4K2R w K - 90 1 moves e1g1")
    assert game["engine_faults"] == ["royal-rook"]
    assert len(game["moves"]) > 2


def play_unvetted(name, fen):
    variant = load_variant(name, INI)
    with Engine(EngineSpec(), variant) as engine:
        player = EnginePlayer(VettedEngine(EngineSpec(), identify(engine)), Limits(nodes=200))
    return play_game(ScheduledGame(1, variant, Line(fen), player, player))


@pytest.mark.slow
def test_an_engine_that_sees_no_move_has_one_played_for_it():
    record = play_unvetted("blast-queens", "6Q1/k7/8/8/8/8/1r6/q6K w - - 98 60")
    assert record.engine_faults == ("blast-check",)
    assert record.moves


@pytest.mark.slow
def test_an_engine_is_kept_from_a_move_that_only_it_sees():
    record = play_unvetted("blast-duple", "8/8/8/K7/8/2K5/QcQ3k1/k7 b - - 98 60")
    assert "duple-ghost" in record.engine_faults
    assert record.moves[0] != "b2a2"


@pytest.mark.slow
def test_the_referee_rules_a_chase_and_the_mark_shows_everywhere():
    game = play("xiangqi", CHASE.removesuffix(" f6g6"))
    assert (game["winner"], game["reason"], game["engine_faults"]) == (
        "black",
        "perpetual-chase",
        ["late-pin"],
    )
    run("export", "run", "--out", "games.pgn")
    for path in ("run", "games.pgn"):
        assert "(late-pin)" in run_json("replay", path)["games"][0]["caveat"]
    assert (
        "(late-pin)"
        in next(csv.DictReader(io.StringIO(run("export", "run", "--format", "csv").stdout)))["caveat"]
    )
    assert "late-pin" in run("replay", "run").stdout


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("fairy-stockfish", path="/usr/games"), reason="needs Debian's engine")
def test_a_build_that_cannot_rule_does_not_fail_the_game():
    checks = "5k3/7R1/9/p8/9/9/8P/9/9/3K5 w - - 0 1 moves" + " h9h10 f10f9 h10h9 f9f10" * 2
    game = play("perpetualxiangqi", checks.removesuffix(" f9f10"), "--engine", "/usr/games/fairy-stockfish")
    assert (game["reason"], "engine_faults" in game) == ("perpetual-check", False)
