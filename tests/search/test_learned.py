"""The net and its search, against plain arithmetic and against the referee."""

from random import Random

import numpy as np
import pytest

from harness import Game, load_variant
from harness.players.nets import find_net
from harness.rules.game import general_states
from harness.rules.sampling import play_randomly
from harness.search.core.layout import KINDS, MAX_MOVES
from harness.search.core.making import make
from harness.search.core.movegen import generate
from harness.search.learned import net, selfplay, weights
from harness.search.learned.learner import PlayerLearner
from harness.search.learned.searcher import NetSearcher
from harness.search.learned.targets import set_targets


def searcher(name, stall="draw"):
    """Untrained, so that only the search can know anything."""
    variant = load_variant(name, stall=stall)
    return NetSearcher(variant, PlayerLearner(variant, [0], None).weights())


def plain_value(given, position, ranks, lateness):
    turn, views = int(position["turn"]), []
    for side in (turn, 1 - turn):
        squares = net.upside_down(ranks) if side else range(120)
        rows = [
            given["first"][piece ^ KINDS * side, squares[at]]
            for at, piece in enumerate(position["board"])
            if piece
        ]
        views += list(np.clip(given["bias"] + np.sum(rows, axis=0, dtype=np.int64), 0, weights.ONE))
    hidden = given["hidden"] @ np.array(views) + given["extras"] @ np.array(
        [weights.ONE, lateness, weights.ONE * turn]
    )
    hidden[1:] = np.maximum(hidden[1:], 0)
    return np.clip(int(given["output"] @ hidden) * 174 // (255 << 20), -2000, 2000)


def test_the_vector_code_gives_exactly_the_plain_sums():
    variant, rng = load_variant("antixiangqi"), Random(0)
    packed = find_net(None, variant).weights
    ours, given, values = NetSearcher(variant, packed), np.frombuffer(packed, weights.WEIGHTS)[0], set()
    sums, scratch = np.zeros((2, 2 * weights.WIDTH), np.int16)
    for _ in range(50):
        position = ours.encoder.position(play_randomly(Game(variant), rng, plies=rng.randrange(40)).state)
        net.refresh(ours.net, position, sums)
        values.add(value := net.evaluate(ours.net, sums, scratch, int(position["turn"]), 77))
        assert value == plain_value(given, position, 10, 77)
    assert len(values) > 30


@pytest.mark.parametrize("name", ["chess", "crazyhouse", "atomic", "3check"])
def test_the_first_layer_is_updated_as_it_would_be_worked_out(name):
    ours, rng, moves = searcher(name), Random(0), np.zeros(MAX_MOVES, np.int64)
    ours.net["rows"][1:] = np.random.default_rng(0).integers(-99, 99, ours.net["rows"][1:].shape)
    rules, (sums, fresh), special = ours.encoder.rules, np.zeros((2, 2 * weights.WIDTH), np.int16), 0
    for _ in range(10):
        position = ours.encoder.position(general_states(Game(name))[-1])
        net.refresh(ours.net, position, sums)
        for _ in range(300):
            if count := generate(rules, position, moves):
                move = int(max(rng.choices(moves[:count], k=3)))
                special += move >> 14 > 0
                net.update(ours.net, position, move, make(rules, position, move), sums.copy(), sums)
                net.refresh(ours.net, position, fresh)
                assert (sums == fresh).all()
    assert special > 3


#: Red gives the chariot away with one quiet move.
ONE_QUIET_MOVE = "3k5/r8/9/9/9/9/9/9/8R/9 w - - {} 40"


@pytest.mark.parametrize(
    ("name", "stall", "fen", "score"),
    [
        ("chess", "draw", "6k1/8/8/6K1/8/8/8/R7 w - - 0 1", "mate 3"),
        ("antixiangqi", "draw", ONE_QUIET_MOVE.format(58), "mate 1"),
        ("antixiangqi", "draw", ONE_QUIET_MOVE.format(59), "cp 0"),
        ("antixiangqi", "fewer-pieces", ONE_QUIET_MOVE.format(59), "mate 1"),
        ("antixiangqi", "fewer-pieces", "3k5/9/9/9/9/9/9/9/8R/3AK4 w - - 59 40", "mate -1"),
    ],
)
def test_the_search_knows_mates_the_clock_and_the_stall_rule(name, stall, fen, score):
    ours = searcher(name, stall)
    assert ours.search(Game(ours.encoder.variant, fen), 300_000).score == score


def test_the_search_takes_a_repetition_that_saves_it():
    """Red is mated in a few moves, unless the checks go on for ever."""
    game = Game("chess", "6k1/6p1/8/7Q/8/1qr5/1r6/7K w - - 0 1")
    ours = searcher("chess")
    thought = ours.search(game, 200_000)
    assert (thought.line[0], thought.score) == ("h5e8", "cp 0")
    assert ours.search(game, 200_000) == thought


def test_contempt_counts_a_draw_as_a_loss_of_that_much():
    ours = searcher("antixiangqi")
    assert ours.search(Game("antixiangqi", ONE_QUIET_MOVE.format(59)), 1000, contempt=50).score == "cp -50"


def leads(scores, result, *, moves=1, random=(), for_proofs=False):
    samples = np.zeros(len(scores), selfplay.SAMPLE)
    samples["target"], samples["moves"], samples["was_random"][list(random)] = scores, moves, True
    set_targets(samples, result, for_proofs)
    return 2 * samples["target"] - 1


def test_the_result_of_a_long_game_corrects_its_searches():
    hopeful = [0.8, 0.2] * 100
    assert leads(hopeful, 0)[0] == pytest.approx(0.8 * 0.583, abs=0.001)
    assert leads(hopeful, -1)[0] == pytest.approx(0.8 * 0.583 - 0.2 * 0.997**200, abs=0.001)


def test_a_random_blunder_is_not_held_against_the_position():
    assert leads([0.5, 0.5, 1, 0], 1, random=[1])[0] == 0 < leads([0.5, 0.5, 1, 0], 1)[0]


def test_a_net_for_proofs_discounts_a_win_by_the_losers_choices():
    wide, narrow = ([1, 20], [20, 1])
    assert leads([1, 0], 1, moves=wide)[0] == leads([1, 0], 1, moves=narrow)[0]
    assert leads([1, 0], 1, moves=narrow, for_proofs=True)[0] > 0.998
    assert leads([1, 0], 1, moves=wide, for_proofs=True)[0] == pytest.approx(0.972, abs=0.001)
