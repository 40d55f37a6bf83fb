"""Train a net by self-play from random weights: for the learned player, or with --nnue for the engine.

The player is then learned:NODES:DIR, or engine:NODES,option.EvalFile=FILE. The same command resumes, and with
more --minutes or --games goes on.
"""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from harness.analysis.statistics import Estimate
from harness.commands.base import VariantResult, variant_fields
from harness.commands.options import MINUTES, count, flag, option, source
from harness.commands.shared import Playing
from harness.counts import format_count, plural
from harness.errors import InputError, OptionError
from harness.experiments.train import TEST_GAMES, TEST_NODES, train
from harness.experiments.training import Regimen
from harness.game import Game
from harness.players.checkpoint import Point, Progress
from harness.players.nets import NET_FORMAT, PLAYER, Net, nnue_path, read_net
from harness.players.player import RandomPlayer
from harness.report.text.layout import paragraphs, sentences, wrapped
from harness.report.text.match import elo_words
from harness.report.text.training import curve_text, estimate, point_text
from harness.rules import Line
from harness.search.core.support import core_referee
from harness.store.header import rule_differences
from harness.store.linefile import format_lines, read_lines
from harness.store.records import GameRecord
from harness.store.sources import Collection, RuleChoice, read_collections
from harness.store.specs import TrainSpec, short_hash

DEFAULT_MINUTES = 15
LEARNED_NODES, ENGINE_NODES = 2000, 400
#: On one core of the machine in docs/benchmarks.md.
NODES_IN_A_GAME_SECOND, ENGINE_NODES_IN_A_GAME_SECOND = 70_000, 2000


class TrainResult(VariantResult):
    stall: str
    games: int
    positions: int
    seconds: float
    curve: list[dict[str, Any]]
    #: The file for the engine, and how much stronger than the classical evaluation it is.
    nnue: Path | None = None
    elo: Estimate | None = None


class Train(Playing[TrainResult]):
    nnue: bool = flag("Train a net that Fairy-Stockfish loads, and leave it in the folder as NAME.nnue.")
    minutes: float | None = option(MINUTES, f"Stop after so long in all.  [default: {DEFAULT_MINUTES}]")
    games: int | None = option(count(), "Stop after so many games in all.")
    nodes: int | None = option(
        count(10, 10**7),
        f"The budget for each move.  [default: 2k, or {ENGINE_NODES} with --nnue]",
    )
    init: Path | None = option(source("DIR"), "Begin from this net's weights.")
    openings: Path | None = option(source("FILE"), "Play from these openings, and not from the start.")
    games_from: tuple[Path, ...] = option(
        source("RUN"), "With --nnue, learn from these stored games first. Repeatable.", multiple=True
    )
    for_proofs: bool = flag("Learn how small the proof of a win is, as a net for `prove --guide`.")

    def run(self) -> TrainResult:
        initial, starts, borrowed = self._prepared()
        spec = TrainSpec(
            NET_FORMAT,
            self._nodes,
            self.seed or 0,
            init=initial.digest if initial else None,
            openings=short_hash(format_lines(starts)) if self.openings else None,
            for_proofs=self.for_proofs,
            nnue=self.nnue,
            variant=self.rules,
        )
        engine = self.setup.vetted_engine(self.rules)
        regimen = Regimen(spec, self.games or math.inf, self._seconds, starts, engine)
        if self.nnue:
            from harness.experiments.nnue.train import train_nnue  # It brings Numba with it.

            return self._nnue_result(*train_nnue(regimen, self.setup, initial, borrowed, self._show))
        folder, done = train(regimen, self.setup, initial, self._show)
        note = (
            f"Each score is from {TEST_GAMES} refereed games at {format_count(TEST_NODES)} nodes. "
            "Play the net as learned:NODES:DIR, where DIR is this run's folder."
        )
        return self._result(folder, done, point_text(done.curve[-1]), wrapped(note))

    def _show(self, point: Point) -> None:
        self.console.remark(point_text(point))

    def _nnue_result(self, folder: Path, done: Progress) -> TrainResult:
        from harness.experiments.nnue.games import DUEL_PAIRS

        trials = [point.trial for point in done.curve if point.trial]
        kept = [trial for trial in trials if trial.kept]
        elo, path = estimate((kept or trials)[-1].elo), nnue_path(folder, self.rules) if kept else None
        nodes = format_count(self._nodes)
        strength = f"{elo_words(elo)} Elo against the classical evaluation, both at {nodes} nodes"
        if path:
            finding = f"{path.name} scored {strength}."
            advice = f"Set the engine's EvalFile to it. Here it plays as engine:NODES,option.EvalFile={path}"
        else:
            finding = f"No net has clearly won, so no file is written. The last scored {strength}."
            advice = "To go on, run the same command with more --minutes or --games."
        method = f"Each score is from {2 * DUEL_PAIRS} refereed games from new openings. Intervals are 95%."
        note = f"{wrapped(sentences(finding, method))}\n{advice}"
        return self._result(folder, done, finding, note, nnue=path, elo=elo)

    def _result(self, folder: Path, done: Progress, finding: str, note: str, **more: Any) -> TrainResult:
        amount = f"{plural(done.games, 'game')} and {plural(done.positions, 'position')}"
        heading = f"A net for {self.rules}, from {amount} in {done.seconds / 60:.1f} minutes"
        return TrainResult(
            **variant_fields(self.rules),
            stall=self.rules.stall,
            games=done.games,
            positions=done.positions,
            seconds=done.seconds,
            curve=to_builtins(done.curve),
            **more,
            folder=folder,
            text=paragraphs(heading, curve_text(done.curve), note),
            headline=f"{heading}. {finding}",
        ).saved()

    @property
    def _nodes(self) -> int:
        return self.nodes or (ENGINE_NODES if self.nnue else LEARNED_NODES)

    @property
    def _seconds(self) -> float:
        return 60 * (self.minutes or (math.inf if self.games else DEFAULT_MINUTES))

    def _prepared(self) -> tuple[Net | None, list[Line], list[Collection]]:
        if self.minutes == 0:
            raise OptionError("{minutes} must be more than 0")
        initial = self._for_the_engine() if self.nnue else self._for_the_learned_player()
        lines = read_lines(self.openings, self.rules) if self.openings else [Game(self.rules).line()]
        if not (starts := [line for line in lines if not Game.from_line(self.rules, line).outcome()]):
            where = f"every opening of {self.openings}" if self.openings else f"the start of {self.rules}"
            raise InputError(f"the game is over at {where}, so there is nothing to learn from")
        return initial, starts, [each for path in self.games_from for each in self._games_in(path)]

    def _for_the_learned_player(self) -> Net | None:
        if self.games_from:
            raise OptionError("{games_from} needs {nnue}. The learned player learns from its own games.")
        core_referee(self.rules, PLAYER)
        return read_net(self.init, self.rules, any_stall=True) if self.init else None

    def _for_the_engine(self) -> Net | None:
        from harness.players.nnue import newest_and_best, read_nnue, require_trainable  # It brings NumPy.

        if self.for_proofs:
            raise OptionError("{for_proofs} is for the learned player, and not for {nnue}")
        require_trainable(self.rules)
        if not self.init:
            return None
        return newest_and_best(read_nnue(self.init, self.rules, any_stall=True), self.rules)[0]

    def _games_in(self, path: Path) -> list[Collection]:
        """Those under these rules."""
        found = read_collections(path, RuleChoice(ini=self.ini, stall=self.rules.stall))
        own = [each for each in found if each.variant == self.rules]
        if found and not own:
            why = "; ".join(rule_differences(found[0].variant, self.rules))
            raise InputError(f"the games of {path} were played under other rules: {why}")
        own = [replace(each, games=list(filter(_is_instructive, each.games))) for each in own]
        if not any(each.games for each in own):
            raise InputError(f"{path} has no games to learn from. Those of a random player do not count.")
        return own

    def check(self) -> None:
        self._prepared()

    def outline(self, jobs: int) -> tuple[str, float]:
        speed = ENGINE_NODES_IN_A_GAME_SECOND if self.nnue else NODES_IN_A_GAME_SECOND
        by_games = (self.games or math.inf) * self._nodes / speed / jobs
        return f"self-play at {format_count(self._nodes)} nodes", min(self._seconds, by_games)


def _is_instructive(game: GameRecord) -> bool:
    """A random player's say nothing of what a position is worth."""
    return RandomPlayer.name not in game.players.values()
