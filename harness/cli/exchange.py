"""The command that hands games to other software."""

import json
from pathlib import Path
from typing import Any

import click

from harness.cli import options
from harness.cli.invocation import Invocation, invoked, show
from harness.errors import InputError


@click.command()
@click.argument("path", type=options.FILE, required=False)
@click.option(
    "--format",
    "format_",
    type=click.Choice(["pgn", "iccs", "csv", "svg"], case_sensitive=False),
    help="PGN in SAN, PGN in ICCS, a table or a picture.  [default: the suffix of --out, or pgn]",
)
@click.option("--game", type=options.count(0), help="Just the game with this id.")
@click.option("--ply", type=options.count(0), help="Draw the board after this many plies.  [default: all]")
@click.option("--fen", metavar="FEN", help="Draw this position, with no PATH.")
@click.option(
    "--pieces", type=click.Choice(["chinese", "western"]), help="The pieces drawn.  [default: chinese]"
)
@click.option("--flip", "flipped", is_flag=True, help="Draw the board from Black's side.")
@click.option("--out", "target", type=options.FILE, metavar="FILE", help="Where to write.  [default: stdout]")
@options.together(options.rules, options.as_json)
@invoked
def export(
    invocation: Invocation, path: Path | None, format_: str | None, target: Path | None, **settings: Any
) -> None:
    """Write games as PGN or CSV, or a position as SVG.

    PATH is anything that replay reads.
    """
    from harness.plans.steps.export import Export, format_for
    from harness.store.disk import write_whole

    target = None if target == Path("-") else target
    if target and target.exists():
        if not target.is_file():
            raise InputError(f"--out must name a plain file, and {target} is not one")
        if path and path.exists() and target.samefile(path):
            raise InputError(f"{target} is the file being read. Choose another --out.")
    format_ = format_ or format_for(target, settings["fen"])
    text = Export(path, format_, rules=invocation.rules(), **settings).text()
    if target:
        write_whole(target, text)
        show(f"Wrote {target}", err=True)
    if invocation.as_json:
        show(json.dumps({"format": format_, **({"file": str(target)} if target else {"text": text})}))
    elif not target:
        click.echo(text.encode(errors="replace"), nl=False)  # UTF-8, whatever the terminal's encoding.


COMMANDS = (export,)
