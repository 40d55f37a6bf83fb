"""Commands that work on whole studies."""

from pathlib import Path

import click

from harness.cli import options
from harness.cli.invocation import Invocation, invoked
from harness.cli.output import show


@click.command()
@click.argument("file", type=options.FILE, default="default")
@click.option("--dry-run", is_flag=True, help="Print the steps and an estimate of the time, and run nothing.")
@options.run
@invoked
def study(invocation: Invocation, file: Path, dry_run: bool) -> None:
    """Run a YAML plan of steps, with the diff first as a gate.

    FILE is a path, or the name of a shipped plan such as quick, 100k, ladder or repairs. With none, a plan
    of a few minutes tells whether --variant is a game.
    """
    from harness.arena.workers import all_cores
    from harness.plans import overview
    from harness.plans.plan import find_plan, read_plan
    from harness.plans.study import Study

    plan = read_plan(find_plan(file), invocation.rules(), invocation.seed)
    study = Study(plan, invocation.setup(with_rules=False), invocation.out)
    if dry_run:
        return invocation.finish(overview.dry_run(study, invocation.jobs or all_cores()))
    done = []
    for planned, result in study.run():
        show(f"== {planned.step.name} ==\n\n{result.text}\n", err=invocation.as_json)
        done.append((planned, result))
    return invocation.finish(overview.findings(study, done))


@click.command()
@click.argument("a", type=options.FILE)
@click.argument("b", type=options.FILE)
@options.together(options.rules, options.as_json)
@invoked
def compare(invocation: Invocation, a: Path, b: Path) -> None:
    """List the openings whose winner differs between two runs.

    Each is a run folder of games or proofs, a published file of either, or a CSV or TSV table with the
    columns opening and winner. With --stall, games are scored under that rule.
    """
    from harness.plans.steps.compare import CompareStep

    invocation.run(CompareStep(a, b, invocation.rules()), with_rules=False)


COMMANDS = (study, compare)
