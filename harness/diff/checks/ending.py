"""Whether the game is over, and who has won, after its whole history."""

from collections.abc import Iterator
from dataclasses import replace

from harness.diff.checks.check import Check, Coverage
from harness.diff.conventions import CONVENTIONS
from harness.diff.explanations import ending_rule
from harness.diff.probe import Case, Probe
from harness.engine.agreement import Disagreement
from harness.engine.faults import fault_in_result
from harness.errors import Declined
from harness.game import Game
from harness.rules import DRAW, SideNames, Value

#: Of the moves that lead to one result, so many are followed.
_ALIKE = 2


class EndingCheck(Check):
    name, counts = "ending", "results compared, each after its history"

    def obstacle(self) -> str:
        if self.parties.endings == "none":
            return "--endings none was given"
        return super().obstacle() or self.first.lacks(self.name) or self.second.lacks(self.name)

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        try:
            for probe in (case.probe, *self._neighbours(case)):
                yield from self._compare(probe, coverage)
        except Declined:
            coverage.declined[self.name] += 1

    def _neighbours(self, case: Case) -> Iterator[Probe]:
        """The position before an ending, the moves that end the game, and near a draw those that do not."""
        if case.wide and case.probe.before and case.probe.outcome:
            yield case.probe.before
        if case.base.outcome:
            return
        is_close, seen = case.base.referee.nearly_drawn(case.base.state), list[object]()
        for child in case.near:
            state, outcome = child.state, child.outcome
            sort = outcome or (state.move and state.move.action, bool(state.captured), bool(state.clock))
            if (outcome or is_close) and seen.count(sort) < _ALIKE and child.line != case.probe.line:
                seen.append(sort)
                yield child

    def _compare(self, probe: Probe, coverage: Coverage) -> Iterator[Disagreement]:
        if not (self.first.knows_history and self.second.knows_history):
            probe = probe.afresh()
        ours, theirs = self.first.result(probe), self.second.result(probe)
        coverage.compared[self.name] += 1
        if ours == theirs or self._is_let_off(probe, ours, theirs):
            return
        outcome, ruled = probe.outcome, probe.result
        # A convention parts the engine from the rule book. A user's code may follow either.
        for convention in CONVENTIONS if ruled in (ours, theirs) else ():
            if convention.explains(probe, theirs if ours == ruled else ours):
                coverage.conventions[convention.name] += 1
                coverage.examples.setdefault(convention.name, probe.history)
                return
        one, other = self.parties.names
        reason = f" ({outcome.reason})" if outcome and self.parties.rules is None else ""
        sides = probe.variant.sides
        detail = f"For {one}, {_in_words(ours, sides)}{reason}. For {other}, {_in_words(theirs, sides)}."
        found = probe.disagreement("result", ending_rule(probe), detail)
        game = Game.from_line(probe.variant, probe.line, play_on=True)
        fault = None if self.parties.has_own else fault_in_result(game, theirs)
        yield replace(found, line=probe.history, fault=fault)

    def _is_let_off(self, probe: Probe, ours: Value, theirs: Value) -> bool:
        """Code that judges only mates may miss or add other endings, but may not name a winner too soon."""
        yours, reference = (theirs, ours) if self.parties.rules is None else (ours, theirs)
        is_excusable = bool(probe.moves) and bool(reference or yours in (None, DRAW))
        return self.parties.endings == "mates" and is_excusable


def _in_words(value: Value, sides: SideNames) -> str:
    if value is None:
        return "the game goes on"
    return "it is a draw" if value == DRAW else sides.value(value)
