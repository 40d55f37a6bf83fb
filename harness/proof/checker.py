"""The checker. It trusts the referee, and nothing in the certificate.

It visits each node once, depth first, so its time is linear in the file. Three things keep that sound
where several paths share a node:

- A link must lead to the very position in which its node was first checked.
- Each node remembers its longest run of quiet moves, which must fit on the clock of every path to it.
- No position may have two nodes. As there is no cycle either, a position then occurs at most once on a
  path, and only the opening can have used up its repetitions. A plain tree is exempt, since there every
  path is walked in full.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from harness.errors import HarnessError, quoted
from harness.proof.certificate import Certificate, Link
from harness.proof.support import require_provable
from harness.rules import RefereedGame, general_referee, general_states
from harness.rules.general.position import Position


class InvalidProofError(HarnessError):
    """`args` are the fault, and the moves that lead to it from the end of the opening."""

    def __str__(self) -> str:
        fault, path = self.args
        return f"{'after ' + ' '.join(path) if path else 'at the root'}: {fault}"


@dataclass(slots=True)
class _Visit:
    node: int
    state: Position
    links: Iterator[Link]
    #: The move being followed, and the longest quiet run from here that leaves the game going on.
    move: str = ""
    quiet: int = 0


def check(certificate: Certificate) -> None:
    """Raise InvalidProofError unless the certificate proves its claim."""
    for _ in Checker(certificate).walk():
        pass


class Checker:
    def __init__(self, certificate: Certificate) -> None:
        require_provable(certificate.variant)
        self._nodes, self._attacker = certificate.nodes, certificate.attacker
        self._stack: list[_Visit] = []
        try:
            game = RefereedGame.from_line(certificate.variant, certificate.line)
        except HarnessError as error:
            raise self._fault(f"the opening cannot be played: {error}") from None
        self._referee, states = general_referee(game.variant), general_states(game)
        self._root = states[-1]
        self._clock_limit = 2 * self._referee.rules.n_move_rule or float("inf")
        self._repetition_limit = self._referee.rules.n_fold_rule or float("inf")
        #: Occurrences in the opening and on the present path.
        self._occurrences = Counter(map(self._identity, states[:-1]))
        self._position_of: dict[int, Hashable] = {}
        self._quiet_run_of: dict[int, int] = {}
        self._shares_nodes = False

    def walk(self) -> Iterator[tuple[Position, str, Position]]:
        """Check everything, and yield each move with the positions before and after it."""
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
                self._occurrences[self._position_of[visit.node]] -= 1
                self._quiet_run_of[visit.node] = visit.quiet
                self._count_quiet_run(visit.state, visit.node)
        if self._shares_nodes and len(set(self._position_of.values())) < len(self._position_of):
            raise self._fault(
                "nodes are shared, yet a position has two of them, which could hide a repetition"
            )

    def _identity(self, state: Position) -> Hashable:
        passing = self._referee.maker.en_passant.moves(state) if state.en_passant else ()
        return state.board, state.turn, *state.castling, *passing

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
            raise self._fault(f"the attacker is {self._attacker.title()}, but the result is: {outcome}")

    def _check_link(self, state: Position, node: int) -> None:
        self._shares_nodes = True
        if self._position_of[node] != self._identity(state):
            raise self._fault(f"the link leads to node {node}, which proves another position")
        if node not in self._quiet_run_of:
            raise self._fault(f"the link leads back to node {node}, in a cycle")
        if state.clock + self._quiet_run_of[node] >= self._clock_limit:
            raise self._fault(f"a line of node {node} runs past the clock from here")
        self._count_quiet_run(state, node)

    def _enter(self, state: Position, node: int) -> None:
        position = self._position_of[node] = self._identity(state)
        self._occurrences[position] += 1
        legal, given = self._referee.legal_moves(state), Counter(move for move, _ in self._nodes[node])
        if not legal:
            raise self._fault("the proof goes on, but the game is over")
        if state.clock >= self._clock_limit:
            raise self._fault("the game is drawn by the clock")
        if self._occurrences[position] >= self._repetition_limit:
            raise self._fault("the game ends by repetition")
        for move, count in given.items():
            if move not in legal or count > 1:
                raise self._fault(f"{quoted(move)} is {'given twice' if move in legal else 'illegal'}")
        if state.turn is self._attacker and len(given) != 1:
            raise self._fault(f"the attacker, {state.turn.title()}, must have one move, not {len(given)}")
        if state.turn is not self._attacker and len(given) < len(legal):
            raise self._fault(f"the defence {min(set(legal) - set(given))} has no answer")
        self._stack.append(_Visit(node, state, iter(self._nodes[node])))

    def _count_quiet_run(self, state: Position, node: int) -> None:
        """Unless the move to the checked `node` reset the clock, its quiet run lengthens its parent's."""
        if self._stack and state.clock:
            parent = self._stack[-1]
            parent.quiet = max(parent.quiet, 1 + self._quiet_run_of[node])

    def _fault(self, fault: str) -> InvalidProofError:
        return InvalidProofError(fault, [visit.move for visit in self._stack])
