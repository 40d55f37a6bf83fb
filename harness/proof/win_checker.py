"""The checker of a win.

It visits each node once, depth first, so its time is linear in the file. Three things keep that sound
where several paths share a node:

- A link must lead to the very position in which its node was first checked.
- Each node remembers its longest run of quiet moves, which must fit on the clock of every path to it.
- No position may have two nodes. As there is no cycle either, a position then occurs at most once on a
  path, and only the opening can have used up its repetitions. A plain tree is exempt, since there every
  path is walked in full.

Under a counting rule, a node is visited once for each count with which it is reached.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from harness.proof.certificate import Certificate, Link
from harness.proof.walking import HistoryError, Step, Walker
from harness.rules.general.endings.stalls import ENDLESS_PLIES
from harness.rules.general.position import Count, Position


@dataclass(slots=True)
class _Visit:
    node: int
    state: Position
    links: Iterator[Link]
    #: The move being followed, and the longest quiet run from here that leaves the game going on.
    move: str = ""
    quiet: int = 0


class WinChecker(Walker):
    def __init__(self, certificate: Certificate) -> None:
        super().__init__(certificate)
        self._stack: list[_Visit] = []
        self._clock_limit = 2 * self._referee.rules.n_move_rule or float("inf")
        self._position_of: dict[int, Hashable] = {}
        self._quiet_run_of: dict[tuple[int, Count | None], int] = {}
        self._on_the_path: set[int] = set()
        self._shares_nodes = False
        #: What the nodes with an illegal capture en passant count as. Each may have a second node.
        self._void_rights: set[Hashable] = set()
        self._heights = certificate.heights

    def walk(self) -> Iterator[Step]:
        self._arrive(self._root, 0 if self._nodes else None)
        while self._stack:
            visit = self._stack[-1]
            if link := next(visit.links, None):
                visit.move, node = link
                state = self._referee.play(visit.state, visit.move)
                yield visit.state, visit.move, state
                self._arrive(state, node)
            else:
                self._stack.pop()
                self._occurrences[self._for_repetition(visit.state)] -= 1
                self._on_the_path.remove(visit.node)
                self._quiet_run_of[visit.node, visit.state.count] = visit.quiet
                self._count_quiet_run(visit.state, visit.node)
        if self._shares_nodes:
            self._check_sharing()
        rules = self._referee.rules
        is_endless = self._nodes and not (rules.n_move_rule or rules.n_fold_rule)
        if is_endless and self._root.ply + self._heights()[0] > ENDLESS_PLIES:
            raise self._fault(f"a line runs past the limit of {ENDLESS_PLIES:,} plies", HistoryError)

    def _check_sharing(self) -> None:
        positions = set(self._position_of.values())
        if len(positions) < len(self._position_of):
            raise self._fault(
                "nodes are shared, yet a position has two of them, which could hide a repetition"
            )
        for position in self._void_rights:
            if position in positions and self._occurrences[position] + 2 >= self._repetition_limit:
                raise self._fault("the position after a double step could be repeated", HistoryError)

    def _arrive(self, state: Position, node: int | None) -> None:
        if node is None:
            self._check_leaf(state)
        elif node in self._position_of:
            self._check_link(state, node)
        elif 0 <= node < len(self._nodes):
            self._enter(state, node)
        else:
            raise self._fault(f"there is no node {node}")

    def _check_leaf(self, state: Position) -> None:
        """Only an ending on the board will do, since those alone hold on every path."""
        if self._referee.legal_moves(state):
            raise self._fault("the proof stops, but the attacker has not won on the board")
        outcome = self._referee.outcome(state)
        if not outcome or outcome.winner is not self._attacker:
            raise self._fault(f"the attacker is {self._sides[self._attacker]}, but the result is: {outcome}")

    def _check_link(self, state: Position, node: int) -> None:
        self._shares_nodes = True
        if self._position_of[node] != self._identity(state):
            raise self._fault(f"the link leads to node {node}, which proves another position")
        if node in self._on_the_path:
            raise self._fault(f"the link leads back to node {node}, in a cycle")
        if (node, state.count) not in self._quiet_run_of:
            self._enter(state, node)
            return
        if state.clock + self._quiet_run_of[node, state.count] >= self._clock_limit:
            raise self._fault(f"a line of node {node} runs past the clock from here", HistoryError)
        self._count_quiet_run(state, node)

    def _enter(self, state: Position, node: int) -> None:
        self._position_of[node], position = self._identity(state), self._for_repetition(state)
        self._occurrences[position] += 1
        if position != self._position_of[node]:
            self._void_rights.add(position)
        if not self._referee.legal_moves(state):
            raise self._fault("the proof goes on, but the game is over")
        if state.clock >= self._clock_limit:
            raise self._fault("the game is drawn by the clock", HistoryError)
        if state.count and state.count.plies > state.count.limit:
            raise self._fault("the game is drawn by the count", HistoryError)
        if self._occurrences[position] >= self._repetition_limit:
            raise self._fault("the game ends by repetition", HistoryError)
        self._check_moves(state, node, self._attacker)
        self._on_the_path.add(node)
        self._stack.append(_Visit(node, state, iter(self._nodes[node])))

    def _count_quiet_run(self, state: Position, node: int) -> None:
        """Unless the move to the checked `node` reset the clock, its quiet run lengthens its parent's."""
        if self._stack and state.clock:
            parent = self._stack[-1]
            parent.quiet = max(parent.quiet, 1 + self._quiet_run_of[node, state.count])

    def _path(self) -> list[str]:
        return [visit.move for visit in self._stack]
