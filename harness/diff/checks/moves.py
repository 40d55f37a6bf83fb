"""The legal moves, and the lines that follow them."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from harness.diff.checks.check import Check, Coverage
from harness.diff.explanations import broken_rule
from harness.diff.probe import FEW, Case, Probe
from harness.engine.agreement import Disagreement, agrees, difference
from harness.engine.faults import fault_in_moves
from harness.engine.replies import View
from harness.errors import Declined
from harness.game import Game

#: With more moves than this, as walls bring, the engine's count of all the replies would take too long.
_WIDEST = 400


class MovesCheck(Check):
    name, counts = "moves", "positions in which the legal moves were compared"

    def screen(self, probes: Sequence[Probe]) -> list[bool | None]:
        """For each position, whether the parties agree, or None if one declines. It is quick for many."""
        return [
            agrees(probe.variant, probe.fen, _listed(ours), theirs) if ours and theirs else None
            for probe, ours, theirs in zip(probes, *self._views(probes), strict=True)
        ]

    def _views(self, probes: Sequence[Probe]) -> tuple[Sequence[View | None], Sequence[View | None]]:
        if self.parties.has_own:  # Such code is given only a FEN, which does not show that both sides passed.
            probes = [each.afresh() if not each.moves else each for each in probes]
        return self.first.views(probes), self.second.views(probes)

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        """Raises Declined."""
        coverage.compared[self.name] += 1
        differs_in_state = yield from self._compare(case.probe)
        if self.depth > 1:
            children = [case.probe.after(move) for move in case.probe.moves]
            yield from self._descend(case.probe, children, self.depth)
        if self.parties.has_own or not case.wide or differs_in_state:
            return
        if case.base is not case.probe:
            yield from self._compare(case.base)
        if len(case.base.moves) <= _WIDEST:
            coverage.compared[self.name] += len(case.near)
            yield from self._descend(case.base, case.near, 2)
        else:
            for child in case.near[:FEW]:
                coverage.compared[self.name] += 1
                yield from self._compare(child)

    def _compare(self, probe: Probe) -> Generator[Disagreement, None, bool]:
        """Returns whether the parties have different positions, which is left to the state check."""
        [ours], [theirs] = self._views([probe])
        if not (ours and theirs):
            raise Declined
        if agrees(probe.variant, probe.fen, _listed(ours), theirs):
            return False
        game = Game.from_line(probe.variant, probe.line, play_on=True)
        found = difference(game, _listed(ours), theirs, self.parties.names)
        if found and found.kind == "moves":
            is_the_engines = not self.parties.has_own
            fault = fault_in_moves(game, found.only_referee, found.only_engine) if is_the_engines else None
            yield replace(found, rule=broken_rule(probe, found), fault=fault)
        elif probe.before:  # The engine may have refused the last move. If not, the state check will tell.
            yield from self._compare(probe.before)
        return self.depth == 1 and not agrees(probe.variant, probe.fen, [*theirs.moves], theirs)

    def _descend(self, probe: Probe, children: Sequence[Probe], depth: int) -> Iterator[Disagreement]:
        """Compare perft, and go down to the position that a mismatch comes from."""
        ours, theirs = (party.perft(probe, depth, children) for party in (self.first, self.second))
        for child in children:
            if (due := ours.get(move := child.last_move)) != theirs.get(move):
                differs_in_state = yield from self._compare(child)
                if depth > 2:
                    yield from self._descend(child, [child.after(each) for each in child.moves], depth - 1)
                if not differs_in_state:
                    one, other = self.parties.names
                    counts = f"{due} for {one} and {theirs.get(move)} for {other}"
                    detail = f"After {move}, perft {depth - 1} is {counts}."
                    yield probe.disagreement("perft", _LEAVES_A_TRACE, detail)


def _listed(view: View) -> list[str]:
    return [*view.moves, *view.doubled]


_LEAVES_A_TRACE = (
    "A position must have the same moves inside a search as when it is set up: "
    "making a move, or taking one back, leaves something wrong."
)
