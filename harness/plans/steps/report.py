"""Writing a report, and opening games in the browser."""

import tempfile
import webbrowser
from dataclasses import dataclass, replace
from pathlib import Path

from harness.arena.setup import Setup
from harness.errors import InputError, UnsupportedError
from harness.plans.steps import Earlier, Result, Step
from harness.report.contents import StudyScope, games_report, read_report
from harness.report.markdown import markdown
from harness.report.page import page
from harness.report.text.games import wrapped
from harness.report.text.table import paragraphs
from harness.rules.variant import Variant
from harness.store.disk import write_whole
from harness.store.sources import RuleChoice, read_collections

PAGE_FILE = "index.html"
MARKDOWN_FILE = "report.md"


@dataclass(frozen=True)
class ReportStep(Step):
    name = "report"
    has_rules = False

    #: In a plan, the study's own folder.
    folder: Path | None = None
    study: StudyScope | None = None

    def after(self, earlier: Earlier, variant: Variant) -> Step:
        if not earlier.runs:
            raise UnsupportedError("no earlier step has stored a run")
        # The diffs run first, so they say nothing of the plan's order.
        runs = sorted(earlier.runs, key=lambda run: run[0].name == "diff")
        scope = StudyScope(earlier.title, tuple(dict.fromkeys(rules for _, rules, _ in runs)))
        return replace(self, folder=earlier.folder, study=scope)

    def run(self, setup: Setup) -> Result:
        if self.folder is None or not self.folder.is_dir():
            raise InputError(f"{self.folder} is not a folder. Name a run folder, or a folder of runs.")
        report = read_report(self.folder, self.study)
        html, text = self.folder / PAGE_FILE, self.folder / MARKDOWN_FILE
        write_whole(html, page(report))
        write_whole(text, markdown(report))
        verdicts = [
            {
                "variant": rules.name,
                **rules.variant.standing_json(),
                "headline": each.headline,
                "strength": each.strength,
                "value": each.value,
            }
            for rules, each in zip(report.rule_sets, report.verdicts, strict=True)
        ]
        others = zip((rules.name for rules in report.rule_sets[1:]), report.verdicts[1:], strict=True)
        lines = (
            wrapped(f"{name}: {verdict.headline}. {verdict.strength_words}.")
            for name, verdict in [(report.subject, report.verdict), *others]
        )
        return Result(
            {"page": str(html), "markdown": str(text), "verdicts": verdicts},
            paragraphs(
                "\n".join(lines),
                f"The report is {html}, with {MARKDOWN_FILE} beside it.",
            ),
        )


def open_games(path: Path, rules: RuleChoice, game: int | None, ply: int | None) -> tuple[Path, bool]:
    """Write a page of the games at `path`, or of just one. Returns it, and whether a browser took it."""
    collections = [
        replace(each, games=games)
        for each in read_collections(path, rules, [])
        if (games := [record for record in each.games if game in (None, record.id)])
    ]
    report = games_report(collections)
    first = report.runs[0]
    # The page holds the address itself, since some systems drop the fragment of a file's URL.
    address = first.link("game", first.games[0].id) + ("" if ply is None else f"&ply={ply}")
    file = Path(tempfile.mkdtemp(prefix="harness-")) / PAGE_FILE
    write_whole(file, page(report, address))
    return file, webbrowser.open(file.as_uri())
