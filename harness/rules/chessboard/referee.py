"""What is legal in an 8x8 variant, and who has won.

>>> referee = ChessReferee("antichess")
>>> state = referee.play(referee.play(referee.start(), "e2e3"), "b7b5")
>>> referee.legal_moves(state)
('f1b5',)
"""

import re

import chess
from chess.variant import CrazyhouseBoard, ThreeCheckBoard

from harness.errors import InputError, MalformedMoveError, quoted
from harness.rules.chessboard.faults import faults
from harness.rules.chessboard.fen import RANKS, format_fen, parse_fen
from harness.rules.chessboard.position import Position
from harness.rules.chessboard.variants import RULES
from harness.rules.general.castling_field import DroppedRightsWarning
from harness.rules.protocol import Outcome, Reason, Side

CLOCK_LIMIT = 100
REPETITION_LIMIT = 3

_STEP = re.compile(r"([a-h][1-8])[-x]?([a-h][1-8])=?([qrbnk]?)")
_DROP = re.compile(r"([qrbnp]?)@([a-h][1-8])")


class ChessReferee:
    """Draws that a player could claim, by the clock or by repetition, end the game at once."""

    def __init__(self, name: str) -> None:
        self.rules = RULES[name]
        self._warn_of_rights = DroppedRightsWarning()
        self._start = self.parse_fen(self.rules.start_fen)

    def start(self) -> Position:
        return self._start

    def turn(self, state: Position) -> Side:
        return state.turn

    # Moves

    def legal_moves(self, state: Position) -> tuple[str, ...]:
        return tuple(self.moves(state))

    def moves(self, state: Position) -> dict[str, chess.Move]:
        """The legal moves by their text. Castling is `e1g1` alone, though python-chess would take `e1h1`."""
        if state.moves is None:
            state.moves = {move.uci(): move for move in state.board.generate_legal_moves()}
        return state.moves

    def is_capture(self, state: Position, move: str) -> bool:
        return state.board.is_capture(self.moves(state)[move])

    def play(self, state: Position, move: str) -> Position:
        board = state.board.copy(stack=False)
        board.push(self.moves(state)[move])
        board.clear_stack()
        # Drops can undo a capture or a pawn move.
        reversible = board.halfmove_clock > 0 or self.rules.drops
        return Position(board, state if reversible else None)

    # Endings

    def outcome(self, state: Position) -> Outcome | None:
        """Endings on the board are judged first, then material, the clock and repetition."""
        if not self.moves(state):
            return self._no_moves(state)
        if state.board.is_insufficient_material():
            return Outcome(None, Reason.INSUFFICIENT_MATERIAL)
        if state.clock >= CLOCK_LIMIT and not self.rules.drops:
            return Outcome(None, Reason.PROGRESS_CLOCK)
        if state.occurrences() >= REPETITION_LIMIT:
            return Outcome(None, Reason.REPETITION)
        return None

    def _no_moves(self, state: Position) -> Outcome:
        board, mover = state.board, state.turn
        winner = mover if board.is_variant_win() else mover.other if board.is_variant_loss() else None
        if self.rules.goal and board.is_variant_end():
            return Outcome(winner, self.rules.goal)
        if board.is_check():
            return Outcome(mover.other, Reason.CHECKMATE)
        return Outcome(winner, Reason.STALEMATE)

    def reasons(self) -> list[Reason]:
        rules = self.rules
        possible = {
            Reason.CHECKMATE: rules.royal and not rules.race,
            Reason.STALEMATE: True,
            **({rules.goal: True} if rules.goal else {}),
            Reason.INSUFFICIENT_MATERIAL: rules.material_can_run_out,
            Reason.PROGRESS_CLOCK: not rules.drops,
            Reason.REPETITION: True,
        }
        return [reason for reason, can_happen in possible.items() if can_happen]

    def history_needed(self, state: Position) -> int:
        return sum(1 for _ in state.history()) - 1

    def nearly_drawn(self, state: Position) -> bool:
        return state.clock >= CLOCK_LIMIT - 2 or state.occurrences() > 1

    # Text

    def parse_move(self, text: str) -> str:
        typed = text.strip().lower()
        if step := _STEP.fullmatch(typed):
            return "".join(step.groups())
        if drop := _DROP.fullmatch(typed):
            return f"{(drop[1] or 'p').upper()}@{drop[2]}"
        raise MalformedMoveError(
            f"{quoted(text)} is not a move. Name both squares, as in e2e4, e1g1 (castling) or e7e8q"
            + (", or a drop, as in N@f3." if self.rules.drops else ".")
        )

    def parse_fen(self, text: str) -> Position:
        try:
            board = parse_fen(text, self.rules)
        except InputError as error:
            raise InputError(f"malformed FEN {quoted(text)}: {error}") from None
        if board.castling_rights and not self.rules.castling:
            board.castling_rights = chess.BB_EMPTY
            self._warn_of_rights(text)
        if causes := faults(board, self.rules):
            raise InputError(f"impossible FEN {quoted(text)}: {'; '.join(causes)}")
        return Position(board)

    def fen(self, state: Position) -> str:
        return format_fen(state.board)

    def diagram(self, state: Position) -> str:
        board = state.board
        lines = [f"{RANKS - index:>2}  {row}" for index, row in enumerate(str(board).split("\n"))]
        lines.append("    " + " ".join(chess.FILE_NAMES))
        if isinstance(board, CrazyhouseBoard):
            held = str(board.pockets[chess.WHITE]).upper() + str(board.pockets[chess.BLACK])
            lines.append(f"    In hand: {' '.join(held) or 'nothing'}")
        if isinstance(board, ThreeCheckBoard):
            red, black = board.remaining_checks[chess.WHITE], board.remaining_checks[chess.BLACK]
            lines.append(f"    Checks still to give: Red {red}, Black {black}")
        return "\n".join(lines)
