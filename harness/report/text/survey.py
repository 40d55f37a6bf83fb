"""A survey, for a terminal: its verdict, and then tables that fit."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from harness.report.survey.conclusion import conclusion
from harness.report.survey.figures import THIN_NOTE
from harness.report.survey.findings import findings, misplayed
from harness.report.survey.tables import Table, details, effect_tables, figure_tables
from harness.report.surveys import Comparison, Surveyed
from harness.report.text.games import engine_caveat
from harness.report.text.layout import WIDTH, paragraphs, sentences, table

#: Between two columns.
GAP = 2


def survey_text(comparison: Comparison, width: int) -> str:
    def filled(text: str, indent: str = "") -> str:
        return textwrap.fill(text, min(width, WIDTH), subsequent_indent=indent, break_on_hyphens=False)

    found, (main, more) = conclusion(comparison), figure_tables(comparison)
    player = comparison.rule_sets[0].evaluator
    return paragraphs(
        "\n".join(map(filled, [f"{found.headline}.", *found.reasons])),
        "\n".join(filled(f"- {line}", "  ") for line in found.others.values()),
        *(
            paragraphs(filled(f"{each.title}:"), *_fitted(each, width), filled(each.note))
            for each in (main, *effect_tables(comparison), more)
        ),
        filled(f"{THIN_NOTE} These are the {player}'s games: evidence, and no proof."),
        *("\n".join(map(filled, _about(each))) for each in comparison.rule_sets),
    )


def _about(each: Surveyed) -> list[str]:
    pieces = (
        f"{heading}: {', '.join(f'{cell.label} {cell.text}' for cell in cells)}."
        for heading, cells in details(each).pieces.items()
    )
    caveat = "" if each.evaluator.learned else engine_caveat(each.survey.variant)
    # The verdict has already given a solved start's line.
    found = misplayed(each.survey) if each.survey.solved else findings(each.survey)
    lines = [line for line in (sentences(*found, caveat), *pieces) if line]
    return [f"{each.name}: {lines[0]}", *lines[1:]] if lines else []


def _fitted(whole: Table, width: int) -> Iterator[str]:
    """As many tables as its columns need, each beginning with the rows' names. A long name is folded."""
    columns = [[label, *(row.cells[n].text for row in whole.rows)] for n, label in enumerate(whole.labels)]
    if whole.rows[0].rank:
        columns.insert(0, ["Rank", *(row.rank for row in whole.rows)])
    most = max(min(width // 2, width - GAP - max(map(_width, columns))), len(whole.heading))
    names = [textwrap.wrap(row.name, most) for row in whole.rows]
    room = width - _width([whole.heading, *(line for name in names for line in name)])
    while columns:
        taken = 1
        while taken < len(columns) and sum(GAP + _width(each) for each in columns[: taken + 1]) <= room:
            taken += 1
        (headings, *rows), columns = zip(*columns[:taken], strict=True), columns[taken:]
        lines = (
            line
            for name, row in zip(names, rows, strict=True)
            for line in zip_longest(name, *([cell] for cell in row), fillvalue="")
        )
        yield table([whole.heading, *headings], lines)


def _width(column: Sequence[str]) -> int:
    return max(map(len, column))
