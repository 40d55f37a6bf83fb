"""Training a net: workers play with the newest weights, and this process learns from their games."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from harness.arena.books import BalancedOpening, pair_seed
from harness.arena.loop import ScheduledGame, play_game
from harness.experiments.setup import Setup
from harness.game import Game
from harness.players.checkpoint import Checkpoint, Point, Progress, resume
from harness.players.engine import EnginePlayer, Limits
from harness.players.learned import LearnedPlayer
from harness.players.nets import Net
from harness.players.player import Player, RandomPlayer
from harness.players.processes import VettedEngine
from harness.rules import Line, Side
from harness.store.folders import claimed
from harness.store.specs import TrainSpec
from harness.workers.compiling import compile_learned
from harness.workers.local import LocalWorkers, Workers
from harness.workers.progress import progress

GAMES_IN_A_TASK = 20
#: The learning rate falls from the one to the other, along half a cosine.
FIRST_RATE, LAST_RATE = 2e-3, 5e-5
SECONDS_BETWEEN_SAVES = 20
#: The curve has up to so many points, but they are no closer than so many games.
CURVE_POINTS, CLOSEST_POINTS = 6, 2000
#: Each point is a match of so many games against each opponent, at these budgets.
TEST_GAMES, TEST_NODES, TEST_ENGINE_NODES = 16, 4000, 1000


@dataclass(frozen=True)
class Regimen:
    spec: TrainSpec
    #: It ends at whichever of the two comes first.
    games: float
    seconds: float
    starts: Sequence[Line]
    #: The opponent in its tests.
    engine: VettedEngine

    def share_done(self, games: int, seconds: float) -> float:
        return max(games / self.games, seconds / self.seconds)


@dataclass(frozen=True)
class _Task:
    regimen: Regimen
    net: Net
    #: The games and seconds of training before it.
    games: int
    seconds: float
    #: The games of self-play to play. With none, it is a test.
    size: int = 0


def _work(task: _Task) -> tuple[int, Any] | Point:
    from harness.search.learned.searcher import NetSearcher
    from harness.search.learned.selfplay import play_games

    regimen = task.regimen
    if not task.size:
        engine = EnginePlayer(regimen.engine, Limits(TEST_ENGINE_NODES), keep_hash=True)
        scores = {each.name: _score(task, each) for each in (RandomPlayer(), engine)}
        return Point(task.games, task.seconds, scores)
    spec, seeds = regimen.spec, [regimen.spec.seed, task.games]
    searcher = NetSearcher(spec.variant, task.net.weights)
    samples = play_games(searcher, regimen.starts, task.size, spec.nodes, seeds, for_proofs=spec.for_proofs)
    return task.size, samples


def _score(task: _Task, opponent: Player) -> float:
    """In refereed games: against chance from the start, and against the engine from level openings."""
    variant, players, points = task.regimen.spec.variant, (LearnedPlayer(task.net, TEST_NODES), opponent), 0.0
    for number in range(TEST_GAMES):
        is_random = isinstance(opponent, RandomPlayer)
        opening = Game(variant).line() if is_random else _level(task.regimen, number // 2)
        red, black = players[number % 2], players[1 - number % 2]
        game = play_game(ScheduledGame(number, variant, opening, red, black))
        points += {None: 0.5, list(Side)[number % 2]: 1}.get(game.winner, 0)
    return points / TEST_GAMES


def _level(regimen: Regimen, pair: int) -> Line:
    opening = BalancedOpening(regimen.engine, pair_seed(0, pair), nodes=TEST_ENGINE_NODES)
    return _found(opening, regimen.spec.variant)


_found = lru_cache(maxsize=TEST_GAMES)(BalancedOpening.find)


def train(
    regimen: Regimen, setup: Setup, initial: Net | None, show: Callable[[Point], None]
) -> tuple[Path, Progress]:
    """Gives the net's folder. `show` is told of each new point of the curve."""
    with claimed(folder := setup.destination.folder(regimen.spec), regimen.spec):
        compile_learned(training=True)
        training = _Training(folder, regimen, initial)
        training.run(setup.workers, show)
    return folder, training.progress


class _Training:
    """It goes on from the net in `folder`, or else from `initial` or random weights. Samples are not kept."""

    def __init__(self, folder: Path, regimen: Regimen, initial: Net | None) -> None:
        from harness.search.learned.fitting import Learner  # It brings Numba with it.

        self._folder, self._regimen = folder, regimen
        stored = resume(folder, regimen.spec.variant)
        net, self.progress = (stored.net, stored.progress) if stored else (initial, Progress())
        #: As of the last whole step, since Ctrl-C may come in the middle of one.
        self._unsaved: Checkpoint | None = None
        seeds = [regimen.spec.seed, self.progress.games]
        self._learner = Learner(regimen.spec.variant, seeds, net.weights if net else None)

    def run(self, workers: Workers, show: Callable[[Point], None]) -> None:
        done = self.progress
        started, saved, shown = time.monotonic() - done.seconds, done.seconds, self._percent()

        def note(point: Point) -> None:
            done.curve.append(point)
            self._end_step()
            show(point)

        try:
            with (
                progress(self._folder.name, "step", 100, shown, lambda: f"{done.games:,} games") as advance,
                closing(workers.run(_work, self._tasks())) as results,
            ):
                for result in results:
                    if isinstance(result, Point):
                        note(result)
                        continue
                    self._learn(*result)
                    done.seconds = time.monotonic() - started
                    self._end_step()
                    advance(self._percent() - shown)
                    shown = self._percent()
                    if done.seconds > saved + SECONDS_BETWEEN_SAVES:
                        saved = self._save()
            if not done.curve or done.curve[-1].games < done.games:
                self._save()
                for point in LocalWorkers(1).run(_work, [self._task(done.games)]):
                    assert isinstance(point, Point)
                    note(point)
        finally:
            self._save()

    def _learn(self, games: int, samples: Any) -> None:
        fall = (1 + math.cos(math.pi * self._percent() / 100)) / 2
        self._learner.learn(samples, LAST_RATE + (FIRST_RATE - LAST_RATE) * fall)
        self.progress.games += games
        self.progress.positions += len(samples)

    def _percent(self) -> int:
        return min(int(100 * self._regimen.share_done(self.progress.games, self.progress.seconds)), 100)

    def _task(self, games: int, size: int = 0) -> _Task:
        return _Task(self._regimen, Net(self._learner.weights()), games, self.progress.seconds, size)

    def _tasks(self) -> Iterator[_Task]:
        """Each is made only as a worker comes free, and so has the newest weights."""
        done, regimen = self.progress, self._regimen
        begun = tested = done.games
        part = int(CURVE_POINTS * regimen.share_done(begun, done.seconds))
        while (share := regimen.share_done(begun, done.seconds)) < 1:
            if int(CURVE_POINTS * share) > part and done.games >= tested + CLOSEST_POINTS:
                part, tested = int(CURVE_POINTS * share), done.games
                yield self._task(tested)
            yield self._task(begun, size := int(min(GAMES_IN_A_TASK, regimen.games - begun)))
            begun += size

    def _end_step(self) -> None:
        self._unsaved = Checkpoint(Net(self._learner.weights()), deepcopy(self.progress))

    def _save(self) -> float:
        if self._unsaved:
            self._unsaved.save(self._folder)
            self._unsaved = None
        return self.progress.seconds
