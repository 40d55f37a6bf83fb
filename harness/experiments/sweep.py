"""One game from each opening, and more work on just those games that the start's value rests on."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from harness import defaults
from harness.analysis.chain import Chain
from harness.analysis.chain_values import ChainValues
from harness.analysis.evidence import load_table, runs_of
from harness.analysis.run import Run
from harness.arena.loop import ScheduledGame
from harness.errors import UnsupportedError
from harness.experiments.games import play_run
from harness.experiments.prove import prove
from harness.experiments.setup import Setup
from harness.rules import Line
from harness.store.folders import DEEPER, Destination
from harness.store.specs import ProveSpec, SweepSpec

#: In settling, each budget is this many times the last.
GROWTH = 4


def sweep(spec: SweepSpec, setup: Setup, openings: Mapping[int, Line]) -> Run[SweepSpec]:
    """`openings` are those of the spec's that are wanted, by their numbers."""
    player = setup.searcher(spec.variant, spec.nodes)
    # A short opening leaves the most pieces and the longest game, which should not be the last to start.
    ordered = sorted(openings.items(), key=lambda item: len(item[1].moves))
    games = [ScheduledGame(number, spec.variant, line, player, player) for number, line in ordered]
    return play_run(spec, setup, games)


def settle(
    run: Run[SweepSpec], setup: Setup, chain: Chain, proofs: Sequence[Path], limit: int
) -> ChainValues:
    """Proof search, then rising budgets, until the value holds for two running or `limit` is reached.

    The work goes into runs of its own, within the sweep's folder. One new result can make the value rest on
    other games, so each budget goes on until it has reached them all.
    """
    setup = replace(setup, destination=Destination(parent=run.folder / DEEPER, digest=False))
    search = ProveSpec(defaults.PROOF_BUDGET, None, "endpoints", defaults.PROOF_MEMORY, variant=run.variant)
    lines, nodes, searched = chain.openings(), run.spec.nodes, set[int]()
    while True:
        values = load_table(chain, runs_of(run.variant, [run.folder, *proofs]), run.evaluator)
        rests_on = {chain.numbers[node.opening]: values.games[node.opening].nodes for node in values.rests_on}
        if unsearched := {number: lines[number] for number in rests_on if number not in searched}:
            with suppress(UnsupportedError):
                prove(search, setup, lines, unsearched)
            searched.update(unsearched)
        elif behind := {number: lines[number] for number, budget in rests_on.items() if budget < nodes}:
            sweep(structs.replace(run.spec, nodes=nodes), setup, behind)
        elif rests_on and not values.is_firm and nodes < limit:
            nodes = min(GROWTH * nodes, limit)
        else:
            return values
