"""One run of a command: its shared options, its output and its exit code."""

import functools
import json
import logging
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness import defaults
from harness.cli.output import show
from harness.errors import HarnessError, InputError
from harness.textfile import encoding_given, printable_lines

if TYPE_CHECKING:
    from harness.arena.setup import Setup
    from harness.arena.workers import Workers
    from harness.engine.agreement import Disagreement
    from harness.plans.steps import Result, Step
    from harness.store.sources import RuleChoice

INTERRUPTED = 130


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable_lines(super().format(record))


@dataclass(frozen=True)
class Invocation:
    variant: str | None = None
    ini: Path | None = None
    stall: str | None = None
    flip_rule: str | None = None
    turn_limit: int | None = None
    engine: str | None = None
    engine_timeout: float = defaults.ENGINE_TIMEOUT
    jobs: int | None = None
    scheduler: str | None = None
    seed: int | None = None
    out: Path | None = None
    fresh: bool = False
    encoding: str | None = None
    as_json: bool = False

    def rules(self) -> "RuleChoice":
        from harness.store.sources import RuleChoice

        return RuleChoice(self.variant, self.ini, self.stall, self.flip_rule, self.turn_limit)

    def workers(self) -> "Workers":
        from harness.arena.workers import LocalWorkers, all_cores

        local = LocalWorkers(self.jobs or all_cores())
        if self.scheduler is None:
            return local
        from harness.arena.cluster import ClusterWorkers

        return ClusterWorkers(self.scheduler, local, self.engine or None)

    def setup(self, *, with_rules: bool = True) -> "Setup":
        """Without `with_rules`, the rule options are left for the command to apply to what it reads."""
        from harness.arena.setup import Setup
        from harness.engine.spec import EngineSpec
        from harness.rules.catalog import load_variant
        from harness.store.folders import Destination

        return Setup(
            self.rules().variant() if with_rules else load_variant(),
            EngineSpec(self.engine or None, self.engine_timeout),
            self.workers(),
            Destination(exact=self.out, fresh=self.fresh),
            self.seed or 0,
        )

    def run(self, step: "Step", *, with_rules: bool = True) -> None:
        self.finish(step.run(self.setup(with_rules=with_rules)))

    def finish(self, result: "Result") -> None:
        show(json.dumps(result.to_json()) if self.as_json else result.text)
        if result.disagreements:
            show(f"\n{self.how_to_reproduce(result.disagreements[0], result.parties)}", err=True)
        if result.folder:
            show(f"\nThe results are in {result.folder}", err=self.as_json)
        if result.error:
            show(f"Error: {result.error}", err=True)
            sys.exit(result.error.exit_code)
        if result.failed:
            sys.exit(1)

    def how_to_reproduce(self, disagreement: "Disagreement", parties: tuple[str, ...] = ()) -> str:
        """A diff of the one position, or for a bad move or count, the same command again."""
        if disagreement.kind in ("illegal-move", "perft"):
            words = sys.argv[1:]
        else:
            words = [
                "diff",
                "--variant",
                disagreement.variant.name,
                "--fen",
                str(disagreement.line),
                *parties,
            ]
            words += ["--ini", disagreement.variant.ini] if disagreement.variant.ini else []
        if self.engine and "--engine" not in words:
            words += ["--engine", self.engine]
        return f"To reproduce it:\n  {shlex.join(['harness', *words])}"

    def fail(self, error: HarnessError) -> None:
        from harness.engine.agreement import DisagreementError

        found = [error.disagreement] if isinstance(error, DisagreementError) else []
        show("\n\n".join([f"Error: {error}", *map(self.how_to_reproduce, found)]), err=True)
        if self.as_json:
            show(json.dumps({"error": str(error), "disagreements": [each.to_json() for each in found]}))
        sys.exit(error.exit_code)


def invoked(command: Callable[..., None]) -> Callable[..., None]:
    """Hand the shared options to `command` as one Invocation, and turn its errors into exit codes."""

    @functools.wraps(command)
    def invoke(**options: Any) -> None:
        shared = {
            field.name: options.pop(field.name) for field in fields(Invocation) if field.name in options
        }
        invocation = Invocation(**shared)
        handler = logging.StreamHandler()
        handler.setFormatter(_PrintableFormatter())
        logging.basicConfig(handlers=[handler], force=True)
        logging.getLogger("harness").setLevel(logging.INFO)
        try:
            with encoding_given(invocation.encoding):
                command(invocation, **options)
        except HarnessError as error:
            invocation.fail(error)
        except OSError as error:
            if error.filename is None:
                raise
            invocation.fail(InputError(f"cannot use {error.filename}: {error.strerror}"))
        except KeyboardInterrupt:
            # The diff writes its folder only at the end.
            resumes = "out" in shared and command.__name__ != "diff"
            show(
                "\nInterrupted." + resumes * " Finished work is saved, and the same command resumes it.",
                err=True,
            )
            sys.exit(INTERRUPTED)

    return invoke
