"""The options that commands share. A command takes a group of them by inheriting from its class."""

from dataclasses import field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness import defaults
from harness.commands.base import Command, R
from harness.commands.options import PROGRAM, SECONDS, Type, choice, count, flag, option, source, target, text
from harness.commands.searchers import WithPlayer
from harness.engine.spec import EngineSpec
from harness.experiments.setup import Setup
from harness.rules import Variant
from harness.rules.flip.referee import FLIP_RULES
from harness.rules.variant import MAX_TURN_LIMIT, STALL_RULES
from harness.store.folders import Destination
from harness.store.sources import RuleChoice
from harness.textfile import parse_encoding
from harness.workers.local import LocalWorkers, Workers, all_cores

MAX_JOBS = 1024


class WithStanzas(Command[R]):
    ini: Path | None = option(source("FILE"), "Your own stanzas, added to the shipped ones.")
    encoding: str | None = option(
        Type("NAME", parse_encoding), "The encoding of your text files, such as gbk.  [default: detected]"
    )


class WithRules(WithStanzas[R]):
    variant: str | Variant | None = option(
        Type("NAME", str, ready=Variant), "The rules.  [default: antixiangqi]"
    )
    stall: str | None = option(
        choice("stall rule", *STALL_RULES), "Who gets a game that stalls.  [default: draw]"
    )
    flip_rule: str | None = option(
        choice("flip rule", *FLIP_RULES), "In flipxiangqi, what a piece may do once placed.  [default: place]"
    )
    turn_limit: int | None = option(
        count(1, MAX_TURN_LIMIT),
        f"In flipxiangqi, the turns that make a draw.  [default: {defaults.TURN_LIMIT}]",
    )

    @property
    def choice(self) -> RuleChoice:
        """What has been said about the rules, for a command that may find the rest in what it reads."""
        if isinstance(given := self.variant, Variant):
            ini = Path(given.ini) if given.ini else None
            return RuleChoice(given.name, ini, self.stall, self.flip_rule, self.turn_limit, given)
        return RuleChoice(given, self.ini, self.stall, self.flip_rule, self.turn_limit)

    @cached_property
    def rules(self) -> Variant:
        return self.choice.variant()


class WithEngine(Command[R]):
    engine: str | None = option(
        PROGRAM,
        "A large-boards Fairy-Stockfish binary.  [default: the engine inside pyffish]",
        envvar="HARNESS_ENGINE",
    )
    engine_timeout: float = option(
        SECONDS,
        "How long to wait for a reply. A search gets as long again for each 300k nodes.",
        f"{defaults.ENGINE_TIMEOUT:g}",
        envvar="HARNESS_ENGINE_TIMEOUT",
    )

    @property
    def engine_spec(self) -> EngineSpec:
        return EngineSpec(self.engine or None, self.engine_timeout)


class WithJobs(Command[R]):
    jobs: int | None = option(count(1, MAX_JOBS), "Processes side by side.  [default: all cores]")

    @property
    def local_workers(self) -> LocalWorkers:
        return LocalWorkers(self.jobs or all_cores())


class WithSeed(Command[R]):
    seed: int | None = option(count(0, 2**63), "The seed of every random choice.  [default: 0]")


class Running(WithRules[R], WithJobs[R], WithSeed[R]):
    """A command that writes a run folder."""

    scheduler: str | None = option(
        text("ADDRESS"), "Send games, fuzzing and proofs to this Dask scheduler's workers."
    )
    out: Path | None = option(target("DIR"), "The run folder.  [default: below runs/]")
    fresh: bool = flag("Start anew, and keep any earlier run beside this one.")
    #: A study gives its steps its own.
    destination: Destination = field(default_factory=Destination, compare=False)

    @cached_property
    def setup(self) -> Setup:
        engine = self.engine_spec if isinstance(self, WithEngine) else EngineSpec()
        workers: Workers = self.local_workers
        if self.scheduler is not None:
            from harness.workers.cluster import ClusterWorkers

            workers = ClusterWorkers(self.scheduler, self.local_workers, engine.path)
        destination = replace(self.destination, exact=self.out, fresh=self.fresh)
        return Setup(engine, workers, destination, self.player if isinstance(self, WithPlayer) else None)


class Playing(Running[R], WithEngine[R]):
    """One in which the engine may take part."""

    def shared(self, **changes: Any) -> dict[str, Any]:
        """Its shared options, for another such command."""
        return {name: getattr(self, name) for name in (*Playing.options(), "destination")} | changes
