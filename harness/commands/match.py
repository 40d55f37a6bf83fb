"""Play A against B, with seats swapped in each pair of games.

A player is random, engine:NODES, engine:NODES:PATH, or in flipxiangqi easy, normal or hard. Two engines get
random openings that a short search finds level, unless told otherwise. Others begin at the start.
"""

import logging
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, cycle, islice, repeat
from pathlib import Path
from typing import Any

from harness import defaults
from harness.analysis.scoring import Sprt, match_summary, pair_count
from harness.arena.books import BalancedOpening, Opening, pair_seed, random_openings
from harness.arena.engines import VettedEngine
from harness.arena.loop import ScheduledGame
from harness.arena.players import EnginePlayer
from harness.arena.runs import Run, play_run
from harness.arena.specs import PlayerSpec
from harness.arena.workers import is_remote
from harness.commands import estimates, options
from harness.commands.base import VariantResult, omissible, variant_fields
from harness.commands.options import Type, argument, option, parse_flag, program_in_plan, source
from harness.commands.shared import Playing
from harness.counts import MAX_GAMES, MAX_OPENING_PLIES, plural
from harness.errors import EngineError, InputError, OptionError
from harness.notation.linefile import read_lines
from harness.report.text.games import caveat_notes, engine_caveat
from harness.report.text.match import colour_line, elo_line, match_text, score_line
from harness.report.text.table import paragraphs, sentences
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.search.flip.levels import DEFAULT_FLIP_BONUS
from harness.store.header import RunHeader
from harness.store.records import caveat, has_caveat, replay

log = logging.getLogger(__name__)

DEFAULT_GAMES = 20
#: The most games of an SPRT, unless told.
SPRT_GAMES = 2000

#: Given lines, a number of random plies, or None for balanced openings.
Book = Sequence[Line] | int | None


def _player_in_plan(player: PlayerSpec, folder: Path) -> PlayerSpec:
    player = replace(player, path=player.path and program_in_plan(player.path, folder))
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
    decided_by_opening: int
    elo: dict[str, float | None] | None
    sprt: dict[str, Any] | None
    plies: dict[str, float]
    turns: dict[str, float] | None = omissible()
    flips: dict[str, float] | None = omissible()
    endings: dict[str, int]
    notes: list[str]


class Match(Playing[MatchResult]):
    plays_games = True

    a: PlayerSpec = argument(PLAYER)
    b: PlayerSpec = argument(PLAYER)
    games: int | None = option(
        GAMES, f"Games in all.  [default: {DEFAULT_GAMES}; with --sprt, up to {SPRT_GAMES}]"
    )
    opening_plies: int | None = option(
        options.count(0, MAX_OPENING_PLIES), "Open each pair with this many random plies."
    )
    openings: Path | None = option(source("FILE"), "Open each pair with the next entry of this file or book.")
    sprt: Sprt | None = option(
        Type("[ELO0,ELO1]", _parse_sprt, takes_list=True),
        f"Stop once A's lead is shown to be one or the other, in logistic Elo.  [alone: {defaults.SPRT}]",
        may_stand_alone=True,
    )
    flip_bonus: int = option(
        options.count(0, 10_000),
        "What the bots add to a flip for each turn since the last.",
        str(DEFAULT_FLIP_BONUS),
    )

    def run(self) -> MatchResult:
        self.check()
        run, variant = self._play(), self.rules
        summary = match_summary(run.header, run.games)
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
        if self.openings:
            return read_lines(self.openings, self.rules)
        return 0 if self.opening_plies is None and not (self.a.nodes and self.b.nodes) else self.opening_plies

    def _play(self) -> Run:
        """The number of games is no part of the run's identity, so that a match can be made longer."""
        setup, book, has_bots = self.setup, self._book, self.a.is_bot or self.b.is_bot
        players = self.a.player(setup, self.flip_bonus), self.b.player(setup, self.flip_bonus)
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
        }
        header = RunHeader("match", self.rules, settings, tuple(engine.identity for engine in engines))
        names = (re.sub(r"[^\w]+", "-", each.name.removeprefix("engine:"))[:40] for each in (self.a, self.b))
        detail = "-v-".join(names) + f"-bonus-{self.flip_bonus}" * (
            has_bots and self.flip_bonus != DEFAULT_FLIP_BONUS
        )
        # A match that was stored without this setting had its openings judged by bounds too.
        by_last_score = book is None and setup.destination.stored(header, detail) is not None
        if book is None and not by_last_score:
            header = replace(header, settings={**settings, "balanced_by": "exact score"})
        total = len(self.game_ids())
        openings = list(islice(self._openings(engines, by_last_score), (total + 1) // 2))
        total = self._games_between_engines(total, openings) if len(engines) == 2 else total
        games = [
            ScheduledGame(
                number,
                self.rules,
                openings[number // 2],
                players[number % 2],
                players[1 - number % 2],
                setup.seed,
            )
            for number in range(total)
        ]
        if has_bots and not is_remote(setup.workers):
            from harness.search.flip.compiling import compile_bots  # It brings Numba with it.

            compile_bots()
        enough = pair_count(header).games_needed if self.sprt else None
        run = play_run(setup.destination.folder(header, detail), header, games, setup.workers, enough)
        return replace(run, games=[game for game in run.games if game.id < total])

    def _openings(self, engines: list[VettedEngine], by_last_score: bool) -> Iterator[Opening]:
        """One for each pair, without end."""
        book, seed = self._book, self.setup.seed
        if book is None:
            return (BalancedOpening(engines[0], pair_seed(seed, pair), by_last_score) for pair in count())
        if not isinstance(book, int):
            return cycle(book)
        return (
            random_openings(self.rules, seed, book, distinct=len(engines) == 2)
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
        return bool(self.a.nodes or self.b.nodes)

    def check(self) -> None:
        _ = self._book
        for player in (self.a, self.b):
            player.check(self.rules)

    def game_ids(self) -> Collection[int]:
        return range(self.games or (SPRT_GAMES if self.sprt else DEFAULT_GAMES))

    def outline(self, jobs: int) -> tuple[str, float]:
        games, searches = len(self.game_ids()), estimates.SEARCHES_IN_A_LONG_GAME / 2
        each = sum(estimates.searching(searches, player.nodes) for player in (self.a, self.b) if player.nodes)
        each += estimates.SECONDS_PER_BOT * (self.a.is_bot + self.b.is_bot) + estimates.refereeing(self.rules)
        words = f"{self.a.name} against {self.b.name}, {'up to ' * bool(self.sprt)}{plural(games, 'game')}"
        return words, games * each / jobs
