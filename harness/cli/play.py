"""The command that serves the playtest page."""

import json
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import click

from harness.cli import options
from harness.cli.invocation import Invocation, invoked
from harness.cli.output import show
from harness.errors import InputError

EXTRA = ("starlette", "uvicorn", "websockets")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=options.count(0, 65535), default=8765, show_default=True, help="0 for any free one."
)
@click.option(
    "--allow-host", metavar="NAME", multiple=True, help="A host name to answer to, besides localhost."
)
@click.option(
    "--database",
    type=options.FILE,
    metavar="FILE",
    default="runs/play.sqlite",
    show_default=True,
    help="Where games and records are kept.",
)
@click.option(
    "--turn-seconds",
    type=options.count(1, 86400),
    default=60,
    show_default=True,
    help="The time for a turn between friends.",
)
@options.rules
@options.engine
@options.as_json
@invoked
def play(
    invocation: Invocation,
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    database: Path,
    turn_seconds: int,
) -> None:
    """Play in the browser: against the engine, the bots or a friend.

    The page offers every variant, those of --ini included, with --variant first.
    """
    if missing := [name for name in EXTRA if not find_spec(name)]:
        raise InputError(f"harness play needs {', '.join(missing)}: pip install 'fairy-harness[play]'")
    from harness.engine.spec import EngineSpec
    from harness.play.database import Database
    from harness.play.hall import Hall
    from harness.play.limits import Limits
    from harness.play.menu import Menu
    from harness.play.server import address_of, create_server, listen

    menu, engine = Menu(invocation.rules()), EngineSpec(invocation.engine or None, invocation.engine_timeout)
    if engine.path:
        engine.command()  # A wrong path is better reported now than in the first game.
    with listen(host, port) as listener, closing(Database(database)) as stored:
        hall = Hall(stored, engine, Limits(turn_seconds=turn_seconds))
        server, address = create_server(hall, menu, [host, *allow_host]), address_of(listener)
        show(json.dumps({"address": address}) if invocation.as_json else f"Play at {address}")
        show(f"Games are kept in {database}. Ctrl-C stops the server.", err=True)
        server.run([listener])


COMMANDS = (play,)
