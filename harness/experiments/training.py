"""What all training has in common: workers play, and this process learns from their games and saves."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass
from operator import call
from pathlib import Path
from typing import Generic, TypeVar

from harness.players.checkpoint import Checkpoint, Point, Progress
from harness.players.nets import Net
from harness.players.processes import VettedEngine
from harness.rules import Line
from harness.store.specs import TrainSpec
from harness.workers.local import Workers
from harness.workers.progress import progress

#: The learning rate falls from the one to the other, along half a cosine.
FIRST_RATE, LAST_RATE = 2e-3, 5e-5
SECONDS_BETWEEN_SAVES = 20

Result = TypeVar("Result")
Show = Callable[[Point], None]


@dataclass(frozen=True)
class Regimen:
    spec: TrainSpec
    #: It ends at whichever of the two comes first.
    games: float
    seconds: float
    starts: Sequence[Line]
    #: With its classical evaluation, against which a net is tested.
    engine: VettedEngine

    def share_done(self, games: int, seconds: float) -> float:
        return max(games / self.games, seconds / self.seconds)


class Training(ABC, Generic[Result]):
    def __init__(self, folder: Path, regimen: Regimen, done: Progress, show: Show) -> None:
        """`show` is told of each new point of the curve."""
        self._folder, self._regimen, self.progress, self._show = folder, regimen, done, show
        #: As of the last whole step, since Ctrl-C may come in the middle of one.
        self._unsaved: Checkpoint | None = None

    @abstractmethod
    def _tasks(self) -> Iterator[Callable[[], Result]]:
        """Games and tests. Each is made only as a worker comes free, and so has the newest weights."""

    @abstractmethod
    def _test(self) -> Iterable[Callable[[], Result]]:
        """The tasks that give the weights, as they are now, a point on the curve."""

    @abstractmethod
    def _take(self, result: Result) -> None: ...

    @abstractmethod
    def _net(self) -> Net:
        """What is saved."""

    def run(self, workers: Workers) -> None:
        done = self.progress
        started, saved, shown = time.monotonic() - done.seconds, done.seconds, self._percent()
        try:
            with (
                progress(self._folder.name, "step", 100, shown, lambda: f"{done.games:,} games") as advance,
                closing(workers.run(call, self._tasks())) as results,
            ):
                for result in results:
                    done.seconds = time.monotonic() - started
                    self._step(result)
                    advance(self._percent() - shown)
                    shown = self._percent()
                    if done.seconds > saved + SECONDS_BETWEEN_SAVES:
                        saved = done.seconds
                        self._save()
            if not done.curve or done.curve[-1].games < done.games:
                self._save()
                with closing(workers.run(call, self._test())) as results:
                    for result in results:
                        self._step(result)
        finally:
            self._save()

    @property
    def _rate(self) -> float:
        return LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 + math.cos(math.pi * self._percent() / 100)) / 2

    def _percent(self) -> int:
        return min(int(100 * self._regimen.share_done(self.progress.games, self.progress.seconds)), 100)

    def _note(self, point: Point) -> None:
        self.progress.curve.append(point)
        self._show(point)

    def _step(self, result: Result) -> None:
        self._take(result)
        self._unsaved = Checkpoint(self._net(), deepcopy(self.progress))

    def _save(self) -> None:
        if self._unsaved:
            self._unsaved.save(self._folder)
            self._unsaved = None
