"""The command that writes reports."""

from pathlib import Path

import click

from harness.cli import options
from harness.cli.invocation import Invocation, invoked


@click.command()
@click.argument("folder", metavar="DIR", type=options.FILE)
@options.as_json
@invoked
def report(invocation: Invocation, folder: Path) -> None:
    """Write report.md and index.html into DIR, a run folder or a folder of runs.

    The page needs no server and no network. Every game is refereed again, and every certificate checked.
    """
    from harness.plans.steps.report import ReportStep

    invocation.run(ReportStep(folder), with_rules=False)


COMMANDS = (report,)
