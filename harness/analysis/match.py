"""A match: two players swap seats game by game, and each pair of games shares an opening."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, cycle, islice, repeat

from harness.analysis.scoring import Sprt, pair_count
from harness.arena.books import BalancedOpening, pair_seed, random_openings
from harness.arena.engines import VettedEngine
from harness.arena.entrants import Entrant
from harness.arena.loop import Fixture
from harness.arena.players import EnginePlayer
from harness.arena.runs import Run, play_run
from harness.arena.setup import Setup
from harness.arena.workers import is_remote
from harness.counts import plural
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.search.flip.levels import DEFAULT_FLIP_BONUS
from harness.store.header import RunHeader

log = logging.getLogger(__name__)

Opening = Line | BalancedOpening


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
    book = 0 if match.openings is None and len(engines) < 2 else match.openings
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
    names = (
        re.sub(r"[^\w]+", "-", entrant.name.removeprefix("engine:"))[:40] for entrant in (match.a, match.b)
    )
    detail = "-v-".join(names) + f"-bonus-{match.flip_bonus}" * (
        has_bots and match.flip_bonus != DEFAULT_FLIP_BONUS
    )
    # A match that was stored without this setting had its openings judged by bounds too.
    by_last_score = book is None and setup.destination.stored(header, detail) is not None
    if book is None and not by_last_score:
        header = replace(header, settings={**settings, "balanced_by": "exact score"})
    openings = list(islice(_openings(setup, book, engines, by_last_score), (match.games + 1) // 2))
    games = _games_between_engines(match, openings) if len(engines) == 2 else match.games
    fixtures = [
        Fixture(
            number,
            setup.variant,
            openings[number // 2],
            players[number % 2],
            players[1 - number % 2],
            setup.seed,
        )
        for number in range(games)
    ]
    folder = setup.destination.folder(header, detail)
    if has_bots and not is_remote(setup.workers):
        from harness.search.flip.compiling import compile_bots  # It brings Numba with it.

        compile_bots()
    run = play_run(
        folder, header, fixtures, setup.workers, pair_count(header).games_needed if match.sprt else None
    )
    return Run(folder, header, [game for game in run.games if game.id < games])


def _openings(
    setup: Setup, book: Sequence[Line] | int | None, engines: list[VettedEngine], by_last_score: bool
) -> Iterator[Opening]:
    """One for each pair, without end."""
    if book is None:
        return (BalancedOpening(engines[0], pair_seed(setup.seed, pair), by_last_score) for pair in count())
    if not isinstance(book, int):
        return cycle(book)
    if not book:
        return repeat(Game(setup.variant).line())
    return random_openings(setup.variant, setup.seed, book, distinct=len(engines) == 2)


def _games_between_engines(match: Match, openings: list[Opening]) -> int:
    """Two engines repeat their games from a repeated opening, so an SPRT ends with the last new one."""
    distinct = list(dict.fromkeys(openings))
    if len(distinct) == len(openings):
        return match.games
    games = min(match.games, 2 * openings.index(distinct[-1]) + 2) if match.sprt else match.games
    log.warning(
        "Note: two engines repeat their games from the same opening, and this match has only %s. %s",
        plural(len(distinct), "opening"),
        f"The SPRT ends by game {games}." if match.sprt else "Further pairs add no evidence.",
    )
    return games
