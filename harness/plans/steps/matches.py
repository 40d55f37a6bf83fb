"""Matches, and the two that a study is made of: random play and the ladder."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from harness.analysis.match import Match, run_match
from harness.analysis.scoring import Sprt, match_summary
from harness.arena.entrants import Entrant
from harness.arena.setup import Setup
from harness.counts import plural
from harness.errors import InputError
from harness.notation.linefile import read_lines
from harness.plans import estimates
from harness.plans.steps import Result, Step
from harness.report.text.games import caveat_notes
from harness.report.text.match import colour_line, elo_line, match_text, score_line
from harness.report.text.sweep import engine_caveat
from harness.report.text.table import paragraphs, sentences
from harness.rules.variant import Variant
from harness.search.flip.levels import DEFAULT_FLIP_BONUS
from harness.store.records import caveat, has_caveat, replay

DEFAULT_GAMES = 20
#: The most games of an SPRT, unless told.
SPRT_GAMES = 2000


@dataclass(frozen=True)
class MatchStep(Step):
    name = "match"
    plays_games = True

    a: Entrant
    b: Entrant
    games: int | None = None
    openings: Path | None = None
    opening_plies: int | None = None
    sprt: Sprt | None = None
    flip_bonus: int | None = None

    @property
    def needs_gate(self) -> bool:
        return bool(self.a.nodes or self.b.nodes)

    @property
    def _games(self) -> int:
        return self.games or (SPRT_GAMES if self.sprt else DEFAULT_GAMES)

    def _match(self, setup: Setup) -> Match:
        if self.openings and self.opening_plies is not None:
            raise InputError("give either --openings or --opening-plies, not both")
        openings = read_lines(self.openings, setup.variant) if self.openings else self.opening_plies
        for entrant in (self.a, self.b):
            entrant.check(setup.variant)
        bonus = DEFAULT_FLIP_BONUS if self.flip_bonus is None else self.flip_bonus
        return Match(self.a, self.b, self._games, openings, self.sprt, bonus)

    def check(self, setup: Setup) -> None:
        self._match(setup)

    def outline(self, setup: Setup) -> tuple[str, float]:
        searches = estimates.SEARCHES_IN_A_LONG_GAME / 2
        each = sum(estimates.searching(searches, player.nodes) for player in (self.a, self.b) if player.nodes)
        each += estimates.SECONDS_PER_BOT * (self.a.is_bot + self.b.is_bot)
        words = (
            f"{self.a.name} against {self.b.name}, {'up to ' * bool(self.sprt)}{plural(self._games, 'game')}"
        )
        return words, self._games * (each + estimates.refereeing(setup.variant))

    def game_ids(self, variant: Variant) -> Collection[int]:
        return range(self._games)

    def run(self, setup: Setup) -> Result:
        run, variant = run_match(setup, self._match(setup)), setup.variant
        summary = match_summary(run.header, run.games)
        notes = list(filter(None, [engine_caveat(variant) if self.needs_gate else variant.refereeing_note]))
        doubted = (game for game in run.games if has_caveat(game, variant))
        notes += caveat_notes(caveat(game, replay(game, variant)) for game in doubted)
        data = {
            "variant": variant.name,
            "stall": variant.stall,
            **variant.standing_json(),
            **summary,
            "notes": notes,
        }
        text = paragraphs(
            f"Match in {variant}: {plural(len(run.games), 'game')}", match_text(summary), *notes
        )
        finding = colour_line(summary) if self.a == self.b else elo_line(summary)
        return Result(
            data, text, run.folder, headline=sentences(score_line(summary), finding, *notes)
        ).saved()


def random_play(games: int = 1000) -> list[Step]:
    return [MatchStep(Entrant("random"), Entrant("random"), games)]


def ladder(
    nodes: tuple[int, ...], games: int = DEFAULT_GAMES, opening_plies: int | None = None
) -> list[Step]:
    """Each budget against the next lower one. Where more thought does not win, skill does not count."""
    rungs = sorted(set(nodes))
    if len(rungs) < 2:
        raise InputError("a ladder needs two budgets or more, like [10k, 100k]")
    return [
        MatchStep(Entrant("engine", high), Entrant("engine", low), games, opening_plies=opening_plies)
        for low, high in pairwise(rungs)
    ]
