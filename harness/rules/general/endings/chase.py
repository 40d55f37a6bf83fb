"""The chase of xiangqi's Asian rules (WXF/AXF), as the engine applies them.

A move chases a piece if it newly threatens to win it: by a new attack, by pinning its protector, or by
setting up a capture with discovered check. docs/chasing.md has examples, and the places where the engine, and
so this file, departs from the rule book. Those are marked "As in the engine".
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from harness.rules.general.geometry import DIAGONAL, EMPTY, WALL, put
from harness.rules.general.making import MoveMaker
from harness.rules.general.movement import Movement
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Action, Move, Position
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import CANNON, ELEPHANT, FERS, HORSE, KING, ROOK, SOLDIER

#: Attacking one of these is a chase even if it is protected, since the exchange would gain.
_DEARER = {HORSE: {ROOK}, CANNON: {ROOK}, ELEPHANT: {ROOK, CANNON, HORSE}, FERS: {ROOK, CANNON, HORSE}}
#: These may attack as often as they like.
_FREE_TO_CHASE = {KING, SOLDIER}
#: These can be uncovered by another piece's move.
_UNCOVERED = {ROOK, CANNON, HORSE, ELEPHANT}


class Chase:
    def __init__(self, maker: MoveMaker) -> None:
        self.movement, self.kings = maker.movement, maker.kings
        #: As in the engine, what is uncovered or left unprotected is judged as if no region held any piece.
        self.unfenced = Movement(replace(maker.rules, regions={}, soldier_promotion_rank=1))

    def is_perpetual(self, turns: list[Position]) -> bool:
        """Whether one piece was chased at each of a side's turns, which come latest first."""
        hunted = self.chased(turns[0])
        for later, earlier in pairwise(turns):
            if (
                hunted
                and later.earlier
                and (flight := later.earlier.move)
                and flight.action is not Action.DROP
            ):
                hunted = {flight.origin if square == flight.target else square for square in hunted}
            if hunted and earlier.move:
                hunted &= self.chased(earlier)
        return bool(hunted)

    def chased(self, state: Position) -> set[int]:
        """The squares of the mover's pieces that the last move chases."""
        if not (state.earlier and state.move):
            return set()
        return set(_Threats(self, state.earlier.board, state.board, state.turn).of(state.move))

    def shields(self, board: str, side: Side) -> set[int]:
        """The pieces, of either side, that would uncover a new attack on `side`'s king by leaving."""
        king = board.find(self.kings.codes[side])
        paths = [
            path for enemy in self.unfenced.army(board, side.other) for path in enemy.attacks.get(king, ())
        ]
        return {
            square
            for path in paths
            for square in path.between
            if board[square] != EMPTY and path.is_open(put(board, square, EMPTY))
        }


class _Threats:
    """One move's threats against `victim`, who is to move on `board`."""

    def __init__(self, chase: Chase, before: str, board: str, victim: Side) -> None:
        self._chase, self._before, self._board, self._victim = chase, before, board, victim
        self._movement, self._unfenced, self._geometry = (
            chase.movement,
            chase.unfenced,
            chase.movement.geometry,
        )
        pieces, rules = chase.movement.pieces, chase.movement.rules
        self._kinds = {square: pieces[code].kind for square, code in enumerate(board) if code in pieces}
        self._own = set(squares_of(board, pieces.army[victim]))
        self._king, self._rival = (board.find(chase.kings.codes[side]) for side in (victim, victim.other))
        #: An attack on the king is a check, and a soldier may be chased until it has crossed the river.
        self._quarry = {
            square
            for square in self._own - {self._king}
            if self._kinds[square] != SOLDIER
            or self._geometry.rank(victim, square) >= rules.soldier_promotion_rank
        }
        self._shields = chase.shields(board, victim)
        self._pinned = self._shields | self._between_the_generals()

    def _between_the_generals(self) -> set[int]:
        """The victim's one other piece on the generals' file. As in the engine, the chaser's are ignored."""
        files = self._geometry.files
        on_the_file = {square for square in self._own if square % files == self._rival % files}
        faced = self._movement.rules.flying_general and self._rival >= 0 and self._king in on_the_file
        return on_the_file - {self._king} if faced and len(on_the_file) <= 2 else set()

    def of(self, move: Move) -> Iterator[int]:
        for attacker, targets in self._new_attacks(move):
            yield from (target for target in targets & self._quarry if self._would_win(attacker, target))
        for square in self._shields - self._chase.shields(self._before, self._victim):
            if square in self._kinds:
                yield from (
                    self._left_unprotected(square) if square in self._own else self._taken_with_check(square)
                )

    def _new_attacks(self, move: Move) -> Iterator[tuple[int, set[int]]]:
        board, kind = self._board, self._kinds.get(move.target)
        if kind and kind not in _FREE_TO_CHASE:
            targets = self._movement.attacked(board, board[move.target], move.target)
            if kind in (ROOK, CANNON) and move.origin != move.target:  # It attacked along this line before.
                in_line = self._geometry.in_line
                targets = {
                    at for at in targets if not (in_line(at, move.origin) and in_line(at, move.target))
                }
            yield move.target, targets
        for square, kind in self._kinds.items():
            if kind in _UNCOVERED and square not in self._own:
                now, before = (
                    self._unfenced.attacked(each, board[square], square) for each in (board, self._before)
                )
                yield square, now - before

    def _would_win(self, attacker: int, target: int) -> bool:
        kind, prey = self._kinds[attacker], self._kinds[target]
        if prey in _DEARER.get(kind, ()):
            return True
        if kind == prey and self._offers_an_exchange(attacker, target):
            return False
        lifted = put(self._board, attacker, EMPTY)
        protectors = set(self._movement.attackers(lifted, self._victim, target)) - self._pinned
        if protectors == {self._king} and self._movement.rules.flying_general:
            # As in the engine, the square that the general would leave still counts as occupied.
            return self._chase.kings.facing(put(put(lifted, self._king, WALL), target, lifted[self._king]))
        return not protectors

    def _offers_an_exchange(self, attacker: int, target: int) -> bool:
        """Whether a piece that is attacked by its like could capture first."""
        board = self._board
        hobbling = any(board[at] != EMPTY for at in self._geometry.steps(attacker, DIAGONAL))
        if self._kinds[attacker] == HORSE and hobbling:  # As in the engine, a pin is then overlooked.
            return attacker in self._unfenced.attacked(board, board[target], target)
        return target not in self._pinned

    def _left_unprotected(self, pinned: int) -> Iterator[int]:
        """Attacked pieces that a newly pinned one protected. As in the engine, no other protector counts."""
        board, chaser = self._board, self._victim.other
        tied = self._chase.shields(board, chaser)
        for square in self._unfenced.attacked(board, board[pinned], pinned) & self._quarry:
            if set(self._movement.attackers(board, chaser, square)) - tied:
                yield square

    def _taken_with_check(self, origin: int) -> Iterator[int]:
        """What a piece could take as it uncovers a check, unless the king could safely take back."""
        board, movement = self._board, self._movement
        guarded = movement.attacked(board, board[self._king], self._king)
        lifted = put(put(board, origin, EMPTY), self._king, EMPTY)
        for square in movement.attacked(board, board[origin], origin) & self._own:
            if square not in guarded or movement.attackers(lifted, self._victim.other, square):
                yield square
