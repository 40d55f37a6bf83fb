"""Running a plan."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.arena.setup import Setup
from harness.errors import InputError, located
from harness.plans.plan import Plan, PlannedStep
from harness.plans.steps import Result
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

    def schedule(self) -> list[PlannedStep]:
        """Every diff first. A variant in which the engine will play gets one, listed or not."""
        steps = self.plan.steps
        diffs = [planned for planned in steps if isinstance(planned.step, DiffStep)]
        for planned in steps:
            gated = any(
                replace(diff.variant, stall=planned.variant.stall) == planned.variant for diff in diffs
            )
            if planned.step.needs_gate and not gated:
                diffs.append(replace(planned, step=DiffStep()))
        return diffs + [planned for planned in steps if not isinstance(planned.step, DiffStep)]

    def run(self) -> Iterator[tuple[PlannedStep, Result]]:
        """Each step with its result, up to the first that fails. Bad input is refused before any work."""
        schedule = self.schedule()
        self._check(schedule)
        latest: Path | None = None
        for planned in schedule:
            step = planned.step
            if isinstance(step, ReplayStep):
                step = replace(step, path=step.path or latest)
            result = step.run(self._setup_for(planned))
            yield planned, result
            if result.failed:
                return
            if result.data.get("games") and result.folder:
                latest = result.folder

    def _check(self, schedule: list[PlannedStep]) -> None:
        played = False
        for planned in schedule:
            with located(planned.where):
                planned.step.check(self._setup_for(planned))
                if isinstance(planned.step, ReplayStep) and not (planned.step.path or played):
                    raise InputError("replay needs a `path`, or an earlier step that plays games")
            played |= planned.step.needs_gate

    def _setup_for(self, planned: PlannedStep) -> Setup:
        destination = Destination(parent=self.folder, digest=self.out is None, owners=self._owners)
        return replace(self.setup, variant=planned.variant, seed=planned.seed, destination=destination)
