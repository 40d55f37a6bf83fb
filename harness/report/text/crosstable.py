"""The tables of several matches among the same players. Scores are of the games that count."""

from collections.abc import Sequence

from harness.analysis.pairs import Score
from harness.analysis.scoring import Pairing
from harness.counts import plural
from harness.report.text.layout import table
from harness.report.text.match import match_forfeit_lines


def crosstable(pairings: Sequence[Pairing]) -> str:
    scores = {(each.match["a"], each.match["b"]): each.of_a for each in pairings}
    cells = {(b, a): score.opposite for (a, b), score in scores.items()} | scores
    words = {(a, b): "-".join(map(str, score.counts)) for (a, b), score in cells.items() if a != b}
    names = list(dict.fromkeys(each.match[seat] for seat in "ab" for each in pairings))
    rows = ([row, *(words.get((row, column), "") for column in names)] for row in names)
    return table(["Wins-losses-draws", *names], rows)


def share(score: Score) -> str:
    found = score.share_of_wins
    return f"{found.value:.0%} ({found.low:.0%} to {found.high:.0%})" if found else "none decided"


def repeats_note(pairings: Sequence[Pairing]) -> str:
    repeated = sum(each.match["games"] - each.score.games for each in pairings)
    return f"{plural(repeated, 'game')} repeated another, and did not count." if repeated else ""


def pairing_table(pairings: Sequence[Pairing]) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each match."""
    by_turn = all("turns" in each.match for each in pairings)
    lengths = ["turns", "flips"] if by_turn else ["plies"]

    def row(pairing: Pairing) -> list[str]:
        match, (red, black, _) = pairing.match, pairing.of_red.counts
        return [
            f"{match['a']}-{match['b']}",
            "" if match["a"] == match["b"] else share(pairing.of_a),
            f"{pairing.score.counts[2] / pairing.score.games:.0%}",
            *(f"{match[unit]['median']:g}" for unit in lengths),
            f"{red}-{black}, {share(pairing.of_red)}" if match["from_start"] else "",
            ", ".join(f"{reason} {count}" for reason, count in match["endings"].items()),
        ]

    headings = ["Pairing", "A's share of wins", "Drawn", *map(str.title, lengths), "First mover's share"]
    return [*headings, "Endings"], list(map(row, pairings))


def pairing_notes(pairings: Sequence[Pairing]) -> str:
    notes = [
        "Shares are of the decided games, with 95% intervals. Lengths are medians.",
        repeats_note(pairings),
        *(
            f"In {match['a']}-{match['b']}, {line}"
            for match in (each.match for each in pairings)
            for line in match_forfeit_lines(match)
        ),
    ]
    return " ".join(filter(None, notes))
