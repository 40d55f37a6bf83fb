"""The command line. A command imports what it needs when it runs, so that --help stays quick."""

from typing import Any

import click

from harness.cli import exchange, games, play, proofs, reports, rules, studies, variants
from harness.cli.output import output_guarded


class _Group(click.Group):
    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with output_guarded():
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        with output_guarded():
            return super().invoke(ctx)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="fairy-harness")
def main() -> None:
    """Test a chess variant's rules against Fairy-Stockfish, and learn whether it is a game.

    Start with `harness study quick`.

    \b
    Exit codes: 0 done; 1 a disagreement, an illegal move or an invalid certificate;
    2 bad input; 3 the engine could not be run, died or hung; 130 interrupted.
    """


for module in (rules, games, exchange, proofs, studies, reports, variants, play):
    for command in module.COMMANDS:
        main.add_command(command)
