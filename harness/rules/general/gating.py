"""The rights of pieces that have not moved: S-Chess's gates, and the first moves of Cambodian chess."""

from collections.abc import Iterator

from harness.rules.general.drops import Drops
from harness.rules.general.geometry import EMPTY, FORWARD
from harness.rules.general.movement import Movement
from harness.rules.general.position import Action, Move, Position
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import FERS, KING, ROOK

_CAMBODIAN_LEAPS = {KING: ((2, 1), (-2, 1)), FERS: ((0, 2),)}


class Gating:
    def __init__(self, movement: Movement, drops: Drops) -> None:
        self._movement, self._rules, self._drops = movement, movement.rules, drops

    def entrants(self, state: Position, square: int) -> list[str]:
        """The letters of the pieces in hand that may enter on a square as it is left."""
        if not (self._rules.seirawan_gating and square in state.gates):
            return []
        held = self._drops.held(state)
        return [code.lower() for code in held if square in self._drops.region(state.board, code)]

    def cambodian_leaps(self, state: Position, *, in_check: bool) -> Iterator[str]:
        """Neither leap captures, and the king's is not open to a king in check."""
        board, side, geometry = state.board, state.turn, self._movement.geometry
        for origin in sorted(state.gates):
            piece = self._movement.pieces.get(board[origin])
            if piece and piece.side is side and not (in_check and piece.kind == KING):
                leaps = tuple((x, y * FORWARD[side]) for x, y in _CAMBODIAN_LEAPS.get(piece.kind, ()))
                for target in geometry.steps(origin, leaps):
                    if board[target] == EMPTY:
                        yield geometry.names[origin] + geometry.names[target]

    def gates_after(self, state: Position, move: Move, board: str, hand: str) -> frozenset[int]:
        """A rook that moves into line with the enemy king, whatever stands between, ends that king's leap."""
        pieces, gates = self._movement.pieces, state.gates - {move.origin, move.target}
        moved = pieces.get(state.board[move.origin] if move.action is not Action.DROP else board[move.target])
        if self._rules.cambodian_moves and moved and moved.kind == ROOK:
            king = board.find(pieces.code(state.turn.other, KING) or "?")
            gates -= {king} if self._movement.geometry.in_line(king, move.target) else set()
        return self.usable(gates, board, hand)

    def usable(self, gates: frozenset[int], board: str, hand: str) -> frozenset[int]:
        """A gate needs its piece, and in S-Chess something to let in, now or later."""
        army, rules = self._movement.pieces.army, self._rules
        lasting = not rules.seirawan_gating or rules.captures_to_hand
        codes = "".join(army[side] for side in Side if lasting or any(code in army[side] for code in hand))
        return frozenset(square for square in gates if board[square] in codes)
