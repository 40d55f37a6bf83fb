"""Write report.md and index.html for FOLDER: a run folder, a folder of runs, or a file or folder of games.

The page needs no server and no network. Every game is refereed again, and every certificate checked.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from harness.commands.base import Result, StudyContext
from harness.commands.options import argument, option, source, target
from harness.commands.shared import WithRules
from harness.errors import InputError, UnsupportedError
from harness.report.contents import ReportContents, StudyScope, games_report, read_report
from harness.report.markdown import markdown
from harness.report.page import page
from harness.report.payload import proof_files
from harness.report.text.layout import paragraphs, wrapped
from harness.rules import Variant
from harness.store.disk import write_whole
from harness.store.folders import runs_below
from harness.store.imported import game_files
from harness.store.protection import MARKDOWN_FILE, PAGE_FILE, SIGNATURE, require_written_by_us
from harness.store.sources import RuleChoice, read_collections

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
    opening_trees: list[dict[str, Any]]


class Report(WithRules[ReportResult]):
    has_rules = False

    folder: Path = argument(source("PATH"), from_study=True)
    out: Path | None = option(
        target("DIR"), "The folder to write into.  [default: the folder itself, or NAME-report beside a file]"
    )
    scope: StudyScope | None = None

    def run(self) -> ReportResult:
        if not self.folder.exists():
            raise InputError(
                f"{self.folder} is not a folder or a file. Name a run, a folder of runs, or games."
            )
        beside = self.folder.parent / f"{Path(self.folder.name.removesuffix('.gz')).stem}-report"
        out = self.out or (self.folder if self.folder.is_dir() else beside)
        require_written_by_us(out, REPORT_FILES)
        report = self._read()
        html, text = write_report(report, out)
        judged = list(zip(report.rule_sets, report.verdicts, strict=True))
        verdicts = [
            {"variant": rules.name, **rules.variant.standing_json()}
            | {"headline": each.headline, "strength": each.strength, "value": each.value}
            for rules, each in judged
        ]
        named = [(report.subject, report.verdict), *((rules.name, each) for rules, each in judged[1:])]
        lines = (wrapped(f"{name}: {each.headline}. {each.strength_words}.") for name, each in named)
        trees = [
            {"variant": rules.name, **each.to_json()} for rules in report.rule_sets for each in rules.trees
        ]
        first_moves = (
            wrapped(f"First moves in {rules.name} ({each.title}). {each.finding}")
            for rules in report.rule_sets
            for each in rules.trees[:1]
        )
        place = f"The report is {html}, with {MARKDOWN_FILE} beside it."
        summary = paragraphs("\n".join(lines), *first_moves, place)
        return ReportResult(page=html, markdown=text, verdicts=verdicts, opening_trees=trees, text=summary)

    def _read(self) -> ReportContents:
        path = self.folder
        if path.is_dir() and (runs_below(path) or not game_files(path)):
            if self.choice != RuleChoice():
                self.console.remark("Note: runs have their own rules, so those that you name do not count.")
            return read_report(path, self.scope)
        collections = [each for each in read_collections(path, self.choice) if each.games]
        if not collections:
            raise InputError(f"{path} holds no games")
        return games_report(collections)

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
