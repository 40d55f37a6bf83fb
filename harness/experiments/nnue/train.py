"""The engine plays itself with the best net so far. From time to time the newest weights stand trial."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec import structs

from harness.analysis.pairs import Score
from harness.errors import EngineError, InputError
from harness.experiments.nnue.games import CLASSICAL, Duel, Played, duel, play_itself, refereed_lessons
from harness.experiments.nnue.teaching import Teacher
from harness.experiments.setup import Setup
from harness.experiments.training import Regimen, Show, Training
from harness.players.checkpoint import Margin, Point, Progress, Trial, resume
from harness.players.nets import Net, nnue_path
from harness.players.nnue import (
    SMALL_TABLE,
    TOLERANCE,
    TrainedEngine,
    largest_difference,
    newest_and_best,
    nnue_file,
    read_nnue,
)
from harness.players.processes import dismiss
from harness.search.learned.fitting import WINDOW, Learner
from harness.search.nnue.inputs import nnue_inputs
from harness.search.nnue.lessons import Lesson
from harness.search.nnue.weights import nnue_parameters, nnue_weights, random_weights
from harness.store import migrate
from harness.store.disk import write_whole
from harness.store.folders import claimed
from harness.store.records import GameRecord
from harness.store.sources import Collection
from harness.store.specs import short_hash
from harness.store.training_games import add_games, newest_games
from harness.workers.compiling import compile_fitting
from harness.workers.local import Workers, in_order
from harness.workers.progress import progress

GAMES_IN_A_TASK, STORED_GAMES_IN_A_TASK = 20, 100
#: A trial is due after so many new positions, or this share of all, whichever is more.
LEAST_NEWS, SHARE_OF_NEWS = 40_000, 0.4
#: The newest weights are an average over so many positions, and this share of all.
AVERAGED, SHARE_AVERAGED = 12_000, 0.03
#: Until a net is kept, one that scores this much against the classical evaluation plays in its place.
#: Where that evaluation is poor, its own games teach too little for any net to beat it.
NEARLY_LEVEL = 0.45
#: The engine must evaluate so many positions as we do before training begins.
CHECKED_POSITIONS = 20

_Result = Played | Duel


def train_nnue(
    regimen: Regimen, setup: Setup, initial: Net | None, borrowed: Sequence[Collection], show: Show
) -> tuple[Path, Progress]:
    """Gives the folder. `borrowed` are games from elsewhere, under the same rules."""
    _require_same_evaluation(regimen)
    with claimed(folder := setup.destination.folder(regimen.spec), regimen.spec):
        compile_fitting()
        training = _NnueTraining(folder, regimen, initial, show)
        training.study(borrowed, setup.workers.local())
        training.run(setup.workers)
    return folder, training.progress


def _require_same_evaluation(regimen: Regimen) -> None:
    """A build with other inputs or layers would train for nothing."""
    variant, name = regimen.spec.variant, regimen.engine.identity.name
    net = Net(random_weights(nnue_inputs(variant), seed=0))
    engine = TrainedEngine.of(replace(regimen.engine, settings=SMALL_TABLE), net)
    try:
        gap, positions = largest_difference(engine, variant, CHECKED_POSITIONS)
    except InputError as error:
        raise EngineError(f"Cannot train a net for {name}. {error}") from None
    finally:
        dismiss(engine.key(variant))
    if gap > TOLERANCE or not positions:
        how = f"is off by {gap:.0f} centipawns" if positions else "was never used"
        raise EngineError(f"Cannot train a net for {name}: in {variant.name}, a test net {how} there.")


@dataclass
class _OnTrial:
    net: Net
    games: int
    seconds: float
    duels: list[Duel] = field(default_factory=list)


def _margin(score: Score) -> Margin:
    elo = score.elo()
    assert elo
    return Margin(elo.value, elo.low, elo.high)


def _stand_in(tried: Net | None, curve: Sequence[Point]) -> Net | None:
    return tried if curve and curve[-1].scores.get(CLASSICAL, 0) >= NEARLY_LEVEL else None


class _NnueTraining(Training[_Result]):
    def __init__(self, folder: Path, regimen: Regimen, initial: Net | None, show: Show) -> None:
        variant = self._variant = regimen.spec.variant
        stored = resume(folder, partial(read_nnue, folder, variant))
        super().__init__(folder, regimen, stored.progress if stored else Progress(), show)
        self._inputs, self._teacher = nnue_inputs(variant), Teacher()
        newest, best = newest_and_best(stored.net, variant) if stored else (initial, None)
        self._best: Net | None = best
        start = nnue_parameters(newest.weights, self._inputs) if newest else None
        self._learner = Learner(self._inputs.design(), [regimen.spec.seed, self.progress.games], start)
        self._average = self._learner.parameters()
        self._on_trial: _OnTrial | None = None
        self._stand_in = _stand_in(newest, self.progress.curve)
        self._write_best()  # The last command may have been killed before it could.

    def study(self, borrowed: Sequence[Collection], workers: Workers) -> None:
        """Call to mind the games that were learned from, and learn from those that are new."""
        done, folder = self.progress, self._folder.resolve()
        others = {
            short_hash(repr([(game.start, game.moves) for game in each.games])): each.games
            for each in borrowed
            if not each.path.resolve().is_relative_to(folder)
        }
        known = newest_games(self._folder, done.games, WINDOW)
        if len(known) >= done.games:
            known[:0] = chain(*(others[key] for key in done.studied if key in others))
        new = [key for key in others if key not in done.studied]
        for lessons in self._lessons(known, workers):
            self._learner.remember(self._teacher.samples(lessons))
        for lessons in self._lessons([*chain(*map(others.__getitem__, new))], workers):
            self._learn(lessons)
        done.studied += new

    def _lessons(self, games: Sequence[GameRecord], workers: Workers) -> Iterator[list[Lesson]]:
        size = STORED_GAMES_IN_A_TASK
        batches = (games[at : at + size] for at in range(0, len(games), size))
        with progress("stored games", "game", len(games)) as advance:
            for lessons in in_order(workers, partial(refereed_lessons, self._variant), batches):
                yield lessons
                advance(len(lessons))

    def _tasks(self) -> Iterator[Callable[[], _Result]]:
        done, regimen, begun = self.progress, self._regimen, self.progress.games
        tried = done.positions if done.games else 0
        while regimen.share_done(begun, done.seconds) < 1:
            if not self._on_trial and done.positions - tried >= max(LEAST_NEWS, SHARE_OF_NEWS * tried):
                tried = done.positions
                yield from self._test()
            games = int(min(GAMES_IN_A_TASK, regimen.games - begun))
            yield partial(play_itself, regimen, self._best or self._stand_in, begun, games)
            begun += games

    def _test(self) -> list[Callable[[], _Result]]:
        done = self.progress
        trial = self._on_trial = _OnTrial(self._newest(), done.games, done.seconds)
        opponents = dict.fromkeys([self._best, None])
        return [partial(duel, self._regimen, trial.net, each, done.games) for each in opponents]

    def _take(self, result: _Result) -> None:
        done = self.progress
        self._learn(result.lessons)
        if isinstance(result, Played):
            games = (structs.replace(each, id=done.games + each.id) for each in result.games)
            add_games(self._folder, (migrate.marked(each, self._variant) for each in games))
            done.games += len(result.games)
        elif trial := self._on_trial:
            trial.duels.append(result)
            if len(trial.duels) > bool(self._best):
                self._judge(trial)

    def _learn(self, lessons: Sequence[Lesson]) -> None:
        self._learner.learn(samples := self._teacher.samples(lessons), self._rate)
        self.progress.positions += len(samples)
        seen = self.progress.positions
        share = len(samples) / max(min(seen, AVERAGED + SHARE_AVERAGED * seen), len(samples), 1)
        for name, values in self._learner.parameters().items():
            self._average[name] += share * (values - self._average[name])

    def _judge(self, trial: _OnTrial) -> None:
        """It must outscore the best net, and beat the classical evaluation by more than its interval."""
        scores = {each.opponent: each.score for each in trial.duels}
        elo, over_best = _margin(scores[None]), _margin(scores[self._best.digest]) if self._best else None
        kept = (elo.low or 0) > 0 and (over_best is None or over_best.value > 0)
        self._best, self._on_trial = trial.net if kept else self._best, None
        share = scores[None].points / scores[None].games
        self._note(Point(trial.games, trial.seconds, {CLASSICAL: share}, Trial(kept, elo, over_best)))
        self._stand_in = _stand_in(trial.net, self.progress.curve)

    def _newest(self) -> Net:
        return Net(nnue_weights(self._average, self._inputs))

    def _net(self) -> Net:
        return Net(self._newest().weights + (self._best.weights if self._best else b""))

    def _step(self, result: _Result) -> None:
        best = self._best
        super()._step(result)
        if self._best is not best:
            self._save()
            self._write_best()

    def _write_best(self) -> None:
        if self._best:
            write_whole(nnue_path(self._folder, self._variant), nnue_file(self._best, self._variant))
