"""Running out of pieces."""

from harness.rules.general.movement import Movement
from harness.rules.general.pieces import count
from harness.rules.general.position import Position
from harness.rules.protocol import Outcome, Reason, Side
from harness.rules.stanza.pieces import ANY, KING


class Extinction:
    def __init__(self, movement: Movement) -> None:
        self._rules, self._pieces = (rules := movement.rules), movement.pieces
        # The general comes first and the whole army last, which decides the reason.
        kinds = sorted(
            rules.extinction_piece_types, key=lambda kind: (rules.letters.get(kind) != "k", kind == ANY, kind)
        )
        self._groups = [(kind, {side: movement.pieces.of(side, [kind]) for side in Side}) for kind in kinds]

    def outcome(self, state: Position) -> Outcome | None:
        """Pieces in hand count. When both sides have run out, the rule befalls the one that just moved."""
        rules, pieces = self._rules, state.board + state.hand
        for side in (state.turn.other, state.turn):
            for kind, codes in self._groups:
                if (left := count(pieces, codes[side])) > rules.extinction_piece_count:
                    continue
                needed = rules.extinction_opponent_piece_count + (
                    rules.extinction_claim and side is state.turn
                )
                if rules.extinction_value and count(pieces, codes[side.other]) >= needed:
                    return Outcome(rules.extinction_value.winner(side), self._reason(state, side, kind, left))
        return None

    def _reason(self, state: Position, side: Side, kind: str, left: int) -> Reason:
        if self._rules.has_generals:
            if self._rules.letters.get(kind) == "k" and not left:
                return Reason.GENERAL_LOST
            if kind == ANY and left == 1 and count(state.board, self._pieces.code(side, KING)):
                return Reason.BARE_GENERAL
        return Reason.EXTINCTION
