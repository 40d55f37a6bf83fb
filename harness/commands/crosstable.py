"""The result of several matches among the same players."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness.analysis.entrants import distinct_names, entrants
from harness.analysis.scoring import match_summary
from harness.analysis.statistics import Estimate, elo
from harness.arena.runs import Run
from harness.commands.base import Result
from harness.report.text.games import engine_caveat, wrapped
from harness.report.text.match import condition_lines, crosstable, elo_words, sprt_line
from harness.report.text.table import paragraphs, table


class TournamentResult(Result):
    matches: list[dict[str, Any]]
    #: Best first. Each has `name`, `points`, `games`, and `elo` against the others taken together.
    standings: list[dict[str, Any]]


def standings(matches: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    pairs: dict[str, list[int]] = {}
    for match in (each for each in matches if each["a"] != each["b"]):
        for name, wins, step in ((match["a"], match["wins"], 1), (match["b"], match["losses"], -1)):
            row = rows.setdefault(name, {"name": name, "points": 0, "games": 0})
            row["points"] += wins + match["draws"] / 2
            row["games"] += match["games"]
            pairs[name] = list(map(sum, zip(pairs.get(name, [0] * 5), match["pairs"][::step], strict=True)))
    ranked = sorted(rows.values(), key=lambda row: -row["points"] / row["games"])
    return [row | {"elo": vars(elo(own)) if any(own := pairs[row["name"]]) else None} for row in ranked]


def tournament_result(title: str, runs: Sequence[Run], folder: Path) -> TournamentResult:
    names = iter(distinct_names([each for run in runs for each in entrants(run.header)]))
    matches: list[dict[str, Any]] = [
        match_summary(run.header, run.games) | {"a": next(names), "b": next(names), "folder": run.folder}
        for run in runs
    ]
    ranked = standings(matches)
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
        *condition_lines(whole),
        engine_caveat(variant) if any(run.header.engines for run in runs) else "",
    ]
    text = paragraphs(
        title,
        table(["Player", "Points", "Games", "Elo against the others (95%)"], rows),
        crosstable(matches),
        "\n".join(map(wrapped, filter(None, notes))),
    )
    headline = ", ".join(f"{row['name']} {row['points']:g} of {row['games']}" for row in ranked) + "."
    return TournamentResult(matches=matches, standings=ranked, text=text, headline=headline, folder=folder)
