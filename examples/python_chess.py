"""python-chess under the diff: harness diff --variant chess --referee python_chess.py:Chess"""

import chess


class Chess:
    def legal_moves(self, fen):
        return [move.uci() for move in chess.Board(fen).legal_moves]

    def make_move(self, fen, move):
        board = chess.Board(fen)
        board.push_uci(move)
        return board.fen()

    def san(self, fen, move):
        board = chess.Board(fen)
        return board.san(board.parse_uci(move))

    def outcome(self, fen, history):
        board = chess.Board(fen)
        if board.is_checkmate():
            return "black" if board.turn == chess.WHITE else "red"
        is_threefold = [chess.Board(earlier).epd() for earlier in history].count(board.epd()) >= 2
        is_dead = board.is_stalemate() or board.is_insufficient_material()
        return "draw" if is_threefold or is_dead or board.is_fifty_moves() else None
