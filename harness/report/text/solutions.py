"""Exact values, and what an ending's table comes to."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from harness.counts import plural
from harness.report.text.layout import paragraphs, sentences, table, wrapped
from harness.rules import DRAW, Reason, Side, Value
from harness.store.tables import Ending, Shares

_RULES = {
    Reason.PROGRESS_CLOCK: "the clock",
    Reason.COUNTING: "the counting rule",
    Reason.TURN_LIMIT: "the limit on a game's length",
    Reason.PERPETUAL_CHECK: "the rule against perpetual check",
    Reason.PERPETUAL_CHASE: "the rules against perpetual check and chase",
}


def exact_text(value: Value, plies: int | None) -> str:
    if not isinstance(value, Side):
        return "Draw" if value == DRAW else "Unknown"
    return f"{value.title()} wins" + (f" in {plural(plies, 'ply', 'plies')}" if plies else "")


def rule_text(value: Value, rule: Reason | None, otherwise: tuple[Side, int] | None) -> str:
    """Why a win is a draw, or a value unknown."""
    if not rule:
        return ""
    words = _RULES.get(rule, "repetition")
    if not otherwise:
        return f"a draw, unless by {words}"
    win = f"{otherwise[0].title()}'s win in {plural(otherwise[1], 'ply', 'plies')}"
    return f"{words} {'takes' if value else 'may take'} away {win}"


def _shares_text(shares: Shares) -> Iterator[str]:
    """A share that is neither none nor all is never rounded to either."""
    counts = structs.astuple(shares)
    for count in counts:
        share = 100 * count / max(sum(counts), 1)
        yield f"{share:.0f}%" if share in (0, 100) else f"{min(max(share, 0.1), 99.9):.1f}%"


def endings_text(endings: Sequence[Ending]) -> str:
    """The longest wins that are spelt out are the first one's."""
    columns = 4 if any(each.red_to_move.unknown or each.black_to_move.unknown for each in endings) else 3
    rows = []
    for ending in endings:
        longest = [each.plies if each else "" for each in (ending.longest_red_win, ending.longest_black_win)]
        for side, shares in zip(Side, (ending.red_to_move, ending.black_to_move), strict=True):
            name, wins = (ending.material, longest) if side is Side.RED else ("", ["", ""])
            rows.append(
                [
                    name,
                    side.title(),
                    sum(structs.astuple(shares)),
                    *list(_shares_text(shares))[:columns],
                    *wins,
                ]
            )
    values = ["Red wins", "Draw", "Black wins", "Unknown"][:columns]
    first = endings[0]
    lines = [
        f"{side.title()}'s longest win in {first.material}, of {plural(win.plies, 'ply', 'plies')}: {win.fen}"
        for side, win in zip(Side, (first.longest_red_win, first.longest_black_win), strict=True)
        if win
    ]
    slow = ", ".join(
        f"{each.beyond_the_clock:,} in {each.material}" for each in endings if each.beyond_the_clock
    )
    notes = sentences(
        slow and f"Wins that outlast the clock, and are draws unless it is reset on the way: {slow}.",
        "An unknown position is a draw unless a rule against repeated checks, chases or moves decides it."
        if columns > 3
        else "",
    )
    heading = ["Ending", "To move", "Positions", *values, "Red's longest", "Black's longest"]
    return paragraphs(table(heading, rows), "\n".join(lines), wrapped(notes))
