"""Commands that work on whole studies."""

from dataclasses import replace
from pathlib import Path

import click

from harness.cli import options
from harness.cli.invocation import Invocation, invoked, show


@click.command()
@click.argument("file", type=options.FILE)
@options.run
@invoked
def study(invocation: Invocation, file: Path) -> None:
    """Run a YAML plan of steps, with the diff first as a gate.

    FILE is a path, or the name of a shipped plan such as quick, 100k, 1M or 5M.
    """
    from harness.plans.plan import find_plan, read_plan
    from harness.plans.study import Study

    plan = read_plan(find_plan(file), invocation.rules(), invocation.seed)
    study = Study(plan, invocation.setup(with_rules=False), invocation.out)
    steps, results = [], []
    for planned, result in study.run():
        show(f"== {planned.step.name} ==\n\n{result.text}\n", err=invocation.as_json)
        steps.append({"step": planned.step.name, **result.to_json()})
        results.append(result)
    last = results[-1]
    text = "The study stopped at a step that failed." if last.failed else "The study is complete."
    folder = study.folder if any(result.folder for result in results) else None
    invocation.finish(replace(last, data={"title": plan.title, "steps": steps}, text=text, folder=folder))


COMMANDS = (study,)
