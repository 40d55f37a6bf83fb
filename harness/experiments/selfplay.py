"""A game from the start at each budget, with one player on both sides."""

from harness.analysis.run import Run
from harness.arena.loop import ScheduledGame
from harness.errors import InputError
from harness.experiments.games import play_run
from harness.experiments.setup import Setup
from harness.game import Game
from harness.store.folders import GAMES_FILE
from harness.store.specs import SelfplaySpec


def selfplay(spec: SelfplaySpec, setup: Setup) -> Run[SelfplaySpec]:
    start = Game(spec.variant).line()
    players = [setup.searcher(spec.variant, nodes, keep_hash=spec.keep_hash) for nodes in spec.nodes]
    games = [ScheduledGame(number, spec.variant, start, each, each) for number, each in enumerate(players)]
    run = play_run(spec, setup, sorted(games, key=lambda game: -spec.nodes[game.id]))
    if len(run.games) != len(games):
        raise InputError(f"{run.folder / GAMES_FILE} holds games of another run. Delete their lines.")
    return run
