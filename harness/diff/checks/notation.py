"""A library's own SAN."""

import re
from collections.abc import Iterator

from harness.diff.checks.check import Check, Coverage
from harness.diff.explanations import last_move_in_words
from harness.diff.parties import Party
from harness.diff.probe import Case, Probe
from harness.engine.agreement import Disagreement
from harness.errors import Declined, quoted
from harness.rules import Reason


class NotationCheck(Check):
    name, counts = "notation", "moves compared in SAN"

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        for who, party in self.subjects.items():
            for probe in [] if party.lacks(self.name) else [case.probe, *case.near]:
                try:
                    yield from self._compare(who, party, probe, coverage)
                except Declined:
                    coverage.declined[self.name] += 1

    def _compare(self, who: str, party: Party, probe: Probe, coverage: Coverage) -> Iterator[Disagreement]:
        if not probe.before:
            return
        ours, theirs = (each.san(probe.before, probe.last_move) for each in (Party(), party))
        coverage.compared[self.name] += 1
        if _essence(probe, ours) != _essence(probe, theirs):
            rule = (
                "SAN names the piece, as much of its origin as tells it from the others, any capture, "
                f"and any check. {last_move_in_words(probe)}, {who} has the wrong SAN."
            )
            yield probe.disagreement("notation", rule, f"It has {quoted(theirs)} for {ours}.")


def _essence(probe: Probe, text: str) -> str:
    """Software differs over a dropped pawn's letter, zeros, `e.p.`, and the mark for a variant's own win."""
    text = re.sub(r"^P(?=@)| ?e\.p\.", "", text.replace("0-0-0", "O-O-O").replace("0-0", "O-O"))
    outcome = None if probe.moves else probe.outcome
    return text.rstrip("+#") if outcome and outcome.reason is not Reason.CHECKMATE else text
