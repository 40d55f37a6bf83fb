"""A match between two players, with seats swapped in each pair of games."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, cycle, islice, repeat

from harness import defaults
from harness.analysis.run import Run
from harness.analysis.scoring import PairCount, pair_count
from harness.arena.books import BalancedOpening, Opening, pair_seed, random_openings
from harness.arena.loop import ScheduledGame
from harness.arena.seating import seated
from harness.counts import plural
from harness.engine.spec import EngineSpec
from harness.experiments.games import play_run
from harness.experiments.setup import Setup
from harness.game import Game
from harness.players.engine import EnginePlayer
from harness.players.learned import LearnedPlayer
from harness.players.player import Player
from harness.rules import Line
from harness.store.records import GameRecord
from harness.store.specs import Book, Entrant, MatchSpec, distinct_names
from harness.store.tables import NO_TABLES
from harness.workers.compiling import compile_bots, compile_tables
from harness.workers.local import is_remote

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lineup:
    """The players and the book that a spec knows only by their names and hashes."""

    a: Player
    b: Player
    book: Sequence[Line] = ()
    #: In a tournament, all of its players, from whom these two must be told apart.
    everyone: Sequence[Entrant] = ()
    #: The engine that referees, where the variant has a key that the harness does not know.
    referee: EngineSpec | None = None


def play_match(
    spec: MatchSpec,
    setup: Setup,
    lineup: Lineup,
    games: int,
    status: Callable[[PairCount, Mapping[int, GameRecord]], str] = lambda pairs, games: "",
) -> Run[MatchSpec]:
    """Its first so many games, or those that decide its SPRT. The folder may hold more."""
    spec, names = setup.destination.resumed(spec), distinct_names([*spec.entrants, *lineup.everyone])
    players = [_prepared(lineup.a, names[0], spec), _prepared(lineup.b, names[1], spec)]
    openings = list(islice(_openings(spec, setup, lineup), (games + 1) // 2))
    if spec.both_search and spec.is_repeatable:
        games = _games_between_engines(spec, games, openings)
    tables = setup.tables(spec.variant) if spec.tables else NO_TABLES
    if tables:
        compile_tables()
    scheduled = [
        ScheduledGame(
            number,
            spec.variant,
            openings[number // 2],
            *seated(players[0], players[1], number),
            seed=spec.seed,
            time_margin=(defaults.TIME_MARGIN if spec.time_margin is None else spec.time_margin) / 1000,
            resign=spec.resign,
            draw=spec.draw,
            tables=tables,
            referee=lineup.referee,
            mover_confirms=all(isinstance(each, EnginePlayer) and each.keep_hash for each in players),
        )
        for number in range(games)
    ]
    if spec.flip_bonus is not None and not is_remote(setup.workers):
        compile_bots()
    enough = pair_count(spec).games_needed if spec.sprt else None
    run = play_run(spec, setup, scheduled, enough, partial(status, pair_count(spec)))
    return replace(run, games=[game for game in run.games if game.id < games])


def _prepared(player: Player, name: str, spec: MatchSpec) -> Player:
    if isinstance(player, EnginePlayer) and spec.keep_hash:
        player = replace(player, keep_hash=True)
    if isinstance(player, EnginePlayer | LearnedPlayer):
        # Under compulsory capture the loser's moves are nearly all forced, and it would never resign.
        return replace(player, label=name, scores_forced_moves=bool(spec.resign))
    return player


def _openings(spec: MatchSpec, setup: Setup, lineup: Lineup) -> Iterator[Opening]:
    """One for each pair, without end."""
    match spec.openings:
        case Book():
            return cycle(lineup.book)
        case 0:
            return repeat(Game(spec.variant).line())
        case int(plies):
            return random_openings(spec.variant, spec.seed, plies, distinct=spec.both_search)
    engines = (each.engine for each in (lineup.a, lineup.b) if isinstance(each, EnginePlayer))
    fairies = (replace(engine, settings=(), hashes=()) for engine in engines if not engine.dialect)
    judge = next(fairies, None) or setup.vetted_engine(spec.variant)
    by_last_score = spec.balanced_by == "last score"
    return (BalancedOpening(judge, pair_seed(spec.seed, pair), by_last_score) for pair in count())


def _games_between_engines(spec: MatchSpec, games: int, openings: list[Opening]) -> int:
    """Two engines repeat their games from a repeated opening, so an SPRT ends with the last new one."""
    distinct = list(dict.fromkeys(openings))
    if len(distinct) == len(openings):
        return games
    games = min(games, 2 * openings.index(distinct[-1]) + 2) if spec.sprt else games
    log.warning(
        "Note: two engines repeat their games from the same opening, and this match has only %s. %s",
        plural(len(distinct), "opening"),
        f"The SPRT ends by game {games}." if spec.sprt else "Further pairs add no evidence.",
    )
    return games
