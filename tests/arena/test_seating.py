"""No process's speed may count for one player."""

from collections import Counter

import pytest

from harness.arena.seating import seated
from harness.engine.spec import EngineSpec
from harness.engine.vetting import EngineIdentity
from harness.players.engine import EnginePlayer, Limits
from harness.players.player import RandomPlayer
from harness.players.processes import VettedEngine


def timed(name, path=None, settings=()):
    engine = VettedEngine(EngineSpec(path), EngineIdentity("", ""), settings)
    return EnginePlayer(engine, Limits(movetime=10), keep_hash=True, label=name)


def test_in_each_pair_each_player_has_each_process_once():
    for pair in range(50):
        games = [seated(timed("a"), timed("b"), 2 * pair + game) for game in range(2)]
        assert [[player.name for player in game] for game in games] == [["a", "b"], ["b", "a"]]
        taken = {(player.name, player.seat, player.fresh_process) for game in games for player in game}
        assert taken == {(name, seat, False) for name in "ab" for seat in (1, 2)}


@pytest.mark.parametrize("jobs", [2, 3, 4, 8])
def test_a_worker_that_gets_every_nth_game_favours_no_player_or_colour(jobs):
    reds = [seated(timed("a"), timed("b"), number)[0] for number in range(0, 1000 * jobs, jobs)]
    assert 440 < Counter(red.seat for red in reds)[1] < 560
    assert 440 < sum((red.name == "a") == (red.seat == 1) for red in reds) < 560


@pytest.mark.parametrize("other", [timed("b", "./new"), timed("b", None, (("Hash", "16"),)), RandomPlayer()])
def test_a_process_that_cannot_change_players_is_replaced_for_each_game(other):
    players = [player for number in range(4) for player in seated(timed("a"), other, number)]
    assert {player.fresh_process for player in players if isinstance(player, EnginePlayer)} == {True}
