"""The checker of a claim that the attacker cannot win.

The nodes are a set of positions that holds the root. The defender always has a move that stays inside, the
attacker has none that leaves, and where the game ends on the board, the attacker has not won. Any other
ending is by the clock, the count or repetition, and so a draw, unless the rules say otherwise. If they can
punish a repetition, the defender must never be able to go round a circle with harassing moves alone.
"""

from collections import deque
from collections.abc import Hashable, Iterator
from graphlib import CycleError, TopologicalSorter

from harness.proof.certificate import Certificate
from harness.proof.harassment import harassment, is_harassed
from harness.proof.walking import HistoryError, Step, Walker
from harness.rules.general.endings.insufficient import is_insufficient
from harness.rules.general.position import Position


class HoldChecker(Walker):
    def __init__(self, certificate: Certificate) -> None:
        super().__init__(certificate)
        self._rule = harassment(self._referee.rules)
        self._position_of: dict[int, Hashable] = {}
        self._node_of: dict[Hashable, int] = {}
        #: Breadth first, so that a fault is shown by a shortest line.
        self._waiting: deque[tuple[int, Position]] = deque()
        #: By node: the node before it and the move from there.
        self._reached_by: dict[int, tuple[int, str]] = {}
        self._last: tuple[int, str] | None = None
        #: The links that do not break a run of harassment.
        self._circling: TopologicalSorter[int] = TopologicalSorter()

    def walk(self) -> Iterator[Step]:
        referee = self._referee
        if outcome := referee.outcome(self._root):
            if self._nodes or outcome.winner is self._attacker:
                raise self._fault(f"the game is over: {outcome}")
            return
        if referee.rules.material_counting:
            raise self._fault("under materialCounting, a game that stalls is no draw", HistoryError)
        self._arrive(self._root, 0 if self._nodes else None)
        while self._waiting:
            node, state = self._waiting.popleft()
            for move, child in self._nodes[node]:
                self._last, after = (node, move), referee.play(state, move)
                yield state, move, after
                self._arrive(after, child)
                if (
                    self._rule
                    and child is not None
                    and (state.turn is self._attacker or is_harassed(referee, after))
                ):
                    self._circling.add(node, child)
        self._check_circles()

    def _arrive(self, state: Position, node: int | None) -> None:
        if node is None:
            self._check_leaf(state)
        elif node in self._position_of:
            if self._position_of[node] != self._identity(state):
                raise self._fault(f"the link leads to node {node}, which holds another position")
        elif 0 <= node < len(self._nodes):
            self._enter(state, node)
        else:
            raise self._fault(f"there is no node {node}")

    def _check_leaf(self, state: Position) -> None:
        """Only an ending that holds on every path will do."""
        referee, drawn_as = self._referee, self._referee.endings.stalls.drawn_as
        if referee.legal_moves(state):
            if not (drawn_as and is_insufficient(drawn_as, state)):
                raise self._fault("the proof stops, but the game has not ended on the board")
        elif (outcome := referee.outcome(state)) and outcome.winner is self._attacker:
            raise self._fault(f"the attacker is said not to win, but the result is: {outcome}")

    def _enter(self, state: Position, node: int) -> None:
        position = self._position_of[node] = self._identity(state)
        if self._last:
            self._reached_by[node] = self._last
        if self._node_of.setdefault(position, node) != node:
            raise self._fault(f"nodes {self._node_of[position]} and {node} hold the same position")
        if not self._referee.legal_moves(state):
            raise self._fault("the proof goes on, but the game is over")
        self._occurrences[counted_as := self._for_repetition(state)] += 1
        if self._rule and self._occurrences[counted_as] >= self._repetition_limit:
            raise self._fault(f"the opening is repeated here, which may lose by {self._rule}", HistoryError)
        self._check_moves(state, node, self._attacker.other)
        self._waiting.append((node, state))

    def _check_circles(self) -> None:
        try:
            self._circling.prepare()
        except CycleError as error:
            self._last = self._reached_by.get(error.args[1][0])
            raise self._fault(
                f"the defender can come back here, and lose by {self._rule}", HistoryError
            ) from None

    def _path(self) -> list[str]:
        moves, link = [], self._last
        while link:
            moves.append(link[1])
            link = self._reached_by.get(link[0])
        return moves[::-1]
