"""Commands about the rules themselves."""

from pathlib import Path
from typing import Any

import click

from harness import defaults
from harness.cli import options
from harness.cli.invocation import Invocation, invoked
from harness.cli.output import write
from harness.counts import MAX_DEPTH


@click.command()
@click.option(
    "--positions",
    type=options.FILE,
    metavar="FILE",
    help="Your own positions.  [default: 209 for the variant]",
)
@click.option("--fen", metavar="'FEN [moves ...]'", help="Just this position.")
@click.option(
    "--fuzz",
    type=options.count(),
    default=0,
    help="This many seeded positions, steered toward rare situations.",
)
@click.option(
    "--depth",
    type=options.count(1, MAX_DEPTH),
    default=1,
    help="Compare perft to this depth, and descend to the cause.",
)
@click.option("--referee", metavar="MODULE:NAME", help="Test your own Python rules in the referee's place.")
@click.option(
    "--against", metavar="PATH", help="Test a program that answers `go perft`, in the engine's place."
)
@click.option(
    "--engine-ini", type=options.FILE, metavar="FILE", help="Give the engine its stanza from this file."
)
@click.option(
    "--shrink/--no-shrink", default=True, show_default=True, help="Cut each case down to its fewest pieces."
)
@click.option(
    "--limit",
    type=options.count(1, 100_000),
    default=defaults.DIFF_LIMIT,
    show_default=True,
    help="Stop at this many disagreements.",
)
@options.run
@invoked
def diff(invocation: Invocation, **settings: Any) -> None:
    """Compare the referee's moves and results with the engine's."""
    from harness.plans.steps.diff import DiffStep

    invocation.run(DiffStep(**settings))


@click.command()
@click.argument("depth", type=options.count(1, MAX_DEPTH))
@click.option(
    "--fen", default="startpos", metavar="'FEN [moves ...]'", help="Count from here.  [default: the start]"
)
@click.option(
    "--with",
    "counter",
    type=click.Choice(["referee", "engine", "solver"]),
    default="referee",
    show_default=True,
    help="Who counts.",
)
@options.together(options.rules, options.engine, options.as_json)
@invoked
def perft(invocation: Invocation, depth: int, fen: str, counter: str) -> None:
    """Count the lines of play DEPTH plies long, by first move."""
    from harness.plans.steps.perft import PerftStep

    invocation.run(PerftStep(depth, fen, counter))


@click.command()
@options.together(options.rules, options.as_json)
@invoked
def endpoints(invocation: Invocation) -> None:
    """Walk the chain of compulsory captures from the start."""
    from harness.plans.steps.endpoints import EndpointsStep

    invocation.run(EndpointsStep())


@click.command()
@click.argument("file", type=options.FILE, required=False)
@click.option(
    "--count", type=options.count(1, 100_000), default=209, show_default=True, help="Entries in all."
)
@options.together(options.rules, options.seed)
@invoked
def positions(invocation: Invocation, file: Path | None, count: int) -> None:
    """Sample positions from random play.

    They are printed, or added to FILE. Its own entries stay, and its earlier samples are replaced.
    """
    from harness.diff.positions import topped_up
    from harness.store.disk import write_whole

    setup = invocation.setup()
    text = topped_up(file if file and file.exists() else None, setup.variant, setup.seed, count)
    if file:
        write_whole(file, text)
    else:
        write(text)


COMMANDS = (diff, perft, endpoints, positions)
