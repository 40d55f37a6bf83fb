"""The 8x8 board, for fuzzing and shrinking."""

from collections.abc import Iterable, Sequence
from random import Random

import chess
from chess.variant import CrazyhouseBoard

from harness.diff.boards.chess_conventions import conventions_of
from harness.diff.boards.chess_placement import random_fen
from harness.diff.boards.chess_situations import endings_of, situations_of
from harness.rules.chessboard.faults import could_castle
from harness.rules.chessboard.fen import CORNERS, format_fen, parse_fen
from harness.rules.chessboard.position import Position
from harness.rules.chessboard.referee import CLOCK_LIMIT, ChessReferee
from harness.rules.game import Game
from harness.rules.variant import Variant


class ChessBoard:
    """A piece's number is its square. The pieces in crazyhouse's pockets are numbered on from 64."""

    def __init__(self, variant: Variant) -> None:
        self._referee = ChessReferee(variant.name)
        self._rules = self._referee.rules
        self._situations = situations_of(self._rules)
        self.situations = {each.name: each.description for each in self._situations} | endings_of(self._rules)
        self.conventions = conventions_of(self._rules)

    def situations_in(self, game: Game) -> Iterable[str]:
        board, moves = game.state.board, self._referee.moves(game.state).values()
        return [each.name for each in self._situations if each.shows(board, moves)] if moves else []

    def placement(self, rng: Random) -> str:
        return random_fen(self._rules, rng)

    def nearly_drawn(self, game: Game) -> bool:
        state: Position = game.state
        return state.clock >= CLOCK_LIMIT - 2 or state.occurrences() > 1

    def history_needed(self, state: Position) -> int:
        return sum(1 for _ in state.history()) - 1

    def pieces(self, fen: str) -> Sequence[int]:
        board = parse_fen(fen, self._rules)
        removable = board.occupied & ~board.kings if self._rules.royal else board.occupied
        return [*chess.SquareSet(removable), *_held(board)]

    def without(self, fen: str, pieces: Iterable[int]) -> str:
        board = parse_fen(fen, self._rules)
        held = _held(board)
        for number in pieces:
            if isinstance(board, CrazyhouseBoard) and number in held:
                board.pockets[held[number].color].remove(held[number].piece_type)
            else:
                board.remove_piece_at(number)
        for right, corner in CORNERS.items():
            if not could_castle(board, right):
                board.castling_rights &= ~chess.BB_SQUARES[corner]
        if board.status() & chess.STATUS_INVALID_EP_SQUARE:
            board.ep_square = None
        return format_fen(board)

    def describe_move(self, fen: str, move: str) -> str:
        board = parse_fen(fen, self._rules)
        try:
            parsed = chess.Move.from_uci(move)
        except ValueError:
            return "malformed move"
        if parsed.drop:
            return f"{chess.piece_name(parsed.drop)} drop"
        kind = board.piece_type_at(parsed.from_square) if parsed else None
        if kind is None:
            return "move from an empty square"
        if board.is_castling(parsed):
            return "castling"
        if board.is_en_passant(parsed):
            return "en passant"
        if parsed.promotion:
            return "promotion"
        return f"{chess.piece_name(kind)} {'capture' if board.piece_at(parsed.to_square) else 'move'}"


def _held(board: chess.Board) -> dict[int, chess.Piece]:
    if not isinstance(board, CrazyhouseBoard):
        return {}
    letters = str(board.pockets[chess.WHITE]).upper() + str(board.pockets[chess.BLACK])
    return dict(enumerate(map(chess.Piece.from_symbol, letters), len(chess.SQUARES)))
