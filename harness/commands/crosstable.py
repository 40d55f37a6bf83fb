"""The result of several matches among the same players."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from harness.analysis.entrants import both_search, distinct_names, entrants
from harness.analysis.pairs import Score
from harness.analysis.scoring import Pairing, match_summary
from harness.analysis.statistics import Z_AFTER_SPRT, Estimate, Z
from harness.arena.runs import Run
from harness.commands.base import Result
from harness.report.text.crosstable import crosstable, repeats_note
from harness.report.text.games import engine_caveat, wrapped
from harness.report.text.layout import paragraphs, table
from harness.report.text.match import condition_lines, elo_words, forfeit_lines, sprt_line


class TournamentResult(Result):
    matches: list[dict[str, Any]]
    #: Best first. Each has `name`, `points`, `games`, `repeated_games`, `forfeits`, and `elo` against the
    #: others taken together. Points, games and Elo leave the repeated games out.
    standings: list[dict[str, Any]]


def standings(pairings: Sequence[Pairing]) -> list[dict[str, Any]]:
    met = defaultdict(list)
    for each in pairings:
        if each.match["a"] != each.match["b"]:
            for seat, score in (("a", each.of_a), ("b", each.of_a.opposite)):
                met[each.match[seat]].append((score, each, each.match["forfeits"][seat]))
    rows = [_standing(name, *zip(*own, strict=True)) for name, own in met.items()]
    return sorted(rows, key=lambda row: -row["points"] / row["games"])


def _standing(
    name: str, scores: Sequence[Score], pairings: Sequence[Pairing], lost: Sequence[Mapping[str, int]]
) -> dict[str, Any]:
    total = sum(scores, Score())
    z = Z_AFTER_SPRT if any(each.was_stopped for each in pairings) else Z
    rating = sum((score.whole_pairs for score in scores), Score()).elo(z)
    return {
        "name": name,
        "points": total.points,
        "games": total.games,
        "repeated_games": sum(each.match["games"] for each in pairings) - total.games,
        "forfeits": {reason: sum(each[reason] for each in lost) for reason in lost[0]},
        "elo": rating and vars(rating),
    }


def pairings_of(runs: Sequence[Run]) -> list[Pairing]:
    """Where one name stands for different builds in them, each gets a mark."""
    names = iter(distinct_names([each for run in runs for each in entrants(run.header)]))
    pairings = []
    for run in runs:
        match = match_summary(run.header, run.games) | {
            "a": next(names),
            "b": next(names),
            "folder": run.folder,
        }
        pairings.append(Pairing.of(match, run.games, both_search(run.header)))
    return pairings


def tournament_result(title: str, runs: Sequence[Run], folder: Path) -> TournamentResult:
    pairings = pairings_of(runs)
    matches, ranked = [each.match for each in pairings], standings(pairings)
    rows = (
        [
            row["name"],
            f"{row['points']:g}",
            row["games"],
            elo_words(Estimate(**row["elo"])) if row["elo"] else "",
        ]
        for row in ranked
    )
    notes = [f"{each['a']}-{each['b']}: {sprt_line(each['sprt'])}" for each in matches if each["sprt"]]
    whole = {
        "repeatable": all(each["repeatable"] for each in matches),
        "time_margin": next(
            (each["time_margin"] for each in matches if each["time_margin"] is not None), None
        ),
        "endings": sum((Counter(each["endings"]) for each in matches), Counter()),
        "unchecked": {name: checks for each in matches for name, checks in each["unchecked"].items()},
    }
    variant = runs[0].header.variant
    notes += [
        repeats_note(pairings),
        *condition_lines(whole),
        *(line for row in ranked for line in forfeit_lines(row["name"], row["forfeits"])),
        engine_caveat(variant) if any(run.header.engines for run in runs) else "",
    ]
    text = paragraphs(
        title,
        table(["Player", "Points", "Games", "Elo against the others (95%)"], rows),
        crosstable(pairings),
        "\n".join(map(wrapped, filter(None, notes))),
    )
    headline = ", ".join(f"{row['name']} {row['points']:g} of {row['games']}" for row in ranked) + "."
    return TournamentResult(matches=matches, standings=ranked, text=text, headline=headline, folder=folder)
