"""A sweep: one engine game from each endpoint of the chain, or from each of a user's openings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.analysis.backup import back_up
from harness.analysis.chain import Chain, Node, walk_chain
from harness.arena.loop import Fixture
from harness.arena.players import EnginePlayer
from harness.arena.runs import Run, play_run
from harness.arena.setup import Setup
from harness.counts import format_count
from harness.errors import InputError
from harness.rules.lines import Line
from harness.rules.protocol import DRAW, Value
from harness.store.header import RunHeader

#: The `openings` setting of a run over the chain.
ENDPOINTS = "endpoints"


@dataclass(frozen=True)
class Sweep:
    run: Run
    #: None where the openings were the user's own.
    chain: Chain | None

    @cached_property
    def values(self) -> dict[Node, Value]:
        results: dict[tuple[str, ...], Value] = {game.opening: game.winner or DRAW for game in self.run.games}
        return back_up(self.chain, results) if self.chain else {}

    @property
    def value(self) -> Value:
        """The value of the start position, if the games settle it."""
        return self.values[self.chain.root] if self.chain else None


def selected(lines: Sequence[Line], only: Collection[int] | None) -> dict[int, Line]:
    """The openings with the given numbers, or all of them."""
    for number in only or ():
        if not 0 <= number < len(lines):
            raise InputError(f"there is no opening {number}: they are numbered from 0 to {len(lines) - 1}")
    return {number: line for number, line in enumerate(lines) if only is None or number in only}


def run_sweep(
    setup: Setup, nodes: int, openings: Sequence[Line] | None = None, only: Collection[int] | None = None
) -> Sweep:
    """`only` picks openings by number. It is no part of the run's identity, so a run can be widened later."""
    chain = walk_chain(setup.variant) if openings is None else None
    lines = chain.openings() if chain else openings or ()
    chosen = selected(lines, only)
    player = EnginePlayer(setup.vetted_engine(), nodes)
    settings = {"nodes": nodes, "openings": ENDPOINTS if chain else [str(line) for line in lines]}
    header = RunHeader("sweep", setup.variant, settings, (player.engine.identity,))
    fixtures = [Fixture(number, setup.variant, line, player, player) for number, line in chosen.items()]
    # A short opening leaves the most pieces and the longest game, which should not be the last to start.
    fixtures.sort(key=lambda fixture: len(fixture.opening.moves))
    folder = setup.destination.folder(header, format_count(nodes) + ("" if chain else "-openings"))
    return Sweep(play_run(folder, header, fixtures, setup.workers), chain)
