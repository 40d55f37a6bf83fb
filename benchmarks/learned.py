"""The learned player against the engine, with the CPU time that each takes.

    python -m benchmarks.learned learned:40k engine:10k --games 200 --at-least 0.7

The games are a match's, from balanced openings. Each player's searches are timed as they are played.
"""

import sys
import time
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

import click

from benchmarks.common import report
from harness.analysis.pairs import points_of_a
from harness.arena.books import BalancedOpening, pair_seed
from harness.arena.loop import ScheduledGame, play_game
from harness.experiments.setup import Setup
from harness.game import Game
from harness.players.player import Player
from harness.players.spec import PlayerSpec
from harness.rules.catalog import load_variant
from harness.rules.variant import Variant
from harness.workers.local import LocalWorkers, all_cores


def cpu_seconds() -> float:
    """Of this thread, and of the engines that it has started."""
    children = Path("/proc/thread-self/children").read_text().split()
    threads = (path for child in children for path in Path(f"/proc/{child}/task").glob("*/schedstat"))
    return time.thread_time() + sum(int(path.read_text().split()[0]) for path in threads) / 1e9


@dataclass(eq=False)
class Timed:
    player: Player
    seconds: float = field(default=0, init=False)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.player, name)

    def choose(self, game: Game, rng: Random, *more: Any) -> Any:
        before, answer = cpu_seconds(), self.player.choose(game, rng, *more)
        self.seconds += cpu_seconds() - before
        return answer


def play_pair(task: tuple[Variant, list[Player], int]) -> tuple[list[int], list[float]]:
    variant, players, pair = task
    opening = BalancedOpening(Setup().vetted_engine(variant), pair_seed(0, pair)).find(variant)
    players[0].choose(Game(variant), Random(0))  # Loading the compiled code is no part of a search.
    timed: list[Any] = list(map(Timed, players))
    games = [play_game(ScheduledGame(n, variant, opening, timed[n], timed[1 - n])) for n in range(2)]
    return list(map(points_of_a, games)), [each.seconds for each in timed]


@click.command(help=__doc__)
@click.argument("learned")
@click.argument("engine")
@click.option("--games", default=200)
@click.option("--at-least", default=0.0)
@click.option("--variant", default="antixiangqi")
@click.option("--ini", type=Path)
@click.option("--stall", default="draw")
def main(
    learned: str, engine: str, games: int, at_least: float, variant: str, ini: Path | None, stall: str
) -> None:
    rules = load_variant(variant, ini, stall)
    players = [Setup().player(PlayerSpec.parse(name), rules) for name in (learned, engine)]
    pairs = list(LocalWorkers(all_cores()).run(play_pair, ((rules, players, n) for n in range(games // 2))))
    points = [each for pair, _ in pairs for each in pair]
    ours, theirs = (sum(seconds[n] for _, seconds in pairs) for n in range(2))
    print(
        f"+{points.count(2)} -{points.count(0)} ={points.count(1)}; CPU {ours:.0f} s against {theirs:.0f} s"
    )
    met = not at_least or report("score", sum(points) / len(points) / 2, at_least=at_least)
    sys.exit(not (report("times the engine's CPU", ours / theirs, at_most=1) and met))


if __name__ == "__main__":
    # Workers do not run this script, and so must find its functions under the module's own name.
    import_module("benchmarks.learned").main()
