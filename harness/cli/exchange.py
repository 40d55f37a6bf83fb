"""The command that hands games to other software."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from harness.cli import options
from harness.cli.invocation import Invocation, invoked
from harness.cli.output import show, write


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
    from harness.store.folders import runs_below
    from harness.store.imported import game_files
    from harness.store.protection import require_expendable

    target = None if target == Path("-") else target
    if target:
        read = game_files(path) if path and path.is_dir() and not runs_below(path) else [path]
        require_expendable(target, "--out", [*read, invocation.ini])
    format_ = format_ or format_for(target, settings["fen"])
    result = Export(path, format_, rules=invocation.rules(), **settings).run()
    if target and result.text:
        write_whole(target, result.text)
        show(f"Wrote {target}", err=True)
    if invocation.as_json:
        where = {"file": str(target) if result.text else None} if target else {"text": result.text}
        show(json.dumps({"format": format_, **where, **result.to_json()}))
    elif not target:
        write(result.text.encode(errors="replace"))  # UTF-8, whatever the terminal's encoding.
    if result.error:
        show(f"Error: {result.error}", err=True)
        sys.exit(result.error.exit_code)


COMMANDS = (export,)
