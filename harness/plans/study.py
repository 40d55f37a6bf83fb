"""Running a plan."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness.arena.setup import Setup
from harness.errors import InputError, UnsupportedError
from harness.plans.plan import Plan, PlannedStep
from harness.plans.steps import Earlier, Result
from harness.plans.steps.diff import DiffStep
from harness.store.folders import RUNS


@dataclass(frozen=True)
class Study:
    plan: Plan
    #: The engine and the workers. Each step brings its own variant and seed.
    setup: Setup
    out: Path | None = None

    @property
    def folder(self) -> Path:
        return self.out or RUNS / f"study-{self.plan.name}"

    @cached_property
    def schedule(self) -> list[PlannedStep]:
        """The steps, all checked, so that bad input is refused before any work.

        Every diff comes first. A variant in which the engine will play gets one, listed or not.
        """
        steps = list(self._rehearsal())
        diffs = [planned for planned in steps if isinstance(planned.step, DiffStep)]
        for planned in steps:
            step, rules = planned.step, planned.variant.as_the_engine_knows_it
            gated = any(diff.variant.as_the_engine_knows_it == rules for diff in diffs)
            if step.needs_gate and not gated and not planned.skipped:
                diffs.append(replace(planned, step=DiffStep(), variant=rules))
        return diffs + [planned for planned in steps if not isinstance(planned.step, DiffStep)]

    def _rehearsal(self) -> Iterator[PlannedStep]:
        """Each step checked, as if those before it had stored their runs."""
        earlier = Earlier(self.plan.title, self.folder)
        for listed in self.plan.steps:
            yield (planned := self._checked(listed, earlier))
            if planned.skipped:
                earlier.skipped.append((planned.step, planned.variant))
            else:
                earlier.runs.append((planned.step, planned.variant, self.folder))

    def _checked(self, planned: PlannedStep, earlier: Earlier) -> PlannedStep:
        with planned.blamed():
            try:
                planned.step.check(self.setup_for(planned))
                planned.step.after(earlier, planned.variant)
            except UnsupportedError as error:
                return replace(planned, skipped=error.reason)
        return planned

    def run(self) -> Iterator[tuple[PlannedStep, Result]]:
        """Each step with its result, up to the first that fails."""
        earlier = Earlier(self.plan.title, self.folder)
        for planned in self.schedule:
            try:
                if planned.skipped:
                    raise UnsupportedError(planned.skipped)
                result = planned.step.after(earlier, planned.variant).run(self.setup_for(planned))
            except UnsupportedError as error:
                words = f"Skipped: {error.reason}."
                result = Result({"skipped": error.reason}, words, headline=words)
                earlier.skipped.append((planned.step, planned.variant))
            except InputError as error:
                raise error.within(planned.where) from None
            yield planned, result
            if result.failed:
                return
            if result.folder:
                earlier.runs.append((planned.step, planned.variant, result.folder))

    def setup_for(self, planned: PlannedStep) -> Setup:
        destination = replace(self.setup.destination, exact=None, parent=self.folder, digest=self.out is None)
        return replace(self.setup, variant=planned.variant, seed=planned.seed, destination=destination)
