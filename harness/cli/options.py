"""The options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from harness import defaults
from harness.counts import MAX_COUNT, parse_count, parse_counts
from harness.errors import InputError
from harness.textfile import parse_encoding

Function = TypeVar("Function", bound=Callable[..., Any])

MAX_JOBS = 1024
FILE = click.Path(path_type=Path)


class Parsed(click.ParamType):  # type: ignore[type-arg]  # Older clicks take no argument.
    """A value read by one of our own parsers."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except InputError as error:
            self.fail(str(error), param, ctx)


def count(minimum: int = 1, maximum: int = MAX_COUNT) -> Parsed:
    return Parsed("N", lambda text: parse_count(text, minimum, maximum))


def counts(minimum: int = 1) -> Parsed:
    return Parsed("N[,N...]", lambda text: parse_counts(text, minimum))


def together(*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


encoding = click.option(
    "--encoding",
    type=Parsed("NAME", parse_encoding),
    help="The encoding of your text files, such as gbk.  [default: detected]",
)
rules = together(
    click.option("--variant", metavar="NAME", help="The rules.  [default: antixiangqi]"),
    click.option("--ini", type=FILE, metavar="FILE", help="Your own stanzas, added to the shipped ones."),
    click.option(
        "--stall",
        type=click.Choice(["draw", "fewer-pieces"]),
        help="Who gets a game that stalls.  [default: draw]",
    ),
    click.option(
        "--flip-rule",
        type=click.Choice(["place", "step", "strike"]),
        help="In flipxiangqi, what a piece may do once placed.  [default: place]",
    ),
    click.option(
        "--turn-limit",
        type=count(),
        help=f"In flipxiangqi, the turns that make a draw.  [default: {defaults.TURN_LIMIT}]",
    ),
    encoding,
)
engine = together(
    click.option(
        "--engine",
        metavar="PATH",
        envvar="HARNESS_ENGINE",
        show_envvar=True,
        help="A large-boards Fairy-Stockfish binary.  [default: the engine inside pyffish]",
    ),
    click.option(
        "--engine-timeout",
        type=float,
        metavar="SECONDS",
        default=defaults.ENGINE_TIMEOUT,
        envvar="HARNESS_ENGINE_TIMEOUT",
        show_envvar=True,
        show_default=True,
        help="How long to wait for a reply. A search gets as long again for each 300k nodes.",
    ),
)
jobs = click.option("--jobs", type=count(1, MAX_JOBS), help="Processes side by side.  [default: all cores]")
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Send games, fuzzing and proofs to this Dask scheduler's workers."
)
seed = click.option("--seed", type=count(0, 2**63), help="The seed of every random choice.  [default: 0]")
out = together(
    click.option("--out", type=FILE, metavar="DIR", help="The run folder.  [default: below runs/]"),
    click.option("--fresh", is_flag=True, help="Start anew, and keep any earlier run beside this one."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")
#: Everything that a command which writes a run folder takes.
run = together(rules, engine, jobs, scheduler, seed, out, as_json)
