"""A match: two players swap seats game by game, and each pair of games shares an opening."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.analysis.scoring import Sprt, pair_count
from harness.arena.books import BalancedOpening, random_opening
from harness.arena.bots.player import DEFAULT_FLIP_BONUS
from harness.arena.entrants import Entrant
from harness.arena.loop import Fixture
from harness.arena.players import EnginePlayer
from harness.arena.runs import Run, play_run
from harness.arena.setup import Setup
from harness.arena.workers import is_remote
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.store.header import RunHeader


@dataclass(frozen=True)
class Match:
    a: Entrant
    b: Entrant
    #: No part of the run's identity, so that a match can be made longer.
    games: int
    #: Given lines, or a number of random plies. By default, two engines get balanced ones.
    openings: Sequence[Line] | int | None = None
    sprt: Sprt | None = None
    flip_bonus: int = DEFAULT_FLIP_BONUS


def run_match(setup: Setup, match: Match) -> Run:
    players = match.a.player(setup, match.flip_bonus), match.b.player(setup, match.flip_bonus)
    engines = [player.engine for player in players if isinstance(player, EnginePlayer)]
    book, start = match.openings, Game(setup.variant).line()
    if book is None and len(engines) < 2:
        book = 0

    def opening(pair: int) -> Line | BalancedOpening:
        seed = f"{setup.seed} opening {pair}"
        if book is None:
            return BalancedOpening(engines[0], seed)
        if isinstance(book, int):
            return random_opening(setup.variant, seed, book) if book else start
        return book[pair % len(book)]

    settings = {
        "a": match.a.name,
        "b": match.b.name,
        "openings": "balanced" if book is None else book if isinstance(book, int) else list(map(str, book)),
        "seed": setup.seed,
        "sprt": match.sprt and [match.sprt.elo0, match.sprt.elo1],
    }
    has_bots = match.a.is_bot or match.b.is_bot
    settings |= {"flip_bonus": match.flip_bonus} if has_bots else {}
    header = RunHeader("match", setup.variant, settings, tuple(engine.identity for engine in engines))
    openings = [opening(pair) for pair in range((match.games + 1) // 2)]
    fixtures = [
        Fixture(
            number,
            setup.variant,
            openings[number // 2],
            players[number % 2],
            players[1 - number % 2],
            setup.seed,
        )
        for number in range(match.games)
    ]
    names = (
        re.sub(r"[^\w]+", "-", entrant.name.removeprefix("engine:"))[:40] for entrant in (match.a, match.b)
    )
    folder = setup.destination.folder(
        header,
        "-v-".join(names)
        + f"-bonus-{match.flip_bonus}" * (has_bots and match.flip_bonus != DEFAULT_FLIP_BONUS),
    )
    if has_bots and not is_remote(setup.workers):
        from harness.arena.bots.compiling import compile_bots  # It brings Numba with it.

        compile_bots()
    run = play_run(
        folder, header, fixtures, setup.workers, pair_count(header).games_needed if match.sprt else None
    )
    return Run(folder, header, [game for game in run.games if game.id < match.games])
