"""Train a net for the learned player, by self-play from random weights.

The player is then learned:NODES:DIR. The same command resumes, and with more --minutes or --games goes on.
"""

import math
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from harness.commands.base import VariantResult, variant_fields
from harness.commands.options import MINUTES, count, flag, option, source
from harness.commands.shared import Playing
from harness.counts import format_count, plural
from harness.errors import InputError, OptionError
from harness.experiments.train import TEST_GAMES, TEST_NODES, Regimen, train
from harness.game import Game
from harness.players.checkpoint import Point
from harness.players.nets import NET_FORMAT, PLAYER, Net, read_net
from harness.report.text.layout import paragraphs, table, wrapped
from harness.rules import Line
from harness.search.core.support import core_referee
from harness.store.linefile import format_lines, read_lines
from harness.store.specs import TrainSpec, short_hash

DEFAULT_MINUTES = 15
#: On one core of the machine in docs/benchmarks.md.
NODES_IN_A_GAME_SECOND = 70_000
BAR = 20


class TrainResult(VariantResult):
    stall: str
    games: int
    positions: int
    seconds: float
    curve: list[dict[str, Any]]


class Train(Playing[TrainResult]):
    minutes: float | None = option(
        MINUTES,
        f"Stop after so long in all.  [default: {DEFAULT_MINUTES}]",
    )
    games: int | None = option(count(), "Stop after so many games in all.")
    nodes: int = option(count(10, 10**7), "The budget for each move of those games.", "2k")
    init: Path | None = option(source("DIR"), "Begin from this net's weights.")
    openings: Path | None = option(source("FILE"), "Play from these openings, and not from the start.")
    for_proofs: bool = flag("Learn how small the proof of a win is, as a net for `prove --guide`.")

    def run(self) -> TrainResult:
        initial, starts = self._prepared()
        init = initial.digest if initial else None
        openings = short_hash(format_lines(starts)) if self.openings else None
        seed = self.seed or 0
        spec = TrainSpec(NET_FORMAT, self.nodes, seed, init, openings, self.for_proofs, variant=self.rules)
        engine = self.setup.vetted_engine(self.rules)
        regimen = Regimen(spec, self.games or math.inf, self._seconds, starts, engine)
        folder, done = train(regimen, self.setup, initial, lambda at: self.console.remark(_point_text(at)))
        amount = f"{plural(done.games, 'game')} and {plural(done.positions, 'position')}"
        heading = f"A net for {self.rules}, from {amount} in {done.seconds / 60:.1f} minutes"
        note = (
            f"Each score is from {TEST_GAMES} refereed games at {format_count(TEST_NODES)} nodes. "
            "Play the net as learned:NODES:DIR, where DIR is this run's folder."
        )
        return TrainResult(
            **variant_fields(self.rules),
            stall=self.rules.stall,
            **to_builtins(done),
            folder=folder,
            text=paragraphs(heading, _curve_text(done.curve), wrapped(note)),
            headline=f"{heading}. {_point_text(done.curve[-1])}",
        ).saved()

    @property
    def _seconds(self) -> float:
        return 60 * (self.minutes or (math.inf if self.games else DEFAULT_MINUTES))

    def _prepared(self) -> tuple[Net | None, list[Line]]:
        core_referee(self.rules, PLAYER)
        if self.minutes == 0:
            raise OptionError("{minutes} must be more than 0")
        initial = read_net(self.init, self.rules, any_stall=True) if self.init else None
        lines = read_lines(self.openings, self.rules) if self.openings else [Game(self.rules).line()]
        if not (starts := [line for line in lines if not Game.from_line(self.rules, line).outcome()]):
            where = f"every opening of {self.openings}" if self.openings else f"the start of {self.rules}"
            raise InputError(f"the game is over at {where}, so there is nothing to learn from")
        return initial, starts

    def check(self) -> None:
        self._prepared()

    def outline(self, jobs: int) -> tuple[str, float]:
        by_games = (self.games or math.inf) * self.nodes / NODES_IN_A_GAME_SECOND / jobs
        return f"self-play at {format_count(self.nodes)} nodes", min(self._seconds, by_games)


def _point_text(point: Point) -> str:
    scores = ", ".join(f"{score:.0%} against {name}" for name, score in point.scores.items())
    return f"After {plural(point.games, 'game')}: {scores}."


def _curve_text(curve: list[Point]) -> str:
    rows = []
    for point in curve:
        bars = (f"{each:>4.0%} {'#' * round(BAR * each):<{BAR}}" for each in point.scores.values())
        rows.append([point.games, f"{point.seconds / 60:.1f}", *bars])
    return table(["Games", "Minutes", *(f"Score against {name}" for name in curve[-1].scores)], rows)
