"""The command line. It imports a command only when it is called, so that --help stays quick."""

import json
import logging
import re
import shlex
import sys
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NoReturn

import click

from harness import commands
from harness.errors import HarnessError, option_flag
from harness.output import output_guarded, show, write
from harness.plans import MODULES
from harness.textfile import printable_lines

if TYPE_CHECKING:
    from harness.commands.base import Command, Result
    from harness.commands.options import Option

INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, commands.summary(MODULES[name])) for name in MODULES])

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return _Subcommand(commands.load(MODULES[name])) if name in MODULES else None

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with output_guarded():
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        with output_guarded():
            return super().invoke(ctx)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="fairy-harness")
def main() -> None:
    """Test a chess variant's rules against Fairy-Stockfish, and learn whether it is a game.

    Start with `harness study quick`.

    \b
    Exit codes: 0 done; 1 a disagreement, an illegal move or an invalid certificate;
    2 bad input; 3 the engine could not be run, died or hung; 130 interrupted.
    """


class _Subcommand(click.Command):
    """Click only collects the words. The command itself reads them, as it does those of a plan."""

    def __init__(self, kind: "type[Command[Any]]") -> None:
        self._options = kind.options()
        parameters = [_parameter(name, option) for name, option in self._options.items()]
        as_json = click.Option(
            ["--json", "as_json"], is_flag=True, help="Print one JSON object instead of text."
        )
        parameters.append(as_json)
        help_ = sys.modules[kind.__module__].__doc__
        super().__init__(kind.command_name(), params=parameters, help=help_, callback=partial(_invoke, kind))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click's own optional values would take the -5,5 of `--sprt -5,5` for an option."""
        alone = [option_flag(name) for name, option in self._options.items() if option.may_stand_alone]
        words = [
            f"{word}=true" if word in alone and not re.match(r"\s*[-+]?\d", following) else word
            for word, following in pairwise([*args, ""])
        ]
        return super().parse_args(ctx, words)


def _parameter(name: str, option: "Option") -> click.Parameter:
    flag, help_ = option_flag(name), option.help
    if option.positional:
        return click.Argument([name], required=option.required, nargs=-1 if option.multiple else 1)
    if not option.type.metavar:
        negation = f"/--no-{flag[2:]}" if option.default == "True" else ""
        return click.Option([flag + negation, name], is_flag=True, default=bool(negation), help=help_)
    if option.default:
        help_ += f"  [default: {option.default}]"
    if option.envvar:
        help_ += f"  [env var: {option.envvar}]"
    metavar, multiple = option.type.metavar, option.multiple
    return click.Option(
        [flag, name], metavar=metavar, required=option.required, multiple=multiple, help=help_
    )


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable_lines(super().format(record))


class _Terminal:
    def __init__(self, as_json: bool) -> None:
        self._as_json, self._shown = as_json, False

    def remark(self, text: str) -> None:
        show(text, err=True)

    def part(self, text: str) -> None:
        show(text, err=self._as_json)

    def result(self, result: "Result") -> None:
        if self._shown:
            return
        self._shown = True
        if self._as_json:
            show(json.dumps(result.to_json()))
        elif result.is_document:
            write(result.text.encode(errors="replace"))  # UTF-8, whatever the terminal's encoding.
        elif result.text:
            show(result.text)


def _invoke(kind: "type[Command[Any]]", as_json: bool, **given: Any) -> None:
    handler, terminal = logging.StreamHandler(), _Terminal(as_json)
    handler.setFormatter(_PrintableFormatter())
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("harness").setLevel(logging.INFO)
    try:
        command = replace(kind.of(given), console=terminal)
        with command.reading():
            result = command.run()
    except HarnessError as error:
        show("\n\n".join([f"Error: {error}", *_reproduction(error, given)]), err=True)
        if as_json:
            from harness.diff.summary import error_json

            show(json.dumps(error_json(error)))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        _interrupted(kind, given)
    terminal.result(result)
    if result.error:
        show("\n" + "".join(_reproduction(result.error, given) or [f"Error: {result.error}"]), err=True)
    if result.folder:
        show(f"\nThe results are in {result.folder}", err=as_json)
    if result.error:
        sys.exit(result.error.exit_code)


def _interrupted(kind: "type[Command[Any]]", given: dict[str, Any]) -> NoReturn:
    # The diff writes its folder only at the end.
    resumes = "fresh" in given and kind.command_name() != "diff"
    command = "the same command" + (" without --fresh" if given.get("fresh") else "")
    saved = f" Finished work is saved, and {command} resumes it." if resumes else ""
    show(f"\nInterrupted.{saved}", err=True)
    sys.exit(INTERRUPTED)


def _reproduction(error: HarnessError, given: dict[str, Any]) -> list[str]:
    """For a disagreement: a diff of the one position, or for a bad move or count, the same command again."""
    from harness.engine.agreement import DisagreementError

    if not isinstance(error, DisagreementError):
        return []
    found = error.disagreement
    if found.kind in ("illegal-move", "perft"):
        words = sys.argv[1:]
    else:
        words = ["diff", "--variant", found.variant.name, "--fen", str(found.line), *error.parties]
        words += ["--ini", found.variant.ini] if found.variant.ini else []
    if given.get("engine") and "--engine" not in words:
        words += ["--engine", given["engine"]]
    return [f"To reproduce it:\n  {shlex.join(['harness', *words])}"]
