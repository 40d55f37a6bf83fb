"""Commands that prove, and that weigh proofs against games."""

from pathlib import Path
from typing import Any

import click

from harness import defaults
from harness.cli import options
from harness.cli.invocation import Invocation, invoked
from harness.counts import format_count, parse_size


@click.command()
@click.option(
    "--openings", type=options.FILE, metavar="FILE", help="Your own openings, in place of the endpoints."
)
@click.option("--fen", metavar="'FEN [moves ...]'", help="Just this position.")
@click.option("--only", type=options.counts(0), help="Just the openings with these numbers, counted from 0.")
@click.option(
    "--attacker",
    type=click.Choice(["red", "black"]),
    help="Try this side alone.  [default: the side to move, then the other]",
)
@click.option(
    "--budget",
    type=options.count(),
    default=format_count(defaults.PROOF_BUDGET),
    show_default=True,
    help="Nodes for each search.",
)
@click.option(
    "--memory",
    type=options.Parsed("SIZE", parse_size),
    default=f"{defaults.PROOF_MEMORY >> 20}M",
    show_default=True,
    help="The table of each search, in M or G.",
)
@click.option(
    "--sweep",
    type=options.FILE,
    metavar="DIR",
    multiple=True,
    help="Let these runs' games fill the gaps in the table.",
)
@click.option(
    "--export", type=options.FILE, metavar="FILE", help="Also write the proofs in the published format."
)
@options.together(options.rules, options.jobs, options.scheduler, options.seed, options.out, options.as_json)
@invoked
def prove(invocation: Invocation, **settings: Any) -> None:
    """Search for a forced win from each endpoint, and store its certificate."""
    from harness.plans.steps.proofs import ProveStep

    invocation.run(ProveStep(**settings))


@click.command()
@click.argument("path", type=options.FILE)
@click.option(
    "--with",
    "witness",
    type=click.Choice(["referee", "engine"]),
    default="referee",
    help="With `engine`, its move generator must agree with the referee's throughout.",
)
@click.option(
    "--time-limit",
    type=click.FloatRange(0),
    metavar="SECONDS",
    help="Go smallest first, and skip those not begun by then.",
)
@options.together(options.rules, options.engine, options.jobs, options.as_json)
@invoked
def verify(invocation: Invocation, path: Path, witness: str, time_limit: float | None) -> None:
    """Check certificates, ours or published.

    PATH is a file, a run folder or a folder of runs. With --variant, they must be for those rules.
    """
    from harness.plans.steps.proofs import VerifyStep

    invocation.run(VerifyStep(path, invocation.rules(), witness == "engine", time_limit), with_rules=False)


@click.command()
@click.argument("paths", type=options.FILE, nargs=-1, metavar="[DIR]...")
@options.together(options.rules, options.as_json)
@invoked
def table(invocation: Invocation, paths: tuple[Path, ...]) -> None:
    """Back up the chain from stored sweeps and proofs, and say what each value rests on.

    Each DIR is a run folder or a folder of runs. The default is runs/.
    """
    from harness.plans.steps.table import TableStep
    from harness.store.folders import RUNS

    invocation.run(TableStep(paths or (RUNS,), invocation.rules()), with_rules=False)


COMMANDS = (prove, verify, table)
