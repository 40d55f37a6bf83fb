"""Games of a net against itself, as positions with the values that it should learn for them."""

from collections.abc import Sequence
from random import Random

import numpy as np

from harness.rules import Line, RefereedGame
from harness.search.core.endings import final_result
from harness.search.core.layout import PIECES, SQUARES
from harness.search.core.making import is_capture, play
from harness.search.core.movegen import generate
from harness.search.exact.shelf import NO_SHAPES
from harness.search.jit import allocating, compiled, inlined
from harness.search.learned.alphabeta import (
    MEMORY,
    REPETITION,
    cycle_length,
    has_stalled,
    lateness,
    marked_key,
    repeatable,
    repetition_result,
    stalled,
    think,
)
from harness.search.learned.net import POINTS
from harness.search.learned.samples import SAMPLE, UNSEARCHED
from harness.search.learned.searcher import NetSearcher, new_table
from harness.search.learned.targets import set_targets
from harness.search.learned.weights import INPUT_PIECES
from harness.search.records import Array, Record

MAX_PLIES = 300
#: An opening has up to this many random moves that were not compelled.
FREE_MOVES = 8
#: Most games start from an opening that the search finds this level, if one of so many tries is.
LEVEL, LEVEL_SHARE, TRIES = 200, 0.8, 30
#: The share of moves that are random, so that the net also meets what follows a mistake.
EXPLORATION = 0.03
#: For a net that guides proofs the loser strays more often, as a proof follows every move.
LOSER_EXPLORATION = 0.15


@inlined
def _play(rules: Record, search: Record, move: int, clock: int) -> int:
    for index in range(MEMORY - min(repeatable(rules, clock) + 1, MEMORY), MEMORY - 1):
        search.keys[index] = search.keys[index + 1]
    search.keys[MEMORY - 1] = marked_key(rules, search.position)
    return play(rules, search.position, move, clock)[1]


@compiled
def _open(rules: Record, search: Record, clock: int, free_moves: int) -> int:
    """Make random moves. Returns the clock, or -1 if the game has ended."""
    while True:
        count = generate(rules, search.position, search.pool[:])
        if count == 0 or has_stalled(search, clock):
            return -1
        compelled = rules.must_capture and is_capture(search.position, search.pool[0])
        if free_moves == 0 and not compelled:
            return clock
        free_moves -= not compelled
        clock = _play(rules, search, search.pool[np.random.randint(count)], clock)


@compiled
def _game(
    rules: Record,
    net: Record,
    tables: Array,
    search: Record,
    table: Array,
    clock: int,
    nodes: int,
    for_proofs: bool,
    samples: Array,
) -> int:
    """Play on to the end, or to a first repetition. Returns the number of plies."""
    position, plies, result = search.position, 0, 0
    while plies < MAX_PLIES:
        count = generate(rules, position, search.pool[:])
        if count == 0 or has_stalled(search, clock):
            result = stalled(rules, search) if count else final_result(rules, position)
            break
        cycle = cycle_length(rules, search, 0, clock) if plies else 0
        if cycle:
            result = repetition_result(rules, search, 0, cycle)
            break
        sample, move = samples[plies], search.pool[np.random.randint(count)]
        for square in range(SQUARES):
            sample.board[square] = rules.like[position.board[square]] % INPUT_PIECES
        for piece in range(PIECES):
            sample.hand[piece] = position.hand[piece]
        sample.turn, sample.lateness, sample.target = position.turn, lateness(search, clock), UNSEARCHED
        sample.is_quiet = not (rules.must_capture and is_capture(position, move))
        sample.was_random, sample.moves = False, count
        if count > 1:
            think(rules, net, tables, search, table, clock, nodes)
            sample.target = 1 / (1 + np.exp(-max(min(search.score, REPETITION), -REPETITION) / POINTS))
            straying = LOSER_EXPLORATION if for_proofs and search.score < -LEVEL else EXPLORATION
            sample.was_random = np.random.random() < straying
            move = move if sample.was_random else search.move
            # Where captures are free, the search has the last word on a position in which one is best.
            sample.is_quiet &= not is_capture(position, search.move)
        clock, plies = _play(rules, search, move, clock), plies + 1
    set_targets(samples[:plies], stalled(rules, search) if plies == MAX_PLIES else result, for_proofs)
    return plies


@allocating
def _seed(seed: int) -> None:
    np.random.seed(seed)


def play_games(
    searcher: NetSearcher,
    starts: Sequence[Line],
    games: int,
    nodes: int,
    seed: list[int],
    *,
    for_proofs: bool = False,
) -> Array:
    """The quiet positions of so many games, from random openings that follow one of the `starts`."""
    rules, net, state, rng = searcher.encoder.rules, searcher.net, searcher.state, Random(str(seed))
    samples, table, found = np.zeros(MAX_PLIES, SAMPLE), new_table(8 * nodes), []
    _seed(rng.getrandbits(32))
    for _ in range(games):
        start = RefereedGame.from_line(searcher.encoder.variant, rng.choice(starts))
        clock, wants_level = searcher.set_up(start), rng.random() < LEVEL_SHARE
        position, keys = state["position"].copy(), state["keys"].copy()
        for tries_left in reversed(range(TRIES)):
            later = _open(rules, state, clock, rng.randint(0, FREE_MOVES))
            if later >= 0 and wants_level and tries_left:
                think(rules, net, NO_SHAPES, state, table, later, nodes // 2)
                later = later if abs(state["score"]) <= LEVEL * (1 + for_proofs) else -1
            if later >= 0:
                break
            state["position"], state["keys"] = position, keys
        clock = clock if later < 0 else later
        played = samples[: _game(rules, net, NO_SHAPES, state, table, clock, nodes, for_proofs, samples)]
        found.append(played[played["is_quiet"]])
    return np.concatenate(found)
