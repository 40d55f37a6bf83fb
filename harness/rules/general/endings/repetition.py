"""Repetition, and who is to blame for it."""

from functools import cached_property
from itertools import islice, pairwise

from harness.rules.general.endings.chase import Chase
from harness.rules.general.legality import Legality
from harness.rules.general.making import MoveMaker
from harness.rules.general.position import Action, Position
from harness.rules.protocol import Reason, Side
from harness.rules.stanza.pieces import KING

#: No position can come again sooner, unless both sides pass.
_SHORTEST_CYCLE = 4
#: In modern janggi, a piece may not make so many moves running between two squares.
_SHUTTLE = 4


class Repetition:
    def __init__(self, maker: MoveMaker, legality: Legality) -> None:
        self._maker, self._legality, self._rules = maker, legality, maker.rules

    @cached_property
    def chase(self) -> Chase:
        return Chase(self._maker)

    def span(self, state: Position) -> int:
        """How many plies back the position could have occurred. Drops can undo any progress."""
        return state.ply if self._rules.captures_to_hand else min(state.clock, state.ply)

    def same(self, one: Position, other: Position) -> bool:
        """For two positions with one side to move. As in the engine, gates and the count do not matter."""
        return (
            one.board == other.board
            and (one.hand, one.castling, one.checks) == (other.hand, other.castling, other.checks)
            and self._captures_en_passant(one) == self._captures_en_passant(other)
        )

    def _captures_en_passant(self, state: Position) -> list[str]:
        return self._legality.captures_en_passant(state) if state.en_passant else []

    def cycle(self, state: Position) -> list[Position]:
        """If this occurrence of the position ends the game: every position back to the first that counts."""
        due, board = self._rules.n_fold_rule - 1, state.board
        at = state
        for plies in range(2, self.span(state) + 1, 2):
            at = at.earlier.earlier  # type: ignore[union-attr, assignment]  # The span lies within the history.
            if at.board == board and plies >= _SHORTEST_CYCLE and self.same(at, state):
                due -= 1
                if not due:
                    return list(islice(state.history(), plies + 1))
        return []

    def victims(self, cycle: list[Position]) -> tuple[Reason, list[Side]]:
        """The sides that were checked all through a cycle, or failing that, chased."""
        turns = {cycle[0].turn: cycle[::2], cycle[1].turn: cycle[1::2]}
        if self._rules.perpetual_check_illegal:
            checked = [side for side in turns if all(map(self._maker.kings.in_check, turns[side]))]
            if checked:
                return Reason.PERPETUAL_CHECK, checked
        chased = [side for side in turns if self._rules.chasing_rule and self.chase.is_perpetual(turns[side])]
        return Reason.PERPETUAL_CHASE, chased

    def has_shuttled(self, state: Position) -> bool:
        """Whether the last mover brought a piece to a square, and has since only moved it to and fro.

        One pass just before the last move changes nothing. Moves out of check are free, and so are those of
        pieces that cannot reach the enemy king's region.
        """
        movement, kings = self._maker.movement, self._maker.kings
        turns = [at for at in islice(state.history(), 0, self.span(state) + 1, 2) if at.move][: _SHUTTLE + 2]
        made_in_check = [bool(at.earlier and kings.in_check(at.earlier)) for at in turns]
        skipped = len(turns) > 1 and turns[1].came_by(Action.PASS)
        length = _SHUTTLE + 1 + skipped
        if len(turns) < length or not state.came_by(Action.STEP) or turns[length - 1].captured:
            return False
        # A check before the first of these moves counts only if it lies within the span too.
        if any(made_in_check[: length - (2 * (length - 1) == self.span(state))]):
            return False
        *shuttle, arrival = [
            at.move for index, at in enumerate(turns[:length]) if at.move and not (skipped and index == 1)
        ]
        palace = (
            movement.region(kings.codes[state.turn]) if KING in self._rules.letters else movement.geometry.all
        )
        return (
            not movement.region(state.board[shuttle[0].target]).isdisjoint(palace)
            and all(early[:3] == (late.target, late.origin, Action.STEP) for late, early in pairwise(shuttle))
            and arrival.target == shuttle[-1].origin
        )
