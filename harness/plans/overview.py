"""A study as a whole: what it would do, and what it found."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from harness.arena.workers import is_remote
from harness.counts import plural
from harness.plans.estimates import START_UP, duration_text
from harness.plans.plan import PlannedStep
from harness.plans.steps import Result
from harness.plans.study import Study
from harness.report.text.games import WIDTH
from harness.report.text.table import paragraphs, table


def dry_run(study: Study, jobs: int) -> Result:
    steps, rows, total = [], [], 0.0
    for planned in study.schedule:
        step, skipped = planned.step, planned.skipped
        words, work = ("", 0.0) if skipped else step.outline(study.setup_for(planned))
        seconds = 0.0 if skipped else START_UP + work / min(jobs, step.most_jobs or jobs)
        total += seconds
        steps.append(
            {
                "step": step.name,
                "variant": planned.variant.name,
                "does": words,
                "seconds": seconds,
                "skipped": skipped or None,
            }
        )
        rows.append(
            [
                step.name,
                planned.variant,
                "" if skipped else duration_text(seconds),
                f"skipped: {skipped}" if skipped else words,
            ]
        )
    text = paragraphs(
        study.plan.title,
        table(["Step", "Variant", "Time", "Does"], rows),
        f"About {duration_text(total)} with {plural(jobs, 'job')}, from scratch. "
        "The length of the games can halve or double that.",
        "The cluster was not asked. For its time, give its number of workers as --jobs."
        * is_remote(study.setup.workers),
    )
    return Result({"title": study.plan.title, "steps": steps, "seconds": total}, text)


def findings(study: Study, done: Sequence[tuple[PlannedStep, Result]]) -> Result:
    """A sentence or two for each step."""
    last = done[-1][1]
    lines = [
        textwrap.fill(
            f"- {planned.step.name}, {planned.variant}. {result.headline}", WIDTH, subsequent_indent="  "
        )
        for planned, result in done
        if result.headline
    ]
    ending = "The study stopped at a step that failed." if last.failed else "The study is complete."
    if "page" in last.data:
        ending += f" Its report is {last.data['page']}"
    data = {
        "title": study.plan.title,
        "steps": [{"step": planned.step.name, **result.to_json()} for planned, result in done],
    }
    folder = study.folder if any(result.folder for _, result in done) else None
    return replace(
        last, data=data, text=paragraphs(f"== {study.plan.title} ==", "\n".join(lines), ending), folder=folder
    )
