"""Running a plan."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from harness.commands.base import Result, StudyContext
from harness.commands.diff import Diff
from harness.commands.openings import OverOpenings
from harness.commands.shared import Playing, Running
from harness.commands.table import Table
from harness.errors import InputError, UnsupportedError
from harness.plans.plan import Plan, PlannedStep, blaming
from harness.store.folders import RUNS, Destination, require_ours


class Skipped(Result):
    skipped: str


class Schedule:
    """A plan's steps, all checked, so that bad input is refused before any work.

    Every diff comes first. A variant in which the engine will play gets one, listed or not.
    """

    def __init__(self, plan: Plan, study: Playing[Any]) -> None:
        self.plan, self.folder, self._study = plan, study.out or RUNS / f"study-{plan.name}", study
        require_ours(self.folder, ())
        self._destination = Destination(parent=self.folder, digest=study.out is None, is_a_studys=True)
        steps = list(self._rehearsal())
        diffs = [planned for planned in steps if isinstance(planned.step, Diff)]
        for planned in steps:
            step, rules = planned.step, planned.variant.as_the_engine_knows_it
            gated = any(diff.variant.as_the_engine_knows_it == rules for diff in diffs)
            if isinstance(step, Playing) and step.needs_gate and not gated and not planned.skipped:
                gate = Diff(**step.shared(variant=rules, out=None), is_a_gate=True)
                diffs.append(replace(planned, step=gate, variant=rules))
        self.steps = diffs + [planned for planned in steps if not isinstance(planned.step, Diff)]

    def _rehearsal(self) -> Iterator[PlannedStep]:
        """Each step checked, as if those before it had stored their runs."""
        context = StudyContext(self.plan.title, self.folder)
        for planned in self.plan.steps:
            step = replace(planned.step, console=self._study.console)
            step = replace(step, destination=self._destination) if isinstance(step, Running) else step
            reason = ""
            with blaming(planned.places, planned.where), step.reading():
                try:
                    step.check()
                    step.after(context, planned.variant)
                    context.runs.append((step, planned.variant, self.folder))
                except UnsupportedError as error:
                    reason = error.reason
                    context.skipped.append((step, planned.variant))
            yield replace(planned, step=step, skipped=reason)

    def run(self) -> Iterator[tuple[PlannedStep, Result]]:
        """Each step with its result, up to the first that fails."""
        context = StudyContext(self.plan.title, self.folder)
        for index, planned in enumerate(self.steps):
            try:
                if planned.skipped:
                    raise UnsupportedError(planned.skipped)
                step = planned.step.after(context, planned.variant)
                if isinstance(step, OverOpenings) and self._chain_follows(index):
                    step = replace(step, prints_chain=False)
                with step.reading():
                    result = step.run()
            except UnsupportedError as error:
                words = f"Skipped: {error.reason}."
                result = Skipped(skipped=error.reason, text=words, headline=words)
                context.skipped.append((planned.step, planned.variant))
            except InputError as error:
                raise error.within(planned.where) from None
            yield planned, result
            if result.error:
                return
            if result.folder:
                context.runs.append((planned.step, planned.variant, result.folder))

    def _chain_follows(self, index: int) -> bool:
        """Whether a later step prints the whole chain of this step's variant."""
        later = (each for each in self.steps[index + 1 :] if each.variant == self.steps[index].variant)
        steps = (each.step for each in later if not each.skipped)
        return any(
            isinstance(step, Table) or (isinstance(step, OverOpenings) and not (step.only or step.openings))
            for step in steps
        )
