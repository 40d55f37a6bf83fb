"""Running a plan."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from harness.arena.setup import Setup
from harness.errors import InputError, UnsupportedError, located
from harness.plans.plan import Plan, PlannedStep
from harness.plans.steps import Earlier, Result
from harness.plans.steps.diff import DiffStep
from harness.plans.steps.replay import ReplayStep
from harness.store.folders import RUNS, Destination


@dataclass(frozen=True)
class Study:
    plan: Plan
    #: The engine and the workers. Each step brings its own variant and seed.
    setup: Setup
    out: Path | None = None
    _owners: dict[str, str] = field(default_factory=dict, init=False)

    @property
    def folder(self) -> Path:
        return self.out or RUNS / f"study-{self.plan.name}"

    @cached_property
    def schedule(self) -> list[PlannedStep]:
        """The steps, all checked, so that bad input is refused before any work.

        Every diff comes first. A variant in which the engine will play gets one, listed or not.
        """
        steps = list(map(self._checked, self.plan.steps))
        diffs = [planned for planned in steps if isinstance(planned.step, DiffStep)]
        played = False
        for planned in steps:
            step, rules = planned.step, replace(planned.variant, stall="draw")
            gated = any(replace(diff.variant, stall="draw") == rules for diff in diffs)
            if step.needs_gate and not gated and not planned.skipped:
                diffs.append(replace(planned, step=DiffStep(), variant=rules))
            if isinstance(step, ReplayStep) and not (step.path or played):
                raise InputError(
                    f"{planned.where}: replay needs a `path`, or an earlier step that plays games"
                )
            played |= step.plays_games
        return diffs + [planned for planned in steps if not isinstance(planned.step, DiffStep)]

    def _checked(self, planned: PlannedStep) -> PlannedStep:
        with located(planned.where):
            try:
                planned.step.check(self.setup_for(planned))
            except UnsupportedError as error:
                return replace(planned, skipped=error.reason)
        return planned

    def run(self) -> Iterator[tuple[PlannedStep, Result]]:
        """Each step with its result, up to the first that fails."""
        earlier = Earlier(self.folder)
        for planned in self.schedule:
            try:
                if planned.skipped:
                    raise UnsupportedError(planned.skipped)
                result = planned.step.after(earlier, planned.variant).run(self.setup_for(planned))
            except UnsupportedError as error:
                words = f"Skipped: {error.reason}."
                result = Result({"skipped": error.reason}, words, headline=words)
            yield planned, result
            if result.failed:
                return
            if result.folder:
                earlier.runs.append((planned.step, planned.variant, result.folder))

    def setup_for(self, planned: PlannedStep) -> Setup:
        destination = Destination(parent=self.folder, digest=self.out is None, owners=self._owners)
        return replace(self.setup, variant=planned.variant, seed=planned.seed, destination=destination)
