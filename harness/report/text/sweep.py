"""A sweep's results."""

from itertools import groupby

from harness.analysis.sweep import Sweep
from harness.analysis.tally import Tally
from harness.counts import format_count, plural
from harness.report.text.chain import fork_table, survivor_list, value_text
from harness.report.text.games import game_list, totals, wrapped
from harness.report.text.table import paragraphs, table
from harness.rules.variant import FEWER_PIECES, Variant
from harness.store.records import GameRecord


def engine_caveat(variant: Variant) -> str:
    if variant.stall != FEWER_PIECES:
        return ""
    return "The engine does not know the fewer-pieces rule: it played as if stalled games were drawn."


def sweep_text(sweep: Sweep) -> str:
    variant, games, chain = sweep.run.header.variant, sweep.run.games, sweep.chain
    budget = f"{format_count(sweep.run.header.settings['nodes'])} nodes"
    heading = f"Sweep of {variant} at {budget}: {plural(len(games), 'game')}"
    if not chain:
        return paragraphs(heading, game_list(variant, games), totals(games), engine_caveat(variant))
    if sweep.value is None:
        verdict = (
            f"{len(games)} of the {len(chain.distinct_endpoints)} endpoints have been played, "
            "too few to give the start position a value."
        )
        return paragraphs(heading, game_list(variant, games), totals(games), verdict, engine_caveat(variant))
    verdict = (
        f"Backed up to the start: {value_text(sweep.value)}. "
        f"This rests on engine games at {budget}, which are evidence and no proof."
    )
    return paragraphs(
        heading,
        fork_table(chain, sweep.values),
        _by_ply(games),
        totals(games),
        survivor_list(chain, sweep.values),
        wrapped(verdict),
        engine_caveat(variant),
    )


def _by_ply(games: list[GameRecord]) -> str:
    ordered = sorted(games, key=lambda game: len(game.opening))
    tallies: list[tuple[object, Tally]] = [
        (ply, Tally.of(group)) for ply, group in groupby(ordered, key=lambda game: len(game.opening))
    ]
    return table(
        ["Endpoint ply", "Games", "Red", "Black", "Draws"],
        ([ply, t.games, t.red, t.black, t.draws] for ply, t in [*tallies, ("all", Tally.of(games))]),
    )
