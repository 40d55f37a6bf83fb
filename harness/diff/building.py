"""A variant's own set of positions: each situation in each of its forms, and then samples of whole games."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from random import Random
from typing import Any

from harness.diff.situations import Situations, situations_for
from harness.diff.situations.situation import Situation
from harness.game import Game
from harness.rules import Line, Side, Variant
from harness.rules.sampling import play_randomly

#: The positions of a set that are kept for whole games, whose full boards no situation has.
FROM_GAMES = 24
#: How often each form is built, if there is room.
LAPS = 6
#: The attempts at one form. A situation with few forms gets more.
ATTEMPTS, ATTEMPTS_IN_ALL = 20, 160
GAME_PLIES, SAMPLES_PER_GAME, MOST_GAMES = 100, 8, 500
#: The engine has room for 8,192 moves, some of them illegal, and crashes on more. Only walls come near it.
MAX_MOVES = 7000


def built_positions(variant: Variant, seed: int, size: int) -> list[Line]:
    """A small game may have fewer different positions than `size`."""
    rng = Random(f"{seed} situations")
    lines: dict[Line, None] = {}
    for source, most in ((situation_lines, size - FROM_GAMES), (from_games, size)):
        for line in source(variant, rng):
            lines.setdefault(line)
            if len(lines) >= most:
                break
    return list(lines)


def situation_lines(variant: Variant, rng: Random, laps: int = LAPS) -> Iterator[Line]:
    """Each line is named for its situation. In one lap, every form of every situation is built once."""
    if variant.missing_keys:  # The harness does not know these rules well enough to build for them.
        return
    known = situations_for(variant)
    #: The forms that have not failed, for each side.
    left = {each.name: {side: list(each.forms(side)) for side in Side} for each in known.all}
    for lap in range(laps):
        for row in zip_longest(*(_built(known, each, left[each.name], lap, rng) for each in known.all)):
            yield from filter(None, row)


def _built(
    known: Situations, situation: Situation, forms: dict[Side, list[Any]], lap: int, rng: Random
) -> Iterator[Line]:
    """The sides take turns. A form that fails is not tried again."""
    places = range(max(2, *map(len, forms.values())))
    sides = [(list(Side)[(place + lap) % 2], place) for place in places]
    jobs = [(side, forms[side][place % len(forms[side])]) for side, place in sides if forms[side]]
    for side, form in jobs:
        game = known.build(situation, side, form, rng, max(ATTEMPTS, ATTEMPTS_IN_ALL // len(jobs)))
        if game and all(len(game.referee.legal_moves(state)) <= MAX_MOVES for state in game.states[-2:]):
            yield replace(game.line(), name=situation.name)
        else:
            forms[side] = [each for each in forms[side] if each != form]


def from_games(variant: Variant, rng: Random) -> Iterator[Line]:
    """The start, and plies of random games, the early ones more often. Each keeps the move that led to it."""
    plies = SAMPLES_PER_GAME if variant.missing_keys else GAME_PLIES
    yield Game(variant).line()
    for _ in range(MOST_GAMES):
        game = play_randomly(Game(variant), rng, plies=plies)
        for _ in range(SAMPLES_PER_GAME if game.moves else 0):
            ply = int(len(game.moves) * rng.random() ** 2)
            yield Line(game.referee.fen(game.states[ply]), game.moves[ply : ply + 1])
