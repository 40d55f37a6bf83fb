"""Putting one position to the parties, check by check."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import cast

from harness.arena.engines import kept_running
from harness.diff.build import Build
from harness.diff.checks import CHECKS
from harness.diff.checks.check import Check, Coverage
from harness.diff.checks.moves import Moves
from harness.diff.outsiders import Outsider
from harness.diff.own_rules import own_rules
from harness.diff.parties import Parties, Party
from harness.diff.probe import Case, Probe
from harness.engine.agreement import Disagreement
from harness.engine.process import EngineFailure
from harness.engine.program import PerftProgram
from harness.errors import EngineError
from harness.rules.game import Game

CRASH = "The engine must neither die nor hang in a legal position."


class Examiner:
    """The processes behind it stay with the worker, so only the first one made is slow to make."""

    def __init__(self, parties: Parties, depth: int = 1) -> None:
        self.parties, spec, variant = parties, parties.engine, parties.engine_variant
        self.first = Party()
        if parties.rules is not None:
            self.first = Outsider(own_rules(parties.rules, spec.timeout), parties.variant, parties.first_rank)
        if (program := parties.program) is None:
            key = (Build, spec, variant, parties.identity)
            self.second: Party = kept_running(key, lambda: Build(spec, variant, parties.identity))
        else:
            running = kept_running(
                (program, spec, variant), lambda: PerftProgram(program, spec.timeout, variant)
            )
            self.second = Outsider(running, parties.variant, parties.first_rank)
        self._all = [kind(parties, self.first, self.second, depth) for kind in CHECKS]
        self.moves = cast(Moves, self._all[0])

    @cached_property
    def obstacles(self) -> dict[str, str]:
        """For each check, why it is not made, or nothing."""
        return {check.name: check.obstacle() for check in self._all}

    @cached_property
    def checks(self) -> list[Check]:
        return [check for check in self._all if not self.obstacles[check.name]]

    def screen(self, probes: Sequence[Probe]) -> Sequence[bool | None]:
        """Whether the moves agree in each position. If the engine dies, each must be asked on its own."""
        with suppress(EngineFailure):
            return self.moves.screen(probes) if self.moves in self.checks else [True] * len(probes)
        return [False] * len(probes)

    def examine(
        self, case: Case, checks: Iterable[Check], coverage: Coverage
    ) -> tuple[Check, Disagreement] | None:
        """The first disagreement, and the check that found it. Raises Declined."""
        for check in checks:
            if found := self.first_found(check, case, coverage):
                return check, found
        return None

    def first_found(self, check: Check, case: Case, coverage: Coverage) -> Disagreement | None:
        """An engine that fails twice on a case, and not in the start position, has a fault there."""
        for is_last_try in (False, True):
            try:
                found = next(check.run(case, coverage), None)
                break
            except EngineFailure as failure:
                if is_last_try:
                    self._require_working(check)
                    found = case.probe.disagreement(
                        "crash", CRASH, f"In the {check.name} check, it {failure}"
                    )
        return found and replace(found, names=self.parties.names)

    def _require_working(self, check: Check) -> None:
        try:
            next(check.run(Case(Probe.of(Game(self.parties.variant)), wide=False), Coverage()), None)
        except EngineFailure as failure:
            raise EngineError(f"Giving up on {self.parties.engine} after a restart: it {failure}") from None
