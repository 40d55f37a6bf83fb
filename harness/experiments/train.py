"""Training the learned player, which plays itself in compiled code with its newest weights."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from harness.arena.books import BalancedOpening, pair_seed
from harness.arena.loop import ScheduledGame, play_game
from harness.experiments.setup import Setup
from harness.experiments.training import Regimen, Show, Training
from harness.game import Game
from harness.players.checkpoint import Point, Progress, resume
from harness.players.engine import EnginePlayer, Limits
from harness.players.learned import LearnedPlayer
from harness.players.nets import Net, read_net
from harness.players.player import Player, RandomPlayer
from harness.rules import Line, Side
from harness.store.folders import claimed
from harness.workers.compiling import compile_learned

GAMES_IN_A_TASK = 20
#: The curve has up to so many points, but they are no closer than so many games.
CURVE_POINTS, CLOSEST_POINTS = 6, 2000
#: Each point is a match of so many games against each opponent, at these budgets.
TEST_GAMES, TEST_NODES, TEST_ENGINE_NODES = 16, 4000, 1000

#: A number of games with their samples, or a test's scores.
_Result = tuple[int, Any] | Point


def _play(regimen: Regimen, net: Net, begun: int, games: int) -> _Result:
    from harness.search.learned.searcher import NetSearcher
    from harness.search.learned.selfplay import play_games

    spec, seeds = regimen.spec, [regimen.spec.seed, begun]
    searcher = NetSearcher(spec.variant, net.weights)
    return games, play_games(searcher, regimen.starts, games, spec.nodes, seeds, for_proofs=spec.for_proofs)


def _tested(regimen: Regimen, net: Net, games: int, seconds: float) -> _Result:
    engine = EnginePlayer(regimen.engine, Limits(TEST_ENGINE_NODES), keep_hash=True)
    return Point(games, seconds, {each.name: _score(regimen, net, each) for each in (RandomPlayer(), engine)})


def _score(regimen: Regimen, net: Net, opponent: Player) -> float:
    """In refereed games: against chance from the start, and against the engine from level openings."""
    variant, players, points = regimen.spec.variant, (LearnedPlayer(net, TEST_NODES), opponent), 0.0
    for number in range(TEST_GAMES):
        is_random = isinstance(opponent, RandomPlayer)
        opening = Game(variant).line() if is_random else _level(regimen, number // 2)
        red, black = players[number % 2], players[1 - number % 2]
        game = play_game(ScheduledGame(number, variant, opening, red, black))
        points += {None: 0.5, list(Side)[number % 2]: 1}.get(game.winner, 0)
    return points / TEST_GAMES


def _level(regimen: Regimen, pair: int) -> Line:
    opening = BalancedOpening(regimen.engine, pair_seed(0, pair), nodes=TEST_ENGINE_NODES)
    return _found(opening, regimen.spec.variant)


_found = lru_cache(maxsize=TEST_GAMES)(BalancedOpening.find)


def train(regimen: Regimen, setup: Setup, initial: Net | None, show: Show) -> tuple[Path, Progress]:
    """Gives the net's folder."""
    with claimed(folder := setup.destination.folder(regimen.spec), regimen.spec):
        compile_learned(training=True)
        training = _PlayerTraining(folder, regimen, initial, show)
        training.run(setup.workers)
    return folder, training.progress


class _PlayerTraining(Training[_Result]):
    """It goes on from the net in `folder`, or else from `initial` or random weights. Samples are not kept."""

    def __init__(self, folder: Path, regimen: Regimen, initial: Net | None, show: Show) -> None:
        from harness.search.learned.learner import PlayerLearner  # It brings Numba with it.

        variant = regimen.spec.variant
        stored = resume(folder, partial(read_net, folder, variant))
        net, done = (stored.net, stored.progress) if stored else (initial, Progress())
        super().__init__(folder, regimen, done, show)
        self._learner = PlayerLearner(variant, [regimen.spec.seed, done.games], net.weights if net else None)

    def _tasks(self) -> Iterator[Callable[[], _Result]]:
        done, regimen = self.progress, self._regimen
        begun = tested = done.games
        part = int(CURVE_POINTS * regimen.share_done(begun, done.seconds))
        while (share := regimen.share_done(begun, done.seconds)) < 1:
            if int(CURVE_POINTS * share) > part and done.games >= tested + CLOSEST_POINTS:
                part, tested = int(CURVE_POINTS * share), done.games
                yield from self._test()
            games = int(min(GAMES_IN_A_TASK, regimen.games - begun))
            yield partial(_play, regimen, self._net(), begun, games)
            begun += games

    def _test(self) -> list[Callable[[], _Result]]:
        return [partial(_tested, self._regimen, self._net(), self.progress.games, self.progress.seconds)]

    def _take(self, result: _Result) -> None:
        if isinstance(result, Point):
            self._note(result)
            return
        games, samples = result
        self._learner.learn(samples, self._rate)
        self.progress.games += games
        self.progress.positions += len(samples)

    def _net(self) -> Net:
        return Net(self._learner.weights())
