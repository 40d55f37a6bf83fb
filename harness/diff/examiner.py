"""Putting one position to the parties, check by check."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from harness.diff.build import Build
from harness.diff.checks import CHECKS
from harness.diff.checks.check import Check, Coverage
from harness.diff.checks.moves import MovesCheck
from harness.diff.known_faults import HARMLESS
from harness.diff.outsiders import Outsider
from harness.diff.own_rules import own_rules
from harness.diff.parties import Parties, Party
from harness.diff.probe import Case, Probe
from harness.engine.agreement import Disagreement
from harness.engine.process import EngineFailure
from harness.engine.program import PerftProgram
from harness.errors import EngineError
from harness.game import Game
from harness.players.processes import kept_running

CRASH = "The engine must neither die nor hang in a legal position."


class Examiner:
    """The processes behind it stay with the worker, so only the first one made is slow to make."""

    def __init__(self, parties: Parties, depth: int = 1) -> None:
        self.parties, spec, variant = parties, parties.engine, parties.engine_variant
        self.first = Party()
        if parties.rules is not None:
            self.first = Outsider(own_rules(parties.rules, spec.timeout), parties.variant, parties.first_rank)
        if (program := parties.program) is None:
            start = partial(Build, spec, variant, parties.identity, eager=not parties.has_own)
            self.second: Party = kept_running((Build, spec, variant, parties.identity), start)
        else:
            run = partial(PerftProgram, program, spec.timeout, variant)
            running = kept_running((program, spec, variant), run)
            self.second = Outsider(running, parties.variant, parties.first_rank)
        checks = [kind(parties, self.first, self.second, depth) for kind in CHECKS]
        self.moves = cast(MovesCheck, checks[0])
        #: For each check, why it is not made, or nothing.
        self.obstacles = {check.name: check.obstacle() for check in checks}
        self.checks = [check for check in checks if not self.obstacles[check.name]]

    def screen(self, probes: Sequence[Probe]) -> Sequence[bool | None]:
        """Whether the moves agree in each position. If the engine dies, each must be asked on its own."""
        with suppress(EngineFailure):
            return self.moves.screen(probes) if self.moves in self.checks else [True] * len(probes)
        return [False] * len(probes)

    def examine(
        self, case: Case, checks: Iterable[Check], coverage: Coverage
    ) -> Iterator[tuple[Check, Disagreement]]:
        """Each disagreement with the check that found it, up to one that would spoil the rest.

        Raises Declined.
        """
        for check in checks:
            for found in self.found_by(check, case, coverage):
                yield check, found
                if _spoils_the_rest(found):
                    return

    def found_by(self, check: Check, case: Case, coverage: Coverage) -> list[Disagreement]:
        """An engine that fails twice on a case, and can still list the first moves, has a fault there."""
        with suppress(EngineFailure):
            return self._run(check, case, coverage)
        try:
            return self._run(check, case, coverage)
        except EngineFailure as failure:
            found = case.probe.disagreement("crash", CRASH, f"In the {check.name} check, it {failure}")
        try:
            self.second.views([Probe.of(Game(self.parties.variant))])
        except EngineFailure as failure:
            raise EngineError(f"Giving up on {self.parties.engine} after a restart: it {failure}") from None
        return [replace(found, names=self.parties.names)]

    def _run(self, check: Check, case: Case, coverage: Coverage) -> list[Disagreement]:
        found = []
        for each in check.run(case, coverage):
            found.append(replace(each, names=self.parties.names))
            if _spoils_the_rest(each):
                break
        return found


def _spoils_the_rest(found: Disagreement) -> bool:
    """After a wrong move, board or result, other checks would only show the same again."""
    return found.kind != "consistency" and found.fault not in HARMLESS
