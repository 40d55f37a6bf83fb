"""Self-play: the engine against itself from the start, one game for each budget."""

from collections.abc import Sequence

from harness.arena.loop import Fixture
from harness.arena.players import EnginePlayer
from harness.arena.runs import Run, play_run
from harness.arena.setup import Setup
from harness.counts import format_count
from harness.rules.game import Game
from harness.store.header import RunHeader


def run_selfplay(setup: Setup, budgets: Sequence[int], keep_hash: bool = False) -> Run:
    budgets = list(dict.fromkeys(budgets))
    engine, start = setup.vetted_engine(), Game(setup.variant).line()
    header = RunHeader(
        "selfplay", setup.variant, {"nodes": budgets, "keep_hash": keep_hash}, (engine.identity,)
    )
    players = [EnginePlayer(engine, nodes, keep_hash) for nodes in budgets]
    fixtures = [
        Fixture(number, setup.variant, start, player, player) for number, player in enumerate(players)
    ]
    fixtures.sort(key=lambda fixture: -budgets[fixture.id])
    detail = "-".join([*map(format_count, budgets[:4]), *["keep-hash"] * keep_hash])
    return play_run(setup.destination.folder(header, detail), header, fixtures, setup.workers)
