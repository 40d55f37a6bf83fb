"""Repetition: when two positions are the same, and who is to blame when one keeps coming back."""

from dataclasses import replace
from itertools import islice, pairwise

from harness.rules.general.endings.chase import Chase
from harness.rules.general.legality import Legality
from harness.rules.general.making import MoveMaker
from harness.rules.general.position import Action, Position
from harness.rules.protocol import Reason, Side
from harness.rules.stanza.pieces import KING

#: In modern janggi, the moves that bring a piece to one point three times: there, back, there, back, there.
SHUTTLE_MOVES = 5


class Repetition:
    def __init__(self, maker: MoveMaker, legality: Legality) -> None:
        self._maker, self._legality, self._rules = maker, legality, maker.rules
        self.chase = Chase(maker, legality)

    def span(self, state: Position) -> int:
        """How many plies back the same position could lie. Progress is for good, unless pieces come back."""
        return state.ply if self._rules.captures_to_hand else min(state.clock, state.ply)

    def is_same(self, one: Position, other: Position) -> bool:
        """As in FIDE's article 9.2: the same side to move, pieces on the same squares, and the same rights.

        A right to capture en passant counts only if the capture is legal. Shogi adds the pieces in hand.
        """
        return (
            one.board == other.board
            and one.turn is other.turn
            and sorted(one.hand) == sorted(other.hand)
            and one.castling == other.castling
            and one.checks == other.checks
            and self._legality.captures_en_passant(one) == self._legality.captures_en_passant(other)
        )

    def counted_as(self, state: Position) -> Position:
        """The position, less a right to capture en passant that cannot be used."""
        is_void = state.en_passant and not self._legality.captures_en_passant(state)
        return replace(state, en_passant=()) if is_void else state

    def cycle(self, state: Position) -> list[Position]:
        """The positions from the first occurrence that counts to this one, if this one ends the game."""
        board, occurrences, earlier = state.board, 1, state
        for _ in range(self.span(state) // 2):
            assert earlier.earlier and earlier.earlier.earlier
            earlier = earlier.earlier.earlier
            if earlier.board == board and self.is_same(earlier, state):
                occurrences += 1
                if occurrences >= self._rules.n_fold_rule:
                    return list(islice(state.history(), state.ply - earlier.ply + 1))[::-1]
        return []

    def victims(self, cycle: list[Position]) -> tuple[Reason, list[Side]]:
        """The sides that were checked all through the cycle, or failing that, those that were chased."""
        checked = [side for side in Side if self._is_always_checked(cycle, side)]
        if checked:
            return Reason.PERPETUAL_CHECK, checked
        chased = [side for side in Side if self._rules.chasing_rule and self.chase.is_perpetual(cycle, side)]
        return Reason.PERPETUAL_CHASE, chased

    def _is_always_checked(self, cycle: list[Position], side: Side) -> bool:
        turns = (position for position in cycle if position.turn is side)
        return self._rules.perpetual_check_illegal and all(map(self._maker.kings.in_check, turns))

    def has_shuttled(self, state: Position) -> bool:
        """Modern janggi: whether the last move took a piece, going to and fro, to one point a third time."""
        turns = self.shuttle(state)
        return len(turns) == SHUTTLE_MOVES and turns[-1].move is not None

    def shuttle(self, state: Position) -> list[Position]:
        """The positions, latest first, after each move with which the last mover has kept a piece going.

        The pieces of the palace are exempt. A capture or an answer to a check starts the count afresh, and so
        does a pass, unless it comes just before the last move.
        """
        if not (state.move and state.came_by(Action.STEP)) or self._keeps_to_palace(state, state.move.target):
            return []
        turns = list(islice(state.history(), 0, min(self.span(state), 2 * SHUTTLE_MOVES) + 1, 2))
        if any(turn.came_by(Action.PASS) and not self._answered_a_check(turn) for turn in turns[1:2]):
            del turns[1]
        ends, found = {state.move.origin, state.move.target}, [state]
        if self._answered_a_check(state):
            return []
        for later, turn in pairwise(turns[:SHUTTLE_MOVES]):
            if turn.captured or self._answered_a_check(turn):
                break
            if not (later.move and {later.move.origin, later.move.target} == ends):
                break
            if turn.move and turn.move.target != later.move.origin:
                break
            found.append(turn)
        return found

    def _answered_a_check(self, after: Position) -> bool:
        return bool(after.earlier and self._maker.kings.in_check(after.earlier))

    def _keeps_to_palace(self, state: Position, square: int) -> bool:
        """Whether the piece can never reach the enemy's palace."""
        movement = self._maker.movement
        general = movement.pieces.code(state.turn, KING)
        return bool(general) and movement.region(state.board[square]).isdisjoint(movement.region(general))
