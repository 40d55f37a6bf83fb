"""Commands that play games, or replay them."""

from pathlib import Path
from typing import Any

import click

from harness.cli import options
from harness.cli.invocation import Invocation, invoked


@click.command()
@click.option("--nodes", type=options.count(), required=True, help="The budget for each move, such as 100k.")
@click.option(
    "--openings", type=options.FILE, metavar="FILE", help="Your own openings, in place of the endpoints."
)
@click.option("--only", type=options.counts(0), help="Just the openings with these numbers, counted from 0.")
@click.option(
    "--proofs",
    type=options.FILE,
    metavar="DIR",
    multiple=True,
    help="Let these runs' proofs overrule the games.",
)
@options.run
@invoked
def sweep(invocation: Invocation, **settings: Any) -> None:
    """Play one engine game from each endpoint, and back the results up to the start."""
    from harness.plans.steps.games import SweepStep

    invocation.run(SweepStep(**settings))


@click.command()
@click.option(
    "--nodes", type=options.counts(), required=True, help="One budget for each game, such as 1M,2M."
)
@click.option("--keep-hash", is_flag=True, help="Clear the engine's table between games only.")
@options.run
@invoked
def selfplay(invocation: Invocation, nodes: tuple[int, ...], keep_hash: bool) -> None:
    """Let the engine play itself from the start."""
    from harness.plans.steps.games import SelfplayStep

    invocation.run(SelfplayStep(nodes, keep_hash))


@click.command()
@click.argument("path", type=options.FILE)
@click.option("--game", type=options.count(0), help="Print the game with this id, and draw its board.")
@click.option("--ply", type=options.count(0), help="Draw the board after this many plies.  [default: all]")
@options.together(options.rules, options.as_json)
@invoked
def replay(invocation: Invocation, path: Path, game: int | None, ply: int | None) -> None:
    """Re-referee stored games with no engine, and show them.

    PATH is a run folder, a folder of runs, a games.jsonl file or a sweep in the published format.
    The rules come from there, unless options name others.
    """
    from harness.plans.steps.replay import ReplayStep

    invocation.run(ReplayStep(path, game, ply, invocation.rules()), with_rules=False)


COMMANDS = (sweep, selfplay, replay)
