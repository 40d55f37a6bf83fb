"""Write report.md and index.html into FOLDER, a run folder or a folder of runs.

The page needs no server and no network. Every game is refereed again, and every certificate checked.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from harness.commands.base import Command, Result, StudyContext
from harness.commands.options import argument, source
from harness.errors import InputError, UnsupportedError
from harness.report.contents import ReportContents, StudyScope, read_report
from harness.report.markdown import markdown
from harness.report.page import page
from harness.report.payload import proof_files
from harness.report.text.layout import paragraphs, wrapped
from harness.rules import Variant
from harness.store.disk import write_whole
from harness.store.protection import MARKDOWN_FILE, PAGE_FILE, SIGNATURE, require_written_by_us

REPORT_FILES = (PAGE_FILE, MARKDOWN_FILE)


def write_report(report: ReportContents, folder: Path) -> tuple[Path, Path]:
    require_written_by_us(folder, REPORT_FILES)
    for name, text in proof_files(report).items():
        write_whole(folder / name, text)
    write_whole(folder / PAGE_FILE, f"{page(report)}<!-- {SIGNATURE} -->\n")
    write_whole(folder / MARKDOWN_FILE, f"{markdown(report)}\n<!-- {SIGNATURE} -->\n")
    return folder / PAGE_FILE, folder / MARKDOWN_FILE


class ReportResult(Result):
    page: Path
    markdown: Path
    verdicts: list[dict[str, Any]]


class Report(Command[ReportResult]):
    has_rules = False

    folder: Path = argument(source("DIR"), from_study=True)
    scope: StudyScope | None = None

    def run(self) -> ReportResult:
        if not self.folder.is_dir():
            raise InputError(f"{self.folder} is not a folder. Name a run folder, or a folder of runs.")
        require_written_by_us(self.folder, REPORT_FILES)
        report = read_report(self.folder, self.scope)
        html, text = write_report(report, self.folder)
        judged = list(zip(report.rule_sets, report.verdicts, strict=True))
        verdicts = [
            {"variant": rules.name, **rules.variant.standing_json()}
            | {"headline": each.headline, "strength": each.strength, "value": each.value}
            for rules, each in judged
        ]
        named = [(report.subject, report.verdict), *((rules.name, each) for rules, each in judged[1:])]
        lines = (wrapped(f"{name}: {each.headline}. {each.strength_words}.") for name, each in named)
        summary = paragraphs("\n".join(lines), f"The report is {html}, with {MARKDOWN_FILE} beside it.")
        return ReportResult(page=html, markdown=text, verdicts=verdicts, text=summary)

    def after(self, study: StudyContext, variant: Variant) -> Self:
        if self.folder:
            return self
        if not study.runs:
            raise UnsupportedError("no earlier step has stored a run")
        require_written_by_us(study.folder, REPORT_FILES)
        # The diffs run first, so they say nothing of the plan's order.
        runs = sorted(study.runs, key=lambda run: run[0].command_name() == "diff")
        scope = StudyScope(study.title, tuple(dict.fromkeys(rules for _, rules, _ in runs)))
        return replace(self, folder=study.folder, scope=scope)
