"""What a match and a tournament share: the conditions of play, and a spec for each pair of players."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, Literal, Self

from harness import defaults
from harness.analysis.run import Run, with_distinct_names
from harness.analysis.scoring import SPRT_MODELS, MatchSummary
from harness.analysis.tournament import Standing, Tournament
from harness.arena.adjudication import DRAW_FORM, RESIGN_FORM, parse_draw, parse_resign
from harness.commands import estimates, options
from harness.commands.base import R, Result, StudyContext, VariantResult, variant_fields
from harness.commands.options import Type, choice, flag, option, parse_flag, program_in_plan, source
from harness.commands.shared import Playing
from harness.counts import MAX_GAMES, MAX_OPENING_PLIES, plural
from harness.engine.binary_judge import appoint
from harness.engine.spec import EngineSpec
from harness.errors import EngineError, InputError, OptionError, quoted
from harness.experiments.match import Lineup, play_match
from harness.experiments.setup import Setup
from harness.players.spec import PlayerSpec
from harness.report.text.crosstable import tournament_text
from harness.report.text.games import caveat_notes, engine_caveat
from harness.report.text.layout import paragraphs, sentences
from harness.report.text.match import colour_line, elo_line, match_text, running_score, score_line
from harness.rules import Line, Variant
from harness.store.book_runs import BOOK_FILE
from harness.store.books import read_book
from harness.store.replay import caveat, has_caveat, replay
from harness.store.specs import MAX_ELO, Book, DrawRule, Entrant, MatchSpec, PlayerDetails, ResignRule
from harness.store.tables import find_tables
from harness.workers.local import all_cores

log = logging.getLogger(__name__)

DEFAULT_GAMES = 20
#: The most games of an SPRT, unless told.
SPRT_GAMES = 2000
_ELO = r"\s*([-+]?\d{1,4}(?:\.\d+)?)\s*"

Pair = tuple[PlayerSpec, PlayerSpec]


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


def parse_sprt(text: str) -> tuple[float, float] | None:
    """Two Elo differences, or a flag for the default ones."""
    if text.isalpha():
        return parse_sprt(defaults.SPRT) if parse_flag(text) else None
    match = re.fullmatch(f"{_ELO}[,: ]{_ELO}", text, re.ASCII)
    if not match or not -MAX_ELO <= float(match[1]) < float(match[2]) <= MAX_ELO:
        raise InputError(f"{quoted(text)} is not two rising Elo differences within {MAX_ELO}, like 0,50")
    return float(match[1]), float(match[2])


PLAYER = Type("PLAYER", PlayerSpec.parse, in_plan=_player_in_plan)
GAMES = options.count(1, MAX_GAMES)


class MatchResult(VariantResult, MatchSummary):
    stall: str
    notes: list[str]


class TournamentResult(Result):
    matches: list[dict[str, Any]]
    standings: list[Standing]


class Pairings(Playing[R]):
    plays_games = True

    games: int | None = option(
        GAMES, f"Games in each pairing.  [default: {DEFAULT_GAMES}; with --sprt, up to {SPRT_GAMES}]"
    )
    opening_plies: int | None = option(
        options.count(0, MAX_OPENING_PLIES), "Open each pair with this many random plies."
    )
    openings: Path | None = option(source("FILE"), "Open each pair with the next entry of this file or book.")
    shuffle: bool = flag("Take the entries of --openings in an order drawn from --seed.")
    sprt: tuple[float, float] | None = option(
        Type("[ELO0,ELO1]", parse_sprt, takes_list=True),
        f"Stop once A's lead is shown to be one or the other.  [alone: {defaults.SPRT}]",
        may_stand_alone=True,
    )
    sprt_model: Literal["logistic", "normalised"] = option(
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
        str(defaults.TIME_MARGIN),
    )
    resign: ResignRule | None = option(
        Type(RESIGN_FORM, parse_resign, takes_list=True),
        "End a game once both engines, or with twosided=false the loser, have seen that lead for that long.",
    )
    draw: DrawRule | None = option(
        Type(DRAW_FORM, parse_draw, takes_list=True),
        "From that move on, end a game once both engines have seen it that level for that many moves.",
    )
    tables: bool = flag("End a game once a table that `harness solve` has built knows its result.")
    flip_bonus: int = option(
        options.count(0, 10_000),
        "What the bots add to a flip for each turn since the last.",
        str(defaults.FLIP_BONUS),
    )

    @property
    def pairs(self) -> list[Pair]:
        """A and B of each match."""
        raise NotImplementedError

    @property
    def _players(self) -> list[PlayerSpec]:
        return list(dict.fromkeys(player for pair in self.pairs for player in pair))

    def play(self, setup: Setup) -> list[Run[MatchSpec]]:
        self.check()
        self._warn_of_threads()
        players = {each: setup.player(each, self.rules, self.flip_bonus) for each in self._players}
        entrants = {each: each.entrant(player) for each, player in players.items()}
        lines, runs = self._book[1] if self._book else (), []
        for a, b in self.pairs:
            lineup = Lineup(players[a], players[b], lines, list(entrants.values()), self._referee)
            spec = self._spec((a, b), entrants[a], entrants[b])
            runs.append(play_match(spec, setup, lineup, len(self.game_ids()), running_score))
        return with_distinct_names(runs)

    def _spec(self, pair: Pair, a: Entrant, b: Entrant) -> MatchSpec:
        is_balanced = not self._book and self.opening_plies is None and all(each.searches for each in pair)
        has_own_margin = self.time_margin != defaults.TIME_MARGIN
        has_margin = any(each.limits.tc or (each.limits.movetime and has_own_margin) for each in pair)
        return MatchSpec(
            variant=self.rules,
            engines=tuple(each.engine for each in (a, b) if each.engine),
            a=a.name,
            b=b.name,
            a_details=None if a.details == PlayerDetails() else a.details,
            b_details=None if b.details == PlayerDetails() else b.details,
            openings="balanced" if is_balanced else self._book[0] if self._book else self.opening_plies or 0,
            balanced_by="exact score" if is_balanced else None,
            seed=self.seed or 0,
            sprt=self.sprt,
            sprt_model=self.sprt_model if self.sprt else "logistic",
            keep_hash=self.keep_hash and any(each.is_engine for each in pair),
            resign=self.resign,
            draw=self.draw,
            tables=self._tables_digest(),
            time_margin=self.time_margin if has_margin else None,
            flip_bonus=self.flip_bonus if any(each.is_bot for each in pair) else None,
        )

    def _tables_digest(self) -> str | None:
        """An earlier step of a study may build them, so this is no part of `check`."""
        if self.tables and not (found := find_tables(self.rules)):
            raise OptionError(
                "{tables} finds no table in {0}. `harness solve` builds them, if the rules have any.",
                found.folder,
            )
        return found.digest if self.tables else None

    @cached_property
    def _book(self) -> tuple[Book, list[Line]] | None:
        if self.openings and self.opening_plies is not None:
            raise OptionError("give either {openings} or {opening_plies}, not both")
        if self.shuffle and not self.openings:
            raise OptionError("{shuffle} needs {openings}")
        order = Random(f"{self.seed or 0} book") if self.shuffle else None
        pairs = (len(self.game_ids()) + 1) // 2
        return read_book(self.openings, self.rules, pairs, order) if self.openings else None

    @property
    def _referee(self) -> EngineSpec | None:
        """For a key that the harness does not know: the first engine that plays, or else --engine."""
        if not self.rules.foreign_keys:
            return None
        path = next((player.path for player in self._players if player.is_engine), None)
        return replace(self.engine_spec, path=path or self.engine_spec.path)

    @property
    def _is_timed(self) -> bool:
        return any(player.limits.is_timed for player in self._players)

    def _warn_of_threads(self) -> None:
        jobs, threads = self.local_workers.jobs, max(player.threads for player in self._players)
        minds = threads > 1 or self._is_timed
        if minds and not self.scheduler and jobs * threads > all_cores():
            work = f"{plural(jobs, 'job')} of {plural(threads, 'thread')}"
            log.warning("Warning: %s exceed the %s here. Lower --jobs.", work, plural(all_cores(), "core"))

    def match_result(self, run: Run[MatchSpec]) -> MatchResult:
        """It is also saved in the run's folder."""
        assert run.match
        summary = replace(run.match, time_margin=self.time_margin) if self._is_timed else run.match
        variant = run.variant
        notes = list(filter(None, [engine_caveat(variant) if run.spec.engines else variant.refereeing_note]))
        doubtful = (game for game in run.games if has_caveat(game, variant))
        notes += caveat_notes(caveat(game, replay(game, variant)) for game in doubtful)
        heading = f"Match in {variant}: {plural(len(run.games), 'game')}"
        finding = colour_line(summary, variant.sides) if summary.a == summary.b else elo_line(summary)
        return MatchResult(
            **variant_fields(variant),
            **vars(summary),
            stall=variant.stall,
            notes=notes,
            folder=run.folder,
            text=paragraphs(heading, match_text(summary, variant.sides), *notes),
            headline=sentences(score_line(summary), finding, *notes),
        ).saved()

    def tournament_result(self, title: str, runs: Sequence[Run[MatchSpec]], folder: Path) -> TournamentResult:
        standings = (tournament := Tournament(runs)).standings
        scores = ", ".join(f"{row['name']} {row['points']:g} of {row['games']}" for row in standings)
        return TournamentResult(
            matches=[self.match_result(run).to_json() for run in runs],
            standings=standings,
            text=tournament_text(title, tournament),
            headline=scores and f"{scores}.",
            folder=folder,
        )

    @property
    def needs_gate(self) -> bool:
        return any(player.is_engine for player in self._players)

    def check(self) -> None:
        if self._referee:
            appoint(self.rules, self._referee)
        _ = self._book
        if self.tables and self.scheduler:
            raise OptionError("{tables} reads this machine's files, and so cannot go with {scheduler}")
        if (self.resign or self.draw) and not all(player.searches for player in self._players):
            raise OptionError(
                "{resign} and {draw} go by both players' scores, so all must be engines or learned"
            )
        for player in self._players:
            player.check(self.rules)

    def after(self, study: StudyContext, variant: Variant) -> Self:
        """With no openings of its own, it plays from the study's last book."""
        if (books := study.folders(variant, "book")) and not self.openings and self.opening_plies is None:
            searches = all(player.searches for player in self._players)
            return replace(self, openings=books[-1] / BOOK_FILE) if searches else self
        return self

    def game_ids(self) -> Collection[int]:
        return range(self.games or (SPRT_GAMES if self.sprt else DEFAULT_GAMES))

    def outline(self, jobs: int) -> tuple[str, float]:
        games, (a, b), matches = len(self.game_ids()), self.pairs[0], len(self.pairs)
        each = matches * estimates.refereeing(self.rules) + sum(map(estimates.one_side, chain(*self.pairs)))
        size = f"{'up to ' if self.sprt else ''}{plural(games, 'game')}"
        words = f"{a.name} against {b.name}, {size}" if matches == 1 else f"{matches} matches of {size}"
        return words, games * each / jobs
