"""What the HTML and Markdown templates have in common."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from harness.counts import plural
from harness.report.survey.conclusion import conclusion
from harness.report.survey.figures import THIN_NOTE
from harness.report.survey.findings import findings
from harness.report.survey.tables import details, effect_tables, figure_tables
from harness.report.surveys import Comparison
from harness.report.terms import terms
from harness.report.text.crosstable import counts, pairing_notes, pairing_table, share, tournament_title
from harness.report.text.match import match_lines
from harness.report.text.puzzles import meaning, task
from harness.report.trees import TREE_NOTE
from harness.rules import DRAW
from harness.rules.brief import in_brief, with_drawn_start

TEMPLATES = Path(__file__).parent / "templates"


def asset(name: str | Path) -> str:
    """One of the page's styles or scripts, or the file at a whole path."""
    return (TEMPLATES.with_name("assets") / name).read_text(encoding="utf-8")


def environment(**options: Any) -> Environment:
    made = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    made.filters.update(
        count="{:,}".format,
        plural=plural,
        in_words=with_drawn_start,
        in_brief=in_brief,
        terms=terms,
        match_lines=match_lines,
        pairing_table=pairing_table,
        pairing_notes=pairing_notes,
        puzzle_meaning=meaning,
        puzzle_task=task,
        share=share,
        counts=counts,
        tournament_title=tournament_title,
        comparison=Comparison.of,
        conclusion=conclusion,
        figure_tables=figure_tables,
        effect_tables=effect_tables,
        survey_details=details,
        findings=findings,
        value_text=lambda value, sides: sides.value(value).capitalize(),
        value_word=lambda value, sides: (
            sides[value] if value not in (DRAW, None) else (value or "unknown").title()
        ),
    )
    made.globals.update(thin_note=THIN_NOTE, tree_note=TREE_NOTE)
    return made
