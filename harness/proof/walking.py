"""What the checkers of both kinds of certificate share. They trust the referee, and nothing in the file."""

from collections import Counter
from collections.abc import Hashable, Iterator

from harness.errors import HarnessError, quoted
from harness.proof.certificate import Certificate
from harness.proof.support import require_provable
from harness.rules import RefereedGame, Side, general_referee, general_states
from harness.rules.general.position import Position

#: A move, with the positions before and after it.
Step = tuple[Position, str, Position]


class InvalidProofError(HarnessError):
    """`args` are the fault, and the moves that lead to it from the end of the opening."""

    def __str__(self) -> str:
        fault, path = self.args
        return f"{'after ' + ' '.join(path) if path else 'at the root'}: {fault}"


class HistoryError(InvalidProofError):
    """The moves are right, but the clock, the count or a repetition could spoil them."""


class Walker:
    def __init__(self, certificate: Certificate) -> None:
        require_provable(certificate.variant)
        self._nodes, self._attacker = certificate.nodes, certificate.attacker
        try:
            game = RefereedGame.from_line(certificate.variant, certificate.line)
        except HarnessError as error:
            raise InvalidProofError(f"the opening cannot be played: {error}", []) from None
        self._referee, states = general_referee(game.variant), general_states(game)
        self._root, self._sides = states[-1], game.variant.sides
        #: At first, those in the opening.
        self._occurrences = Counter(map(self._for_repetition, states[:-1]))
        self._repetition_limit = self._referee.rules.n_fold_rule or float("inf")

    def walk(self) -> Iterator[Step]:
        """Check everything, and yield each move."""
        raise NotImplementedError

    def _path(self) -> list[str]:
        """The moves from the root to the position that is being checked."""
        raise NotImplementedError

    def _fault(self, fault: str, kind: type[InvalidProofError] = InvalidProofError) -> InvalidProofError:
        return kind(fault, self._path())

    def _identity(self, state: Position) -> Hashable:
        passing = self._referee.maker.en_passant
        captures = (
            (move, passing.victim(state, self._referee.decode(state, move).target))
            for move in passing.moves(state)
        )
        return state.board, state.turn, "".join(sorted(state.hand)), state.checks, *state.castling, *captures

    def _for_repetition(self, state: Position) -> Hashable:
        """A capture en passant that is illegal makes another node, but no other position."""
        return self._identity(self._referee.endings.stalls.repetition.counted_as(state))

    def _check_moves(self, state: Position, node: int, chooser: Side) -> None:
        """The chooser has one legal move, and the other side all."""
        legal, given = self._referee.legal_moves(state), Counter(move for move, _ in self._nodes[node])
        role, others = ("attacker", "defence") if chooser is self._attacker else ("defender", "attack")
        for move, count in given.items():
            if move not in legal or count > 1:
                raise self._fault(f"{quoted(move)} is {'given twice' if move in legal else 'illegal'}")
        if state.turn is chooser and len(given) != 1:
            raise self._fault(f"the {role}, {self._sides[state.turn]}, must have one move, not {len(given)}")
        if state.turn is not chooser and len(given) < len(legal):
            raise self._fault(f"the {others} {min(set(legal) - set(given))} has no answer")
