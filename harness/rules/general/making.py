"""Making a move: what its text means in a position, and the position that follows."""

from harness.rules.general import enclosing
from harness.rules.general.blast import Blast
from harness.rules.general.castling import Castling
from harness.rules.general.check import Kings
from harness.rules.general.counting import Counting
from harness.rules.general.drops import Drops
from harness.rules.general.en_passant import EnPassant
from harness.rules.general.gating import Gating
from harness.rules.general.geometry import EMPTY, put
from harness.rules.general.movement import Movement
from harness.rules.general.paths import quiet_targets
from harness.rules.general.pieces import coloured
from harness.rules.general.position import (
    CASTLING,
    DROP,
    EN_PASSANT,
    PASS,
    STEP,
    Action,
    Move,
    Position,
    Right,
)
from harness.rules.general.promotion import Promotion
from harness.rules.general.walls import Walls
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import ANY

BLACK = Side.BLACK


class MoveMaker:
    """It holds the mechanisms, which the rest of the referee shares."""

    def __init__(self, movement: Movement) -> None:
        self.movement, self.rules, self._pieces = movement, (rules := movement.rules), movement.pieces
        self.kings = Kings(movement)
        self.promotion = Promotion(movement)
        self.en_passant = EnPassant(movement)
        self.castling = Castling(movement)
        self.drops = Drops(movement)
        self.gating = Gating(movement, self.drops)
        self.walls = Walls(movement)
        self.blast = Blast(movement) if rules.blast_on_capture or rules.petrify_on_capture_types else None
        #: Whether a move does nothing to the board but move its piece.
        adds_pieces = rules.seirawan_gating or rules.walling_rule
        self._no_effects = not (self.blast or rules.flip_enclosed_pieces or adds_pieces)
        self._has_hands = rules.has_hands
        self.counting = Counting(movement) if rules.counting_rule else None
        self._progress_makers = "".join(
            self._pieces.of(side, rules.n_move_rule_types[side] - {ANY}) for side in Side
        )

    def decode(self, state: Position, text: str) -> Move:
        """What a legal move's text means here."""
        move = self.movement.spellings[text]
        if move.action is DROP:
            return move
        if move.wall is not None and self.rules.wall_or_move and move.action is not PASS:
            move = move._replace(wall=None)
        may_castle = state.castling and state.board[move.origin] in self.castling.pieces
        if may_castle and (castling := self._as_castling(state, move)):
            return castling
        if move.letter and move.origin in state.gates and not self._promotes(state, move):
            return move._replace(action=STEP, letter="", gated=(move.letter, move.origin))
        if move.target in state.en_passant and text.partition(",")[0] in self.en_passant.moves(state):
            return move._replace(action=EN_PASSANT)
        return move

    def _promotes(self, state: Position, move: Move) -> bool:
        like_a_pawn = state.board[move.origin] in self.promotion.like_pawns
        may_here = self.rules.sittuyin_promotion or move.target in self.promotion.zones[state.turn]
        return like_a_pawn and may_here

    def _as_castling(self, state: Position, move: Move) -> Move | None:
        """With a gate on the rook's square, the text goes from the rook to the king."""
        names = self.movement.geometry.names
        for right in self.castling.unobstructed(state):
            by_the_rook = (move.origin, move.target) == (right.rook, right.king)
            if by_the_rook or names[move.origin] + names[move.target] == self.castling.text(
                state.board, right
            ):
                gated = (move.letter, move.origin) if move.letter else None
                return Move(right.king, right.rook, CASTLING, gated=gated, wall=move.wall)
        return None

    def is_capture(self, state: Position, move: Move) -> bool:
        return move.action is EN_PASSANT or state.board[move.target] in self._pieces.army[state.turn.other]

    # The board

    def moved(self, state: Position, move: Move) -> str:
        """The board with the piece moved, before anything else comes of it."""
        board, origin, target, action = state.board, move.origin, move.target, move.action
        piece = board[origin]
        if action is not STEP:
            if action is CASTLING:
                return self.castling.board_after(board, Right(state.turn, origin, target))
            if action is EN_PASSANT and (victim := self.en_passant.victim(state, target)) is not None:
                board = put(board, victim, EMPTY)
            piece = self.landing_piece(state, move)
        board = board[:origin] + EMPTY + board[origin + 1 :]
        return board[:target] + piece + board[target + 1 :]

    def landing_piece(self, state: Position, move: Move) -> str:
        piece = state.board[move.origin]
        if move.action is DROP:
            return self.drops.dropped(state.turn, move.letter)
        if move.action is Action.PROMOTION:
            return self._pieces.from_a_pawn[coloured(state.turn, move.letter)]
        if move.action is Action.TURN_OVER:
            return self._pieces.promoted[piece]
        return self._pieces[piece].unpromoted if move.action is Action.TURN_BACK else piece

    def board_after(self, state: Position, move: Move) -> tuple[str, dict[int, str]]:
        """The board after the whole move, and the pieces that a blast took off it, by square."""
        board, destroyed = self.moved(state, move), {}
        if self.rules.flip_enclosed_pieces and move.action is not PASS:
            board = enclosing.flipped(self.movement, state.board, board, state.turn, move)
        if move.gated:
            board = put(board, move.gated[1], coloured(state.turn, move.gated[0]))
        if self.blast and self.is_capture(state, move):
            squares = self.blast.destroyed(board, move.target, state.board[move.origin])
            destroyed = {square: board[square] for square in squares}
            board = self.blast.board_after(board, move.target, squares)
        if move.wall is not None:
            board = self.walls.board_after(board, move.wall)
        return board, destroyed

    # The position

    def play(self, state: Position, text: str) -> Position:
        move, side = self.decode(state, text), state.turn
        board, destroyed = (
            (self.moved(state, move), {}) if self._no_effects else self.board_after(state, move)
        )
        captured = self._captured(state, move)
        clock = 0 if captured or self._is_progress(state, move) else state.clock + 1
        after = Position(board, side.other, clock, state.fullmove + (side is BLACK))
        after.earlier, after.move, after.captured, after.ply = state, move, captured, state.ply + 1
        if self._has_hands:
            after.hand = self._hand_after(state, move, captured + "".join(destroyed.values()))
        if state.castling or self.rules.castling_dropped_piece:
            after.castling = self.castling.rights_after(state, move, board, destroyed)
        if move.action is STEP and state.board[move.origin] in self.en_passant.long_steppers:
            after.en_passant = self.en_passant.squares_after(state.board, side, move)
        if state.gates:
            after.gates = self.gating.gates_after(state, move, board, after.hand)
        if state.checks:
            gave, (red, black) = self.kings.in_check(after), state.checks
            after.checks = (red - gave, black) if side is Side.RED else (red, black - gave)
        if self.counting:
            promoted = move.action is Action.PROMOTION
            after.count = self.counting.after(state.count, board, side, captured, promoted=promoted)
        return after

    def _captured(self, state: Position, move: Move) -> str:
        if move.action is EN_PASSANT and (square := self.en_passant.victim(state, move.target)) is not None:
            return state.board[square]
        piece = state.board[move.target]
        return piece if piece in self._pieces.army[state.turn.other] else ""

    def _is_progress(self, state: Position, move: Move) -> bool:
        """Whether a move that takes nothing resets the clock. A pass is a move of the piece it names."""
        action, piece = move.action, state.board[move.origin]
        if action is not STEP and (
            action in (DROP, Action.PROMOTION)
            or (action is Action.TURN_OVER and not self.rules.piece_demotion)
        ):
            return True
        if piece not in self._progress_makers:
            return False
        landing = (
            self.castling.landings(Right(state.turn, *move[:2]))[0] if action is CASTLING else move.target
        )
        moves = self.rules.moves_of(self._pieces[piece].kind)
        return move.origin not in quiet_targets(self.movement.geometry, moves, state.turn, landing)

    def _hand_after(self, state: Position, move: Move, taken: str) -> str:
        hand = state.hand
        if used := move.letter[-1] if move.action is DROP else move.gated and move.gated[0]:
            hand = hand.replace(coloured(state.turn, used), "", 1)
        return self.drops.hand_after_taking(hand, taken) if taken and self.rules.captures_to_hand else hand
