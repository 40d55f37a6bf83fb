"""A sweep's results."""

from itertools import groupby

from harness.analysis.table import Table
from harness.analysis.tally import Tally
from harness.arena.runs import Run
from harness.counts import format_count, plural
from harness.report.text.chain import conclusion, fork_table
from harness.report.text.games import game_list, totals
from harness.report.text.table import paragraphs, table
from harness.rules.variant import FEWER_PIECES, Variant
from harness.store.records import GameRecord


def engine_caveat(variant: Variant) -> str:
    """What a reader must know of the engine's part in a result."""
    if variant.missing_keys:
        return variant.refereeing_note
    if variant.stall != FEWER_PIECES:
        return ""
    return "The engine does not know the fewer-pieces rule: it played as if stalled games were drawn."


def sweep_text(run: Run, values: Table | None) -> str:
    variant, games = run.header.variant, run.games
    budget = format_count(run.header.settings["nodes"])
    settled = values if values and values.value else None
    return paragraphs(
        f"Sweep of {variant} at {budget} nodes: {plural(len(games), 'game')}",
        paragraphs(fork_table(settled), _by_ply(games)) if settled else game_list(variant, games),
        totals(games),
        conclusion(values) if values else "",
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
