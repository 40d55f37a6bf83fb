"""Why an 8x8 position cannot stand. Unusual material is no fault."""

from collections.abc import Iterator

import chess
from chess.variant import CrazyhouseBoard, ThreeCheckBoard

from harness.rules.chessboard.fen import CORNERS, FILES, FOR_CHESS960, KING_HOMES
from harness.rules.chessboard.variants import Rules
from harness.rules.protocol import Reason

_COLOURS = {chess.WHITE: "White", chess.BLACK: "Black"}


def faults(board: chess.Board, rules: Rules) -> list[str]:
    """Each cause, in words."""
    kings = list(_kings(board, rules))
    return [
        *kings,
        *([] if kings else _checks(board, rules)),
        *_pawns(board, rules),
        *_castling(board),
        *_en_passant(board),
        *_promoted_and_held(board),
        *_ended_earlier(board, rules),
    ]


def _kings(board: chess.Board, rules: Rules) -> Iterator[str]:
    for colour in chess.COLORS if rules.royal else ():
        found, due = len(board.pieces(chess.KING, colour)), int(colour in rules.royal)
        just_exploded = rules.explosions and colour == board.turn and not found
        if found != due and not just_exploded:
            yield f"{_COLOURS[colour]} must have {'one' if due else 'no'} king, not {found}"


def _checks(board: chess.Board, rules: Rules) -> Iterator[str]:
    if board.was_into_check():
        yield f"{_COLOURS[not board.turn]} is in check, with {_COLOURS[board.turn]} to move"
    if rules.race and board.is_check():
        yield f"{_COLOURS[board.turn]} is in check, and {rules.name} allows no checks"


def _pawns(board: chess.Board, rules: Rules) -> Iterator[str]:
    if board.pawns and not rules.pawns:
        yield f"{rules.name} has no pawns"
        return
    for colour in chess.COLORS:
        for square in board.pieces(chess.PAWN, colour) - rules.pawn_squares(colour):
            yield f"a {_COLOURS[colour].lower()} pawn cannot stand on {chess.square_name(square)}"


def _castling(board: chess.Board) -> Iterator[str]:
    for right, corner in CORNERS.items():
        if board.castling_rights & chess.BB_SQUARES[corner] and not could_castle(board, right):
            king, rook = chess.square_name(KING_HOMES[right.isupper()]), chess.square_name(corner)
            needs = f"its king on {king} and its rook on {rook}"
            yield f"the castling right {right} needs {needs} ({FOR_CHESS960})"


def could_castle(board: chess.Board, right: str) -> bool:
    """Whether the king and the rook of a castling right are at home."""
    colour = right.isupper()
    king, rook = board.piece_at(KING_HOMES[colour]), board.piece_at(CORNERS[right])
    return (king, rook) == (chess.Piece(chess.KING, colour), chess.Piece(chess.ROOK, colour))


def _en_passant(board: chess.Board) -> Iterator[str]:
    if board.ep_square is not None and not _just_stepped_over(board, board.ep_square):
        yield f"no pawn can just have stepped over en passant square {chess.square_name(board.ep_square)}"


def _just_stepped_over(board: chess.Board, square: chess.Square) -> bool:
    rank, forward = (chess.BB_RANK_6, -FILES) if board.turn == chess.WHITE else (chess.BB_RANK_3, FILES)
    if not rank & chess.BB_SQUARES[square]:
        return False
    pawn, origin, target = chess.Piece(chess.PAWN, not board.turn), square - forward, square + forward
    if board.piece_at(target) != pawn or board.piece_at(square) or board.piece_at(origin):
        return False
    before = board.copy(stack=False)
    before.set_piece_at(origin, before.remove_piece_at(target))
    before.turn, before.ep_square = not board.turn, None
    return not before.was_into_check()


def _promoted_and_held(board: chess.Board) -> Iterator[str]:
    if isinstance(board, CrazyhouseBoard):
        for square in chess.SquareSet(board.promoted & (board.kings | board.pawns)):
            yield f"the king or pawn on {chess.square_name(square)} cannot be a promoted piece"
        if chess.popcount(board.occupied) + sum(map(len, board.pockets)) > len(chess.SQUARES):
            yield "with those in the pockets, there are more pieces than squares"


def _ended_earlier(board: chess.Board, rules: Rules) -> Iterator[str]:
    """A goal that was reached before the last move. Programs differ on who has won such a position."""
    mover, waiter = _COLOURS[board.turn], _COLOURS[not board.turn]
    king = board.pieces_mask(chess.KING, board.turn)
    if rules.goal is Reason.EXTINCTION and not board.occupied_co[not board.turn]:
        yield f"{waiter} has no pieces, so it must be {waiter}'s turn"
    if rules.goal is Reason.KING_ON_HILL and king & chess.BB_CENTER:
        yield f"{mover}'s king is on the hill, so it cannot be {mover}'s turn"
    if rules.race and board.turn == chess.BLACK and king & chess.BB_RANK_8:
        yield "Black's king has finished the race, so it cannot be Black's turn"
    if isinstance(board, ThreeCheckBoard) and not board.remaining_checks[board.turn]:
        yield f"{mover} has given three checks, so it cannot be {mover}'s turn"
