"""That a short search gives legal variations, and that a mate which it claims is one."""

from collections.abc import Iterator, Sequence
from functools import reduce

from harness.diff.build import DEEP_NODES, SEARCH_NODES
from harness.diff.checks.check import ENGINE_REFEREES, BuildCheck, Coverage
from harness.diff.explanations import why_illegal
from harness.diff.forced_wins import is_refuted
from harness.diff.known_faults import fault_in_mate
from harness.diff.probe import Case, Probe
from harness.diff.situations.mates import FEW_ANSWERS
from harness.engine.agreement import Disagreement
from harness.engine.info import Info
from harness.engine.replies import Thoughts, centipawns
from harness.rules import Side

#: The longest mate that is checked against every defence. Of a longer one, so many last plies are.
_CHECKED_PLIES = 4
_VARIATIONS = 10
_FORCED = "A mate that the search claims must be forced."


class SearchCheck(BuildCheck):
    name, counts = "search", f"searches of {SEARCH_NODES:,} or {DEEP_NODES:,} nodes, refereed"
    is_slow = True

    def obstacle(self) -> str:
        return super().obstacle() or (ENGINE_REFEREES if self.parties.variant.missing_keys else "")

    def run(self, case: Case, coverage: Coverage) -> Iterator[Disagreement]:
        probe = case.probe
        if probe.before and not probe.referee.rules.two_boards and not probe.before.outcome:
            yield from (self._escape if probe.moves else self._goal)(probe, probe.before)
        if (base := case.base).outcome:
            return
        is_deep = case.deep or not case.wide
        coverage.compared[self.name] += 1 + is_deep
        yield from _refereed(base, self.build.thoughts(base.history, SEARCH_NODES))
        if is_deep:
            # An illegal move shows only if it reaches a variation, as it may where it refutes a weaker move.
            variations = _VARIATIONS if len(base.moves) >= 2 * _VARIATIONS else 1
            yield from _refereed(base, self.build.thoughts(base.history, DEEP_NODES, variations))

    def _goal(self, probe: Probe, before: Probe) -> Iterator[Disagreement]:
        """The search has rules of its own for a game's end, so it must see this one too."""
        outcome, referee, move = probe.outcome, probe.referee, probe.last_move
        if not outcome or referee.nearly_drawn(probe.state):
            return
        score = self.build.engine.search(before.history, SEARCH_NODES, only=move).score or "nothing"
        if _winner(score, before.state.turn) != outcome.winner:
            rule = f"The search must score a finished game as the rules do: {outcome}."
            yield probe.disagreement("search", rule, f"It scores the last move, {move}, as {score}.")

    def _escape(self, probe: Probe, before: Probe) -> Iterator[Disagreement]:
        """Below the root, the search finds the answers to a check in a way of its own."""
        if len(probe.moves) > FEW_ANSWERS or not probe.referee.in_check(probe.state):
            return
        move = probe.last_move
        score = self.build.engine.search(before.history, SEARCH_NODES // 10, only=move).score
        if score == "mate 1" and is_refuted(probe.referee, probe.state, before.state.turn, 1, ()):
            yield probe.disagreement("search", _FORCED, f"It scores the last move, {move}, as {score}.")


def _winner(score: str, mover: Side) -> Side | None:
    if not score.startswith("mate"):
        return None
    return mover if centipawns(score) > 0 else mover.other


def _refereed(probe: Probe, thoughts: Thoughts) -> Iterator[Disagreement]:
    for line in dict.fromkeys([thoughts.moves, *(info.pv for info in thoughts.infos)]):
        if illegal := _illegal_move(probe, line):
            yield illegal
            return
    # The last variation for each distance that was claimed.
    best = (info for info in thoughts.infos if info.multipv == 1 and not info.is_bound)
    # The last iteration may be cut off before it has tried every move, and then its losses are no claim.
    whole = (info for info in best if info.depth != thoughts.infos[-1].depth or centipawns(info.score) > 0)
    mates = {info.score: info for info in whole if info.score.startswith("mate")}
    for info in () if probe.referee.rules.two_boards else mates.values():
        yield from _mate(probe, info)


def _illegal_move(probe: Probe, line: Sequence[str]) -> Disagreement | None:
    at = probe
    for move in line:
        if move not in at.moves:
            if at is not probe and "@" in move and probe.referee.rules.two_boards:
                break  # The search counts on a partner for pieces.
            rule = f"Each move of a variation must be legal. {why_illegal(at, move)}"
            return probe.disagreement("search", rule, f"In {' '.join(line[:30])}, {move[:20]} is not.")
        at = at.after(move)
    return None


def _mate(probe: Probe, info: Info) -> Iterator[Disagreement]:
    """Some games are won on the loser's move, so a mate in N may take one ply more than it does in chess."""
    moves, winner = int(info.score.split()[1]), _winner(info.score, probe.state.turn)
    plies = 2 * abs(moves) + (moves <= 0)
    skipped = max(plies - _CHECKED_PLIES, 0)
    if not winner or len(info.pv) < skipped:
        return
    at = reduce(Probe.after, info.pv[:skipped], probe)
    if is_refuted(at.referee, at.state, winner, plies - skipped, info.pv[skipped:]):
        detail = f"It claims {info.score}, by {' '.join(info.pv[:30])}."
        yield probe.disagreement("search", _FORCED, detail, fault_in_mate(probe, info.pv))
