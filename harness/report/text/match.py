"""A match's figures in words."""

from typing import Any

from harness.counts import plural
from harness.report.text.games import wrapped


def score_line(summary: dict[str, Any]) -> str:
    return (
        f"{summary['a']} against {summary['b']}: {plural(summary['wins'], 'win')}, "
        f"{plural(summary['losses'], 'loss', 'losses')}, {plural(summary['draws'], 'draw')} "
        f"({summary['draws'] / summary['games']:.1%} drawn)."
    )


def elo_line(summary: dict[str, Any]) -> str:
    elo, pairs = summary["elo"], plural(sum(summary["pairs"]), "pair")
    if not elo:
        return "Elo needs a whole pair of games."
    if elo["high"] is None or elo["low"] is None:
        bound = f"above {elo['low']:+.0f}" if elo["high"] is None else f"below {elo['high']:+.0f}"
        return f"Elo {bound} (95%, from {pairs}); a clean sweep gives no other bound."
    return f"Elo {elo['value']:+.0f} (95% interval {elo['low']:+.0f} to {elo['high']:+.0f}, from {pairs})."


def colour_line(summary: dict[str, Any]) -> str:
    if summary["red_share"] is None:
        return "No game was decided."
    low, high = summary["red_share_interval"]
    meaning = (
        "Every game began at the start position."
        if summary["from_start"]
        else "The games began from openings, so this is no first-mover result."
    )
    return (
        f"Red won {summary['red']:,} and Black {summary['black']:,}: Red took {summary['red_share']:.1%} "
        f"of the decided games (95% interval {low:.1%} to {high:.1%}). {meaning}"
    )


def match_lines(summary: dict[str, Any]) -> list[str]:
    plies, sprt = summary["plies"], summary["sprt"]
    lines = [score_line(summary), elo_line(summary), colour_line(summary)]
    if not summary["from_start"]:
        lines.append(
            f"The opening decided {summary['decided_by_opening']} of "
            f"{plural(sum(summary['pairs']), 'pair')}: the same colour won both games."
        )
    if summary["repeated_pairs"]:
        lines.append(
            f"{plural(summary['repeated_pairs'], 'pair')} repeated an earlier one, and add no evidence."
        )
    if sprt:
        verdict = {
            "H1": f"accepts {sprt['elo1']:+g}",
            "H0": f"accepts {sprt['elo0']:+g}",
            None: "is undecided",
        }
        lines.append(
            f"The SPRT of Elo {sprt['elo0']:+g} against {sprt['elo1']:+g} {verdict[sprt['verdict']]}: "
            f"LLR {sprt['llr']:.2f}, with bounds at {-sprt['bound']:.2f} and {sprt['bound']:.2f}."
        )
    return [
        *lines,
        f"Plies: median {plies['median']:g}, from {plies['min']} to {plies['max']}.",
        f"Endings: {', '.join(f'{reason} {count:,}' for reason, count in summary['endings'].items())}.",
    ]


def match_text(summary: dict[str, Any]) -> str:
    return "\n".join(map(wrapped, match_lines(summary)))
