"""Play A against B, with seats swapped in each pair of games. More players make a round robin.

A player is random, engine:NODES, engine:NODES:PATH, learned:NODES, learned:NODES:DIR, or in flipxiangqi
easy, normal or hard. An engine may also have settings: engine:tc=10+0.1,name=new,cmd=PATH,option.Hash=16, or
nodes, depth or movetime for tc.

Two engines get random openings that a short search finds level, unless told otherwise. Others begin at the
start.
"""

import logging
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import combinations, count, cycle, islice, repeat
from pathlib import Path
from random import Random
from typing import Any

from harness import defaults
from harness.analysis.entrants import Entrant, both_search, distinct_names, entrants, is_repeatable
from harness.analysis.scoring import SPRT_MODELS, Sprt, match_summary, pair_count
from harness.arena.adjudication import DrawRule, ResignRule
from harness.arena.books import BalancedOpening, Opening, pair_seed, random_openings
from harness.arena.loop import ScheduledGame
from harness.arena.runs import Run, play_run
from harness.arena.seating import seated
from harness.commands import estimates, options
from harness.commands.base import VariantResult, omissible, variant_fields
from harness.commands.crosstable import TournamentResult, tournament_result
from harness.commands.options import Type, argument, choice, flag, option, parse_flag, program_in_plan, source
from harness.commands.shared import Playing
from harness.counts import MAX_GAMES, MAX_OPENING_PLIES, plural
from harness.engine.binary_judge import appoint
from harness.engine.spec import EngineSpec
from harness.errors import EngineError, InputError, OptionError
from harness.game import Game
from harness.players.engine import EnginePlayer
from harness.players.learned import LearnedPlayer
from harness.players.player import Player
from harness.players.processes import VettedEngine
from harness.players.spec import PlayerSpec
from harness.report.text.games import caveat_notes, engine_caveat
from harness.report.text.layout import paragraphs, sentences
from harness.report.text.match import colour_line, elo_line, match_text, running_score, score_line
from harness.rules.lines import Line
from harness.search.flip.levels import DEFAULT_FLIP_BONUS
from harness.store.folders import Destination, require_ours
from harness.store.header import RunHeader
from harness.store.linefile import read_book
from harness.store.records import LEARNED, caveat, has_caveat, replay
from harness.store.schema import conform
from harness.workers.compiling import compile_bots
from harness.workers.local import all_cores, is_remote

log = logging.getLogger(__name__)

DEFAULT_GAMES = 20
#: The most games of an SPRT, unless told.
SPRT_GAMES = 2000
DEFAULT_TIME_MARGIN = 100

#: Given lines, a number of random plies, or None for balanced openings.
Book = Sequence[Line] | int | None


def _player_in_plan(player: PlayerSpec, folder: Path) -> PlayerSpec:
    path = player.path and (
        program_in_plan(player.path, folder) if player.is_engine else str(folder / player.path)
    )
    player = replace(player.found_from(folder), path=path)
    try:
        player.require_binary()
    except EngineError as error:
        raise InputError(str(error)) from None
    return player


def _parse_sprt(text: str) -> Sprt | None:
    """Two Elo differences, or a flag for the default ones."""
    if text.isalpha():
        return Sprt.parse(defaults.SPRT) if parse_flag(text) else None
    return Sprt.parse(text)


def _detail(players: Sequence[PlayerSpec]) -> str:
    """For a folder's name."""
    return "-v-".join(re.sub(r"[^\w]+", "-", each.name.removeprefix("engine:"))[:40] for each in players)[
        :100
    ]


PLAYER = Type("PLAYER", PlayerSpec.parse, in_plan=_player_in_plan)
GAMES = options.count(1, MAX_GAMES)


class MatchResult(VariantResult):
    """Wins and losses are A's. docs/matches.md explains each figure."""

    stall: str
    a: str
    b: str
    games: int
    wins: int
    losses: int
    draws: int
    red: int
    black: int
    red_share: float | None
    red_share_interval: tuple[float, float] | None
    repeated_games: int
    from_start: bool
    pairs: list[int]
    repeated_pairs: int
    mirrored_pairs: int
    decided_by_opening: int
    elo: dict[str, float | None] | None
    sprt: dict[str, Any] | None
    plies: dict[str, float]
    turns: dict[str, float] | None = omissible()
    flips: dict[str, float] | None = omissible()
    endings: dict[str, int]
    forfeits: dict[str, dict[str, int]]
    repeatable: bool
    time_margin: int | None
    unchecked: dict[str, list[str]]
    notes: list[str]


class Match(Playing[MatchResult | TournamentResult]):
    plays_games = True

    a: PlayerSpec = argument(PLAYER)
    b: PlayerSpec = argument(PLAYER)
    others: tuple[PlayerSpec, ...] = argument(PLAYER, required=False, multiple=True)
    gauntlet: bool = flag("With three players or more, play only A against each of the others.")
    games: int | None = option(
        GAMES, f"Games in each pairing.  [default: {DEFAULT_GAMES}; with --sprt, up to {SPRT_GAMES}]"
    )
    opening_plies: int | None = option(
        options.count(0, MAX_OPENING_PLIES), "Open each pair with this many random plies."
    )
    openings: Path | None = option(source("FILE"), "Open each pair with the next entry of this file or book.")
    shuffle: bool = flag("Take the entries of --openings in an order drawn from --seed.")
    sprt: Sprt | None = option(
        Type("[ELO0,ELO1]", _parse_sprt, takes_list=True),
        f"Stop once A's lead is shown to be one or the other.  [alone: {defaults.SPRT}]",
        may_stand_alone=True,
    )
    sprt_model: str = option(
        Type(
            "[logistic|normalised]", lambda text: choice("model", *SPRT_MODELS).parse(text.replace("z", "s"))
        ),
        "The kind of Elo in --sprt.",
        "logistic",
    )
    keep_hash: bool = flag("Clear each engine's table only between games, as timed games always do.")
    time_margin: int = option(
        options.count(0, 60_000),
        "Milliseconds by which an engine may overstep its clock or movetime.",
        str(DEFAULT_TIME_MARGIN),
    )
    resign: ResignRule | None = option(
        Type("movecount=N,score=CP[,twosided=false]", ResignRule.parse, takes_list=True),
        "End a game once both engines, or with twosided=false the loser, have seen that lead for that long.",
    )
    draw: DrawRule | None = option(
        Type("movenumber=N,movecount=N,score=CP", DrawRule.parse, takes_list=True),
        "From that move on, end a game once both engines have seen it that level for that many moves.",
    )
    flip_bonus: int = option(
        options.count(0, 10_000),
        "What the bots add to a flip for each turn since the last.",
        str(DEFAULT_FLIP_BONUS),
    )

    #: In a tournament, all of its players, from whom this pairing's must be told apart.
    everyone: tuple[Entrant, ...] = ()

    def run(self) -> MatchResult | TournamentResult:
        self.check()
        self._warn_of_threads()
        if not self.others:
            return self.play_pairing()
        folder = self.out or self.destination.parent / f"tournament-{self.rules.slug}-{_detail(self.players)}"
        require_ours(folder)
        # Where the user names the folder, its runs have plain names.
        destination = Destination(parent=folder, digest=self.destination.digest and not self.out)
        everyone = tuple(map(self._entrant, self.players))
        pairings = [
            replace(each, out=None, destination=destination, everyone=everyone) for each in self._pairings()
        ]
        runs = [each._play() for each in pairings]
        return tournament_result(
            f"{'Gauntlet' if self.gauntlet else 'Round robin'} in {self.rules}", runs, folder
        ).saved()

    @property
    def players(self) -> tuple[PlayerSpec, ...]:
        return self.a, self.b, *self.others

    @property
    def _is_timed(self) -> bool:
        return any(player.limits.is_timed for player in self.players)

    @property
    def _referee(self) -> EngineSpec | None:
        """For a key that the harness does not know: the first engine that plays, or else --engine."""
        if not self.rules.foreign_keys:
            return None
        path = next((player.path for player in self.players if player.is_engine), None)
        return replace(self.engine_spec, path=path or self.engine_spec.path)

    def _entrant(self, spec: PlayerSpec) -> Entrant:
        player = self.setup.player(spec, self.flip_bonus)
        engine = player.engine.identity if isinstance(player, EnginePlayer) else None
        return replace(conform(spec.details(player), Entrant), name=spec.name, engine=engine)

    def _pairings(self) -> "list[Match]":
        pairs = (
            ((self.a, other) for other in self.players[1:])
            if self.gauntlet
            else combinations(self.players, 2)
        )
        return [replace(self, a=a, b=b, others=()) for a, b in pairs]

    def _warn_of_threads(self) -> None:
        jobs, threads = self.local_workers.jobs, max(player.threads for player in self.players)
        minds = threads > 1 or self._is_timed
        if minds and not self.scheduler and jobs * threads > all_cores():
            work = f"{plural(jobs, 'job')} of {plural(threads, 'thread')}"
            log.warning("Warning: %s exceed the %s here. Lower --jobs.", work, plural(all_cores(), "core"))

    def play_pairing(self) -> MatchResult:
        run, variant = self._play(), self.rules
        summary = match_summary(run.header, run.games)
        if self._is_timed:
            summary["time_margin"] = self.time_margin
        notes = list(filter(None, [engine_caveat(variant) if self.needs_gate else variant.refereeing_note]))
        notes += caveat_notes(
            caveat(game, replay(game, variant)) for game in run.games if has_caveat(game, variant)
        )
        finding = colour_line(summary) if self.a == self.b else elo_line(summary)
        return MatchResult(
            **variant_fields(variant),
            stall=variant.stall,
            **summary,
            notes=notes,
            folder=run.folder,
            text=paragraphs(
                f"Match in {variant}: {plural(len(run.games), 'game')}", match_text(summary), *notes
            ),
            headline=sentences(score_line(summary), finding, *notes),
        ).saved()

    @cached_property
    def _book(self) -> Book:
        if self.openings and self.opening_plies is not None:
            raise OptionError("give either {openings} or {opening_plies}, not both")
        if self.shuffle and not self.openings:
            raise OptionError("{shuffle} needs {openings}")
        if self.openings:
            lines = read_book(self.openings, self.rules)
            return Random(f"{self.seed or 0} book").sample(lines, len(lines)) if self.shuffle else lines
        return (
            0
            if self.opening_plies is None and not (self.a.searches and self.b.searches)
            else self.opening_plies
        )

    def _play(self) -> Run:
        """The number of games is no part of the run's identity, so that a match can be made longer."""
        setup, book, has_bots = self.setup, self._book, self.a.is_bot or self.b.is_bot
        players = [self._player(spec) for spec in self.players]
        engines = [player.engine for player in players if isinstance(player, EnginePlayer)]
        settings = {
            "a": self.a.name,
            "b": self.b.name,
            "openings": "balanced"
            if book is None
            else book
            if isinstance(book, int)
            else list(map(str, book)),
            "seed": setup.seed,
            "sprt": self.sprt and [self.sprt.elo0, self.sprt.elo1],
            **({"flip_bonus": self.flip_bonus} if has_bots else {}),
            **self._conditions(players),
        }
        header = RunHeader("match", self.rules, settings, tuple(engine.identity for engine in engines))
        players = [
            replace(player, label=name) if isinstance(player, EnginePlayer | LearnedPlayer) else player
            for player, name in zip(
                players, distinct_names([*entrants(header), *self.everyone]), strict=False
            )
        ]
        detail = _detail(self.players) + f"-bonus-{self.flip_bonus}" * (
            has_bots and self.flip_bonus != DEFAULT_FLIP_BONUS
        )
        # A match that was stored without this setting had its openings judged by bounds too.
        by_last_score = book is None and setup.destination.stored(header, detail) is not None
        if book is None and not by_last_score:
            header = replace(header, settings={**settings, "balanced_by": "exact score"})
        total = len(self.game_ids())
        openings = list(islice(self._openings(engines, by_last_score), (total + 1) // 2))
        total = (
            self._games_between_engines(total, openings)
            if both_search(header) and is_repeatable(header)
            else total
        )
        games = [
            ScheduledGame(
                number,
                self.rules,
                openings[number // 2],
                *seated(players[0], players[1], number),
                seed=setup.seed,
                time_margin=self.time_margin / 1000,
                resign=self.resign,
                draw=self.draw,
                referee=self._referee,
                mover_confirms=all(isinstance(each, EnginePlayer) and each.keep_hash for each in players),
            )
            for number in range(total)
        ]
        if has_bots and not is_remote(setup.workers):
            compile_bots()
        enough = pair_count(header).games_needed if self.sprt else None
        status = partial(running_score, pair_count(header))
        run = play_run(setup.destination.folder(header, detail), header, games, setup.workers, enough, status)
        return replace(run, games=[game for game in run.games if game.id < total])

    def _player(self, spec: PlayerSpec) -> Player:
        player = self.setup.player(spec, self.flip_bonus)
        if isinstance(player, EnginePlayer) and self.keep_hash:
            player = replace(player, keep_hash=True)
        if isinstance(player, EnginePlayer | LearnedPlayer) and self.resign:
            # Under compulsory capture the loser's moves are nearly all forced, and it would never give up.
            player = replace(player, scores_forced_moves=True)
        return player

    def _conditions(self, players: Sequence[Player]) -> dict[str, Any]:
        """The settings that a run holds only if they are in use, so that other runs keep their identity."""
        settings = {
            "a_details": self.a.details(players[0]),
            "b_details": self.b.details(players[1]),
            "keep_hash": self.keep_hash and self.needs_gate,
            "sprt_model": self.sprt and self.sprt_model != "logistic" and self.sprt_model,
            "resign": self.resign and self.resign.to_json(),
            "draw": self.draw and vars(self.draw),
        }
        has_clock = self.a.limits.tc or self.b.limits.tc
        has_margin = has_clock or (self._is_timed and self.time_margin != DEFAULT_TIME_MARGIN)
        margin = {"time_margin": self.time_margin} if has_margin else {}
        return {key: value for key, value in settings.items() if value} | margin

    def _openings(self, engines: list[VettedEngine], by_last_score: bool) -> Iterator[Opening]:
        """One for each pair, without end."""
        book, seed = self._book, self.setup.seed
        if book is None:
            fairies = (replace(engine, settings=()) for engine in engines if not engine.dialect)
            judge = next(fairies, None) or self.setup.vetted_engine()
            return (BalancedOpening(judge, pair_seed(seed, pair), by_last_score) for pair in count())
        if not isinstance(book, int):
            return cycle(book)
        return (
            random_openings(self.rules, seed, book, distinct=self.a.searches and self.b.searches)
            if book
            else repeat(Game(self.rules).line())
        )

    def _games_between_engines(self, total: int, openings: list[Opening]) -> int:
        """Two engines repeat their games from a repeated opening, so an SPRT ends with the last new one."""
        distinct = list(dict.fromkeys(openings))
        if len(distinct) == len(openings):
            return total
        total = min(total, 2 * openings.index(distinct[-1]) + 2) if self.sprt else total
        log.warning(
            "Note: two engines repeat their games from the same opening, and this match has only %s. %s",
            plural(len(distinct), "opening"),
            f"The SPRT ends by game {total}." if self.sprt else "Further pairs add no evidence.",
        )
        return total

    @property
    def needs_gate(self) -> bool:
        return any(player.is_engine for player in self.players)

    def check(self) -> None:
        if self._referee:
            appoint(self.rules, self._referee)
        _ = self._book
        if self.gauntlet and not self.others:
            raise OptionError("{gauntlet} needs three players or more")
        if self.others and len(set(self.players)) < len(self.players):
            raise InputError("a player is named twice. To let it meet itself, give each a name=")
        if (self.resign or self.draw) and not all(player.searches for player in self.players):
            raise OptionError(
                "{resign} and {draw} go by both players' scores, so all must be engines or learned"
            )
        for player in self.players:
            player.check(self.rules)

    def game_ids(self) -> Collection[int]:
        return range(self.games or (SPRT_GAMES if self.sprt else DEFAULT_GAMES))

    def outline(self, jobs: int) -> tuple[str, float]:
        games = len(self.game_ids())
        if self.others:
            outlines = [each.outline(jobs) for each in self._pairings()]
            words = f"{plural(len(outlines), 'match', 'matches')} of {plural(games, 'game')}"
            return words, sum(seconds for _, seconds in outlines)
        each = sum(estimates.one_side(player.limits) for player in self.players if player.is_engine)
        each += sum(
            estimates.searching(estimates.SEARCHES_IN_A_LONG_GAME / 2, player.limits.nodes, learned=True)
            for player in self.players
            if player.kind == LEARNED
        )
        each += estimates.SECONDS_PER_BOT * (self.a.is_bot + self.b.is_bot) + estimates.refereeing(self.rules)
        words = f"{self.a.name} against {self.b.name}, {'up to ' * bool(self.sprt)}{plural(games, 'game')}"
        return words, games * each / jobs
