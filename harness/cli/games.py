"""Commands that play games, or replay them."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from harness import defaults
from harness.cli import options
from harness.cli.invocation import Invocation, invoked
from harness.cli.output import show
from harness.counts import MAX_GAMES, MAX_OPENING_PLIES
from harness.errors import InputError, located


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
@click.option("--open-only", is_flag=True, help="Play only the openings that --proofs leaves open.")
@options.run
@invoked
def sweep(invocation: Invocation, **settings: Any) -> None:
    """Play one engine game from each endpoint, and back the results up to the start."""
    if settings["open_only"] and not settings["proofs"]:
        raise InputError("--open-only needs --proofs DIR")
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
@click.option(
    "--notation",
    type=click.Choice(["san", "uci", "iccs", "wxf", "chinese"], case_sensitive=False),
    help="Print the moves in this notation.  [default: san]",
)
@click.option("--open", "browse", is_flag=True, help="Also show the games in the browser.")
@options.together(options.rules, options.as_json)
@invoked
def replay(
    invocation: Invocation, path: Path, game: int | None, ply: int | None, notation: str | None, browse: bool
) -> None:
    """Re-referee stored games with no engine, and show them.

    PATH is a run folder, a folder of runs, a games.jsonl file, a published sweep, or a PGN or WXF file.
    The rules come from there, unless options name others.
    """
    from harness.plans.steps.replay import ReplayStep

    invocation.run(ReplayStep(path, game, ply, invocation.rules(), notation), with_rules=False)
    if browse:
        from harness.plans.steps.report import open_games

        page, opened = open_games(path, invocation.rules(), game, ply)
        show(f"\nOpened {page}" if opened else f"\nNo browser answered. Open {page} in one.", err=True)


class _MatchCommand(click.Command):
    """`--sprt` may stand alone. Click's own optional values would take -5,5 for an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [
            f"--sprt={defaults.SPRT}" if word == "--sprt" and not re.match(r"\s*[-+]?\d", following) else word
            for word, following in pairwise([*args, ""])
        ]
        return super().parse_args(ctx, words)


@click.command(cls=_MatchCommand)
@click.argument("a")
@click.argument("b")
@click.option(
    "--games", type=options.count(1, MAX_GAMES), help="Games in all.  [default: 20; with --sprt, up to 2000]"
)
@click.option(
    "--opening-plies",
    type=options.count(0, MAX_OPENING_PLIES),
    help="Open each pair with this many random plies.",
)
@click.option(
    "--openings", type=options.FILE, metavar="FILE", help="Open each pair with the next entry of this file."
)
@click.option(
    "--sprt",
    metavar="[ELO0,ELO1]",
    help=f"Stop once A's lead is shown to be one or the other.  [alone: {defaults.SPRT}]",
)
@click.option(
    "--flip-bonus",
    type=options.count(0, 10_000),
    help="What the bots add to a flip for each turn since the last.  [default: 5]",
)
@options.run
@invoked
def match(invocation: Invocation, a: str, b: str, sprt: str | None, **settings: Any) -> None:
    """Play A against B, with seats swapped in each pair of games.

    A player is random, engine:NODES, engine:NODES:PATH, or in flipxiangqi easy, normal or hard. Two engines
    get random openings that a short search finds level, unless told otherwise. Others begin at the start.
    """
    from harness.analysis.scoring import Sprt
    from harness.arena.entrants import Entrant
    from harness.plans.steps.matches import MatchStep

    with located("--sprt"):
        test = None if sprt is None else Sprt.parse(sprt)
    invocation.run(MatchStep(Entrant.parse(a), Entrant.parse(b), sprt=test, **settings))


COMMANDS = (sweep, selfplay, match, replay)
