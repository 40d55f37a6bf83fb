"""The tables of several matches among the same players. Scores are of the games that count."""

from collections.abc import Sequence

from harness.analysis.pairs import Score
from harness.analysis.statistics import Estimate
from harness.analysis.tournament import Pairing, Tournament
from harness.counts import plural
from harness.report.terms import TURNS
from harness.report.text.games import engine_caveat
from harness.report.text.layout import paragraphs, table, wrapped
from harness.report.text.match import (
    condition_lines,
    elo_words,
    forfeit_lines,
    lengths,
    match_forfeit_lines,
    sprt_line,
)


def tournament_text(title: str, tournament: Tournament) -> str:
    """The pairings are listed too where the draws and the first mover's share are the question."""
    pairings, standings, matches = tournament.pairings, tournament.standings, tournament.matches
    rows = []
    for row in standings:
        rating = elo_words(Estimate(**row["elo"])) if row["elo"] else ""
        rows.append([row["name"], f"{row['points']:g}", row["games"], rating])
    spec = max((run.spec for run in tournament.runs), key=lambda each: len(each.engines))
    by_pairing = spec.variant.family.has_chance or any(each.a == each.b for each in matches)
    notes = [
        *(f"{each.a}-{each.b}: {sprt_line(each.sprt)}" for each in matches if each.sprt),
        pairing_notes(pairings) if by_pairing else repeats_note(pairings),
        *condition_lines(*matches),
        *(line for row in standings for line in forfeit_lines(row["name"], row["forfeits"])),
        engine_caveat(spec.variant) if spec.engines else "",
    ]
    return paragraphs(
        title,
        table(["Player", "Points", "Games", "Elo against the others (95%)"], rows) if standings else "",
        _crosstable(tournament, [row["name"] for row in standings]) if standings else "",
        table(*pairing_table(pairings)) if by_pairing else "",
        "\n".join(map(wrapped, filter(None, notes))),
    )


def tournament_title(tournament: Tournament) -> str:
    bonus = "" if tournament.bonus is None else f", flip bonus {tournament.bonus}"
    return f"Crosstable{bonus}, seed {tournament.seed}" if tournament.seed else f"Crosstable{bonus}"


def _crosstable(tournament: Tournament, names: list[str]) -> str:
    rows = ([a, *("" if a == b else counts(tournament.result(a, b)) for b in names)] for a in names)
    return table(["Wins-losses-draws", *names], rows)


def counts(score: Score) -> str:
    return "-".join(map(str, score.counts)) if score.games else ""


def share(score: Score) -> str:
    found = score.share_of_wins
    return f"{found.value:.0%} ({found.low:.0%} to {found.high:.0%})" if found else "none decided"


def repeats_note(pairings: Sequence[Pairing]) -> str:
    repeated = sum(each.match.games - each.score.games for each in pairings)
    return f"{plural(repeated, 'game')} repeated another, and did not count." if repeated else ""


def pairing_table(pairings: Sequence[Pairing]) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each match."""

    def row(pairing: Pairing) -> list[str]:
        match, (red, black, _) = pairing.match, pairing.of_red.counts
        return [
            f"{match.a}-{match.b}",
            "" if match.a == match.b else share(pairing.of_a),
            f"{pairing.score.counts[2] / pairing.score.games:.0%}",
            *(f"{spread['median']:g}" for spread in lengths(match).values()),
            f"{red}-{black}, {share(pairing.of_red)}" if match.from_start else "",
            ", ".join(f"{reason} {count}" for reason, count in match.endings.items()),
        ]

    headings = ["Pairing", "A's share of wins", "Drawn", *lengths(pairings[0].match), "First mover's share"]
    return [*headings, "Endings"], list(map(row, pairings))


def pairing_notes(pairings: Sequence[Pairing]) -> str:
    notes = [
        "Shares are of the decided games, with 95% intervals. Lengths are medians.",
        TURNS if pairings[0].match.turns else "",
        repeats_note(pairings),
    ]
    for match in (each.match for each in pairings):
        notes += (f"In {match.a}-{match.b}, {line}" for line in match_forfeit_lines(match))
    return " ".join(filter(None, notes))
