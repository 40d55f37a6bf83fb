"""The solver against the referee, and against brute force."""

from collections import Counter
from functools import cache
from random import Random

import pytest

from harness import Game, Side, load_variant
from harness.rules.general.geometry import EMPTY
from harness.rules.general.position import Position
from harness.rules.sampling import random_fen
from harness.rules.variant import referee_for
from harness.rules.xiangqi import MOVES
from harness.search.solver.prover import prove
from tests.cli import write
from tests.rules.oracle import MAIN

MEMORY = 1 << 24


def own(parent, *lines):
    return load_variant("mine", write("my.ini", "\n".join([f"[mine:{parent}]", *lines])))


def few_pieces(variant, rng, most, huddle):
    while True:
        game = Game(variant, random_fen(variant, rng, (rng.randrange(2), rng.randrange(2)), huddle))
        if 2 <= len(game.state.board.replace(EMPTY, "")) <= most and not game.outcome():
            return game


def brute_force(game):
    """The winner by plain minimax on the referee. The clock is too short for a repetition."""
    referee = game.referee

    @cache
    def winner(board, turn, clock):
        state = Position(board, turn, clock)
        if outcome := referee.outcome(state):
            return outcome.winner
        results = set()
        for move in referee.legal_moves(state):
            after = referee.play(state, move)
            results.add(winner(after.board, after.turn, after.clock))
            if turn in results:
                return turn
        return None if None in results else turn.other

    return winner(game.state.board, game.turn, game.state.clock)


SAMPLE = ("codrusxiangqi", "plainxiangqi")


@pytest.mark.parametrize(
    "parent", [name if name in SAMPLE else pytest.param(name, marks=pytest.mark.slow) for name in MAIN]
)
def test_verdicts_equal_brute_force(parent, request):
    variant, rng, seen = own(parent, "nMoveRule = 2"), Random(0), Counter()
    referee = referee_for(variant)
    count = 25 if parent == "plainxiangqi" or not request.config.getoption("--slow") else 60
    for _ in range(count):
        state = few_pieces(variant, rng, 4, huddle=0.7).state
        game = Game(variant, referee.fen(Position(state.board, state.turn, rng.randrange(3))))
        winner = brute_force(game)
        for attacker in Side:
            result = prove(game, attacker, 1_000_000, MEMORY)[0].result
            assert result == ("proven" if attacker is winner else "refuted"), game.fen()
            seen[result] += 1
    assert min(seen["proven"], seen["refuted"]) >= 1


#: Red gives the chariot away with one quiet move.
ONE_QUIET_MOVE = "3k5/r8/9/9/9/9/9/9/8R/9 w - - {} 40"


@pytest.mark.parametrize(("clock", "result"), [(0, "proven"), (58, "proven"), (59, "refuted")])
def test_the_clock_decides(clock, result):
    assert (
        prove(Game("antixiangqi", ONE_QUIET_MOVE.format(clock)), Side.RED, 100_000, MEMORY)[0].result
        == result
    )


def test_verdicts_equal_brute_force_where_the_opening_has_used_positions_up(request):
    """Here the brute force keeps each line's whole history, and a second occurrence is a draw."""
    variant, rng = own("antixiangqi", "nFoldRule = 2", "nMoveRule = 3"), Random(1)
    referee, changed = referee_for(variant), 0

    def wins(state, side):
        if outcome := referee.outcome(state):
            return outcome.winner is side
        results = (wins(referee.play(state, move), side) for move in referee.legal_moves(state))
        return any(results) if state.turn is side else all(results)

    for _ in range(400 if request.config.getoption("--slow") else 150):
        game = few_pieces(variant, rng, 2, huddle=0.9)
        while len(game.moves) < 3 and not game.outcome():
            back = [
                m for m in game.legal_moves() if game.moves[1:] and MOVES[m] == MOVES[game.moves[0]][::-1]
            ]
            game.push(rng.choice(back or game.legal_moves()))
        for side in Side:
            won = wins(game.state, side)
            changed += won != wins(referee.parse_fen(game.fen()), side)
            assert prove(game, side, 20_000, MEMORY)[0].result == ("proven" if won else "refuted"), (
                game.line()
            )
    assert changed


def test_a_budget_that_runs_out_is_no_verdict():
    game = Game("antixiangqi")
    attempt, certificate = prove(game, Side.RED, 10_000, MEMORY)
    assert (attempt.result, certificate) == ("unknown", None)
    assert 10_000 <= attempt.nodes < 11_000


def test_a_win_by_stalemate_is_found_although_the_defender_has_only_home_pieces():
    """Red's elephant has no square to go to."""
    variant = own("antixiangqi", "mobilityRegionWhiteElephant = a1 c1 g1", "nMoveRule = 2")
    assert prove(Game(variant, "3k5/9/9/9/9/9/9/9/9/B8 b"), Side.RED, 10_000, MEMORY)[0].result == "proven"


def test_two_bare_generals_are_refuted_quickly():
    """Each position comes at some thirty clocks, which must not crowd each other out of the table."""
    game = Game("antixiangqi", "3k5/9/9/9/9/9/9/9/9/4K4 w")
    assert [prove(game, side, 1_000_000, MEMORY)[0].result for side in Side] == ["refuted", "refuted"]


def test_a_tiny_table_still_gives_a_checked_proof():
    game = Game("antixiangqi")
    for move in ["b3b10", "h8h1", "b10d10", "h1f1", "d10f10", "f1i1", "f10h10", "i10h10"]:
        game.push(move)
    assert prove(game, Side.RED, 5_000_000, 24 * 256)[0].result == "proven"
