"""The bots, and flip xiangqi under the commands."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from harness import Game, load_variant
from harness.arena.loop import ScheduledGame, play_game
from harness.players.bots import Bot
from harness.players.player import RandomPlayer
from harness.rules.flip.board import NAMES, targets
from harness.rules.flip.referee import FLIP_RULES, STRIKE
from harness.rules.sampling import play_randomly
from harness.rules.xiangqi import KINDS
from harness.search.flip import judgement
from harness.search.flip.levels import LEVELS
from tests.cli import journal, refused, run, run_json, write

FLIP = ("--variant", "flipxiangqi")


def choice(bot, fen, rule="place", **settings):
    return Bot(bot, **settings).choose(Game(load_variant("flipxiangqi", flip_rule=rule), fen), Random(0))[0]


def test_the_bots_list_the_referees_moves():
    for seed in range(10):
        for state in play_randomly(Game(load_variant("flipxiangqi")), Random(seed)).states:
            codes = [
                0 if p == "." else (1 + KINDS.index(p.lower())) * (1 if p.isupper() else -1)
                for p in state.board
            ]
            for sign in (1, -1):
                theirs = judgement.list_moves(np.array(codes), sign, judgement.NOWHERE).tolist()
                own = (at for at in range(len(NAMES)) if codes[at] * sign > 0)
                assert sorted(theirs) == sorted([at, to] for at in own for to in targets(state.board, at))


@pytest.mark.parametrize("bot", LEVELS)
def test_every_bot_takes_a_general(bot):
    assert choice(bot, "8/8/k7/R6K w Pp") == "a1a2"
    assert choice(bot, "r6k/K7/8/8 b Pp") == "a4a3"


@pytest.mark.parametrize("bot", ["normal", "hard"])
def test_a_careful_bot_saves_its_general_before_it_takes_a_chariot(bot):
    assert choice(bot, "r6k/8/6r1/K5R1 w Pp") == "a1b1"


def test_under_strike_a_bot_places_its_piece_to_take_the_general():
    game = Game(load_variant("flipxiangqi", flip_rule="strike"), "7k/8/8/K7 w p A")
    for _ in range(2):
        game.push(Bot("normal").choose(game, Random(0))[0])
    assert game.moves == ("A@g3", "g3h4")


def test_the_flip_bonus_grows_until_a_bot_dares():
    risky = "7k/8/8/K7 w rr - 10 {}"
    assert choice("hard", risky.format(0)) != "flip"
    assert choice("hard", risky.format(30)) == "flip"
    assert choice("hard", risky.format(30), flip_bonus=0) != "flip"


@pytest.mark.parametrize(
    "rule", [rule if rule == STRIKE else pytest.param(rule, marks=pytest.mark.slow) for rule in FLIP_RULES]
)
@pytest.mark.parametrize("name", LEVELS)
def test_a_bots_choice_is_the_same_whatever_the_next_draw(monkeypatch, name, rule):
    """Chance is replaced from its nth draw on. Up to that draw, the game must not change."""
    variant = load_variant("flipxiangqi", flip_rule=rule)
    fixture = ScheduledGame(0, variant, Game(variant).line(), Bot(name), Bot(name))
    honest = play_game(fixture).moves
    draws = [ply + 1 for ply, move in enumerate(honest) if move == "flip"]
    assert draws
    referee = Game(variant).referee
    for count, ply in enumerate(draws[:4]):

        def rigged(state, count=count, ply=ply):
            return state.pool.replace(honest[ply], "") if len(state.pool) == 32 - count else state.pool

        monkeypatch.setattr(referee, "chances", rigged, raising=False)
        other = play_game(fixture).moves
        assert other[:ply] == honest[:ply]
        assert other[ply] != honest[ply]


def test_chance_draws_each_piece_as_often_as_the_pool_holds_it():
    variant = load_variant("flipxiangqi", turn_limit=1)
    fixture = ScheduledGame(0, variant, Game(variant).line(), RandomPlayer(), RandomPlayer())
    draws = [play_game(replace(fixture, id=number)).moves[1].lower() for number in range(1600)]
    assert 430 < draws.count("p") < 570
    assert 65 < draws.count("k") < 135


def test_a_match_replays_exactly_and_keeps_its_rules():
    command = ("match", "hard", "random", *FLIP, "--flip-rule", "step", "--games", 4, "--jobs", 1, "--out")
    result = run_json(*command, "one")
    run(*command, "two")
    assert (result["losses"], journal("one")) == (0, journal("two"))
    assert json.loads(Path("one/run.json").read_text())["variant"]["flip_rule"] == "step"
    assert [game["moves"] for game in run_json("replay", "one")["games"]] == [
        g["moves"] for g in journal("one")
    ]
    assert "Pool: " in run("replay", "one", "--game", 0).stdout
    assert "flip_rule is 'step' there" in refused(*command, "one", "--flip-rule", "strike")
    assert "flip_bonus is '5' there" in refused(*command, "one", "--flip-bonus", 0)


def test_a_tournament_has_every_pairing_and_a_crosstable():
    plan = write(
        "p.yaml", "variant: flipxiangqi\nsteps: [diff, {tournament: {players: [easy, hard], games: 4}}]"
    )
    diff, tournament = run_json("study", plan, "--jobs", 1, "--out", "run")["steps"]
    assert "game of chance" in diff["skipped"]
    pairings = [(match["a"], match["b"], match["games"]) for match in tournament["matches"]]
    assert pairings == [("easy", "easy", 4), ("hard", "easy", 4), ("hard", "hard", 4)]
    assert "Wins-losses-draws" in Path("run/crosstable-flipxiangqi-place.txt").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "diff",
        "sweep --nodes 1",
        "selfplay --nodes 1",
        "prove",
        "endpoints",
        "match engine:1 easy",
        "perft 1 --with engine",
        "perft 1 --with solver",
    ],
)
def test_the_engine_and_the_solver_say_why_they_cannot_take_it(command):
    assert "game of chance" in refused(*command.split(), *FLIP)


def test_its_bots_and_settings_are_refused_elsewhere():
    assert "plays only flipxiangqi" in refused("match", "easy", "hard")
    assert "are for flipxiangqi" in refused("perft", 1, "--flip-rule", "step")
    assert "is not for flipxiangqi" in refused("perft", 1, *FLIP, "--stall", "fewer-pieces")
