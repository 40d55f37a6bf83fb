"""Seeded random play, as a source of positions."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import TypeVar

from harness.errors import HarnessError, InputError
from harness.rules.game import RefereedGame
from harness.rules.general.placement import Placer
from harness.rules.lines import Line
from harness.rules.protocol import Reason, Side
from harness.rules.variant import Variant, general_referee

#: How many moves may be listed in the search for closing lines, which has to be quick on any board.
_CLOSING_EFFORT = 150_000
_STALLS = (Reason.PROGRESS_CLOCK, Reason.REPETITION, Reason.INSUFFICIENT_MATERIAL, Reason.PERPETUAL_CHECK)

AnyGame = TypeVar("AnyGame", bound=RefereedGame)


def play_randomly(game: AnyGame, rng: Random, plies: int = 1000) -> AnyGame:
    """Uniformly random moves, to the end of the game or for `plies` plies."""
    for _ in range(plies):
        if game.outcome():
            break
        game.push(rng.choice(game.legal_moves()))
    return game


@lru_cache(maxsize=64)
def _placer(variant: Variant) -> Placer:
    return Placer(general_referee(variant))


def random_fen(
    variant: Variant, rng: Random, sizes: tuple[int, int] | None = None, huddle: float | None = None
) -> str:
    """A random position that the referee accepts. See `Placer.position`."""
    placer = _placer(variant)
    while True:
        with suppress(InputError):
            placer.referee.parse_fen(fen := placer.referee.fen(placer.position(rng, sizes, huddle)))
            return fen


def closing_lines(variant: Variant, each: int = 2) -> list[Line]:
    """A few short lines that end the game with a winner on the board, for each ending that turns up."""
    found: defaultdict[Reason, list[Line]] = defaultdict(list)
    decisive = _decisive_reasons(variant)
    for game in _won_games(variant):
        # The engine would call a stalemate on the clock's last ply a draw, so the clock starts afresh.
        last = game.line(2)
        line = Line(" ".join([*last.fen.split()[:-2], "0", "1"]), last.moves)
        with suppress(HarnessError):
            if (outcome := RefereedGame.from_line(variant, line).outcome()) and outcome == game.outcome():
                found[outcome.reason].append(line)
        if all(len(found.get(reason, ())) >= each for reason in decisive):
            break
    return [line for lines in found.values() for line in lines[:each]]


def _decisive_reasons(variant: Variant) -> set[Reason]:
    """Those for which one side may have won on the board."""
    rules = variant.rules
    drawn = [] if rules.stalemate_value.winner(Side.RED) or rules.material_counting else [Reason.STALEMATE]
    return set(general_referee(variant).reasons()).difference(_STALLS, drawn)


def _can_be_searched(game: RefereedGame) -> bool:
    """The engine's evaluation divides by zero if the side to move already has its line."""
    rules, before = game.variant.rules, game.states[-2]
    outcome = rules.connect_n and game.referee.outcome(replace(before, turn=before.turn.other))
    return not (outcome and outcome.reason is Reason.CONNECTION)


def _won_games(variant: Variant) -> Iterator[RefereedGame]:
    """A few random games, and then placements with a move that leaves no reply."""
    rng, effort = Random(0), 0
    for number in range(206):
        if number < 6:
            game = play_randomly(RefereedGame(variant), rng, plies=300)
            effort += sum(len(game.referee.legal_moves(state)) for state in game.states) // 4
        else:
            game = RefereedGame(variant, random_fen(variant, rng, (rng.randrange(6), rng.randrange(2)), 0.9))
            for move in [] if game.outcome() else game.legal_moves()[:100]:
                effort += len(replies := game.referee.legal_moves(game.referee.play(game.state, move)))
                if not replies:
                    game.push(move)
                    break
        outcome = game.outcome()
        if game.moves and outcome and outcome.winner and not game.legal_moves() and _can_be_searched(game):
            yield game
        if effort > _CLOSING_EFFORT:
            return
