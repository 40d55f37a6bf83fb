"""Capturing a piece that has just made a long first step, on a square that it passed over."""

from harness.rules.general.geometry import EMPTY, FORWARD
from harness.rules.general.movement import Movement
from harness.rules.general.paths import quiet_targets
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Move, Position
from harness.rules.protocol import Side
from harness.rules.stanza import betza
from harness.rules.stanza.pieces import KING, PAWN


class EnPassant:
    def __init__(self, movement: Movement) -> None:
        self._movement, self._geometry, rules = movement, movement.geometry, movement.rules
        self.regions = {side: self._geometry.area(rules.en_passant_region[side]) for side in Side}
        self._pawns = {side: movement.pieces.of(side, [PAWN]) for side in Side}
        takers = {
            side: {PAWN, *rules.en_passant_types[side]} & rules.letters.keys() - {KING} for side in Side
        }
        self.capturers = {side: movement.pieces.of(side, takers[side]) for side in Side}
        strides = {kind: betza.parse(moves) for kind, moves in rules.betza.items()}
        kinds = [kind for kind in strides if any(stride.initial for stride in strides[kind])]
        #: The pieces that may leave squares open to such a capture.
        self.long_steppers = movement.pieces.both({PAWN, *kinds} - {KING})

    def squares_after(self, board: str, side: Side, move: Move) -> tuple[int, ...]:
        """The en passant squares that a FEN shows after the move, which is made on `board`."""
        origin, target = move.origin, move.target
        kind = self._movement.pieces[board[origin]].kind
        if kind == PAWN and target in self._geometry.neighbours[origin]:
            return ()
        passed = self._geometry.between(origin, target)
        if kind == PAWN:
            passed = [at for at in passed if at != move.wall and self.is_recorded(board, side.other, at)]
        else:
            moves = self._movement.rules.moves_of(kind)
            first = quiet_targets(self._geometry, moves, side, origin, initial=True)
            is_long = target in first - quiet_targets(self._geometry, moves, side, origin)
            passed = [*passed, target] if is_long else []
        return tuple(sorted(self.regions[side.other].intersection(passed)))

    def is_recorded(self, board: str, capturer: Side, square: int) -> bool:
        """Where only pawns capture en passant, a FEN shows the square only if a pawn attacks it."""
        if self._movement.rules.en_passant_types[capturer] - {PAWN}:
            return True
        back = -FORWARD[capturer]
        behind = self._geometry.steps(square, ((1, back), (-1, back)))
        return any(board[at] in self._pawns[capturer] for at in behind)

    def moves(self, state: Position) -> list[str]:
        """A piece that could also just move to the square does only that."""
        board, movement, names = state.board, self._movement, self._geometry.names
        open_squares = {square for square in state.en_passant if board[square] == EMPTY}
        return [
            names[origin] + names[target]
            for origin in (squares_of(board, self.capturers[state.turn]) if open_squares else ())
            for target in sorted(open_squares & movement.attacked(board, board[origin], origin))
            if target not in movement.reached(board, board[origin], origin)
        ]

    def victim(self, state: Position, target: int) -> int | None:
        """The square of the piece that is taken: the one that the FEN marks, or else the next on the file."""
        enemy = self._movement.pieces.army[state.turn.other]
        squares = [*state.en_passant, *self._geometry.ray(target, 0, -FORWARD[state.turn])]
        return next((square for square in squares if state.board[square] in enemy), None)
