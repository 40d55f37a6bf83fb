"""A sweep: one engine game from each endpoint of the chain, or from each of a user's openings."""

from collections.abc import Collection

from harness.analysis.openings import Openings
from harness.arena.loop import Fixture
from harness.arena.players import EnginePlayer
from harness.arena.runs import Run, play_run
from harness.arena.setup import Setup
from harness.counts import format_count
from harness.store.header import RunHeader


def run_sweep(setup: Setup, nodes: int, openings: Openings, only: Collection[int] | None = None) -> Run:
    chosen = openings.selected(only)
    player = EnginePlayer(setup.vetted_engine(), nodes)
    header = RunHeader(
        "sweep", setup.variant, {"nodes": nodes, "openings": openings.setting}, (player.engine.identity,)
    )
    fixtures = [Fixture(number, setup.variant, line, player, player) for number, line in chosen.items()]
    # A short opening leaves the most pieces and the longest game, which should not be the last to start.
    fixtures.sort(key=lambda fixture: len(chosen[fixture.id].moves))
    folder = setup.destination.folder(header, format_count(nodes) + openings.folder_suffix)
    return play_run(folder, header, fixtures, setup.workers)
