"""Run a YAML plan of steps, with the diff first as a gate.

FILE is a path, or the name of a shipped plan such as quick, 100k, ladder or repairs. With none, a plan of
a few minutes tells whether --variant is a game.
"""

from pathlib import Path
from typing import Any

from harness.commands import estimates
from harness.commands.base import Result, aside, omissible
from harness.commands.options import argument, count, flag, option, source
from harness.commands.report import ReportResult
from harness.commands.shared import Playing
from harness.commands.sweep import SETTLE_HELP
from harness.counts import plural
from harness.plans.plan import find_plan, read_plan
from harness.plans.schedule import Schedule
from harness.report.text.layout import paragraphs, table, wrapped


class StudyResult(Result):
    title: str
    steps: list[dict[str, Any]]
    #: Each step's own result.
    results: tuple[Result, ...] = aside(())
    #: The estimate of a dry run.
    seconds: float | None = omissible()


class Study(Playing[StudyResult]):
    file: Path = argument(source("FILE"), required=False, default="default")
    settle: int | None = option(count(), f"For each sweep of the endpoints. {SETTLE_HELP}")
    dry_run: bool = flag("Print the steps and an estimate of the time, and run nothing.")

    def run(self) -> StudyResult:
        schedule = Schedule(read_plan(find_plan(self.file), self), self)
        return self._estimate(schedule) if self.dry_run else self._findings(schedule)

    def _findings(self, schedule: Schedule) -> StudyResult:
        """Each step's text as it ends, and then a sentence or two for each."""
        title, steps, results, lines = schedule.plan.title, [], [], []
        for planned, result in schedule.run():
            name = planned.step.command_name()
            self.console.part(f"== {name} ==\n\n{result.text}\n")
            steps.append({"step": name, **result.to_json()})
            results.append(result)
            if result.headline:
                lines.append(wrapped(f"{name}, {planned.variant}. {result.headline}", "- ", "  "))
        ending = "The study stopped at a step that failed." if result.error else "The study is complete."
        ending += f" Its report is {result.page}" if isinstance(result, ReportResult) else ""
        return StudyResult(
            title=title,
            steps=steps,
            results=tuple(results),
            text=paragraphs(f"== {title} ==", "\n".join(lines), ending),
            folder=schedule.folder if any(each.folder for each in results) else None,
            error=result.error,
        )

    def _estimate(self, schedule: Schedule) -> StudyResult:
        jobs, steps, rows, total = self.local_workers.jobs, [], [], 0.0
        for planned in schedule.steps:
            name, skipped = planned.step.command_name(), planned.skipped or None
            words, work = ("", 0.0) if skipped else planned.step.outline(jobs)
            total += (seconds := 0.0 if skipped else estimates.START_UP + work)
            row = {"step": name, "variant": planned.variant.name, "does": words, "seconds": seconds}
            steps.append(row | {"skipped": skipped})
            does = ["", f"skipped: {skipped}"] if skipped else [estimates.duration_text(seconds), words]
            rows.append([name, planned.variant, *does])
        text = paragraphs(
            schedule.plan.title,
            table(["Step", "Variant", "Time", "Does"], rows),
            f"About {estimates.duration_text(total)} with {plural(jobs, 'job')}, from scratch. "
            "The length of the games can halve or double that.",
            "The cluster was not asked. For its time, give its number of workers as --jobs."
            if self.scheduler
            else "",
        )
        return StudyResult(title=schedule.plan.title, steps=steps, seconds=total, text=text)
