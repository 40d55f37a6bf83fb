"""What endgame tables come to."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from harness.counts import plural
from harness.report.text.layout import paragraphs, sentences, table, wrapped
from harness.rules import Side, SideNames
from harness.store.tables import Ending, Shares


def _shares_text(shares: Shares) -> Iterator[str]:
    """A share that is neither none nor all is never rounded to either."""
    counts = structs.astuple(shares)
    for count in counts:
        share = 100 * count / max(sum(counts), 1)
        yield f"{share:.0f}%" if share in (0, 100) else f"{min(max(share, 0.1), 99.9):.1f}%"


def endings_text(sides: SideNames, asked: Sequence[Ending], others: Sequence[Ending] = ()) -> str:
    """The longest wins are spelt out for those that were asked for."""
    endings = [*asked, *others]
    has_unknown = any(each.red_to_move.unknown or each.black_to_move.unknown for each in endings)
    values = [sides.value(Side.RED), "Draw", sides.value(Side.BLACK), *(["Unknown"] if has_unknown else [])]
    rows = []
    for ending in endings:
        longest = [each.plies if each else "" for each in (ending.longest_red_win, ending.longest_black_win)]
        for side, shares in zip(Side, (ending.red_to_move, ending.black_to_move), strict=True):
            name, wins = (ending.material, longest) if side is Side.RED else ("", ["", ""])
            count = sum(structs.astuple(shares))
            rows.append([name, sides[side], count, *list(_shares_text(shares))[: len(values)], *wins])
    examples = (
        f"{sides[side]}'s longest win in {ending.material}, {plural(win.plies, 'ply', 'plies')}: {win.fen}"
        for ending in asked
        for side, win in zip(Side, (ending.longest_red_win, ending.longest_black_win), strict=True)
        if win
    )
    slow = _listed({each.material: each.beyond_the_clock for each in endings})
    counted = _listed({each.material: each.beyond_the_count for each in endings})
    notes = sentences(
        slow and f"Wins that outlast the clock, and are draws unless it is reset on the way: {slow}.",
        counted and f"Wins that the counting rule may turn into draws: {counted}.",
        "An unknown position is a draw, unless a rule against repeating decides it." if has_unknown else "",
    )
    heading = ["Ending", "To move", "Positions", *values, *(f"{sides[side]}'s longest" for side in Side)]
    return paragraphs(table(heading, rows), "\n".join(examples), wrapped(notes))


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} in {material}" for material, count in counts.items() if count)
