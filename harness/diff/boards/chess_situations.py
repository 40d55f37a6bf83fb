"""The rule situations of the 8x8 variants: where each can arise, and how to tell it in a position."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import chess
from chess.variant import CrazyhouseBoard, ThreeCheckBoard

from harness.rules.chessboard.variants import Rules
from harness.rules.protocol import Reason

Moves = Collection[chess.Move]


@dataclass(frozen=True)
class Situation:
    name: str
    description: str
    #: Asked of a board and its legal moves, of which there is at least one.
    shows: Callable[[chess.Board, Moves], object]


def situations_of(rules: Rules) -> list[Situation]:
    royal = bool(rules.royal)
    checks, pawns, castling = royal and not rules.race, rules.pawns, rules.castling
    table: list[tuple[bool, str, str, Callable[[chess.Board, Moves], object]]] = [
        (checks, "check", "the king is in check", lambda board, _: board.is_check()),
        (checks, "double-check", "two pieces give check", lambda board, _: len(board.checkers()) > 1),
        (royal, "pin", "a piece shields its king", _pin),
        (castling, "castling", "castling is legal", lambda board, moves: any(map(board.is_castling, moves))),
        (
            castling,
            "castling-barred",
            "the right is there and the way clear, but castling is illegal",
            _barred,
        ),
        (pawns, "en-passant", "a pawn can capture en passant", lambda board, _: board.has_legal_en_passant()),
        (pawns and royal, "en-passant-barred", "capturing en passant is illegal", _en_passant_barred),
        (pawns, "promotion", "a pawn can promote", lambda _, moves: any(move.promotion for move in moves)),
        (
            not royal,
            "compulsory-capture",
            "a capture is due",
            lambda board, moves: any(map(board.is_capture, moves)),
        ),
        (
            not royal,
            "king-capture",
            "a king can be captured",
            lambda board, moves: _reach(moves) & board.kings,
        ),
        (not royal, "several-kings", "the side to move has more than one king", _several_kings),
        (rules.explosions, "explosion", "a capture would blow up a bystander", _explosion),
        (
            rules.explosions,
            "own-king-in-blast",
            "a capture would blow up the mover's king",
            _own_king_in_blast,
        ),
        (rules.explosions, "touching-kings", "the kings touch, so there is no check", _touching_kings),
        (rules.drops, "drop", "a piece can be dropped", _drop),
        (rules.drops, "drop-blocks-check", "a drop can block a check", _drop_blocks_check),
        (rules.drops, "promoted-capture", "a promoted piece can be taken, as a pawn", _promoted_capture),
        (
            len(rules.royal) == 1,
            "first-rank-double-step",
            "a pawn can step two from rank 1",
            _first_rank_step,
        ),
        (rules.counts_checks, "last-check-due", "the next check wins", _last_check_due),
        (
            rules.goal is Reason.KING_ON_HILL,
            "hill-guarded",
            "the king cannot step to the hill",
            _hill_guarded,
        ),
        (rules.race, "check-barred", "a move is illegal because it gives check", _check_barred),
        (rules.race, "last-chance", "White is home, and Black can still draw", _last_chance),
    ]
    return [Situation(name, words, shows) for applies, name, words, shows in table if applies]


def endings_of(rules: Rules) -> dict[str, str]:
    table = [
        (bool(rules.royal) and not rules.race, Reason.CHECKMATE, "the king is mated"),
        (True, Reason.STALEMATE, "the side to move has no move"),
        (rules.goal is Reason.EXTINCTION, Reason.EXTINCTION, "a side has no pieces"),
        (rules.explosions, Reason.KING_EXPLODED, "a king is blown up"),
        (rules.counts_checks, Reason.THIRD_CHECK, "a side has given three checks"),
        (rules.goal is Reason.KING_ON_HILL, Reason.KING_ON_HILL, "a king has reached the centre"),
        (rules.race, Reason.RACE, "a king has reached the eighth rank"),
        (rules.material_can_run_out, Reason.INSUFFICIENT_MATERIAL, "neither side can win"),
        (not rules.drops, Reason.PROGRESS_CLOCK, "100 plies have passed with no capture or pawn move"),
        (True, Reason.REPETITION, "a position has occurred three times"),
    ]
    return {reason.value: description for applies, reason, description in table if applies}


def _reach(moves: Moves) -> chess.Bitboard:
    return int(chess.SquareSet(move.to_square for move in moves))


def _near_king(board: chess.Board) -> chess.Bitboard:
    king = board.king(board.turn)
    return chess.BB_EMPTY if king is None else chess.BB_KING_ATTACKS[king]


def _pin(board: chess.Board, _: Moves) -> bool:
    return any(
        board.is_pinned(board.turn, square) for square in chess.SquareSet(board.occupied_co[board.turn])
    )


def _barred(board: chess.Board, moves: Moves) -> bool:
    rooks, king = board.castling_rights & board.occupied_co[board.turn], board.king(board.turn)
    if not rooks or king is None:
        return False
    clear = sum(not chess.between(king, rook) & board.occupied for rook in chess.SquareSet(rooks))
    return clear > sum(map(board.is_castling, moves))


def _en_passant_barred(board: chess.Board, _: Moves) -> bool:
    return board.has_pseudo_legal_en_passant() and not board.has_legal_en_passant()


def _several_kings(board: chess.Board, _: Moves) -> bool:
    return len(board.pieces(chess.KING, board.turn)) > 1


def _explosion(board: chess.Board, moves: Moves) -> bool:
    bystanders = board.occupied & ~board.pawns
    return any(
        chess.BB_KING_ATTACKS[move.to_square] & bystanders & ~chess.BB_SQUARES[move.from_square]
        for move in filter(board.is_capture, moves)
    )


def _own_king_in_blast(board: chess.Board, _: Moves) -> bool:
    return any(board.generate_pseudo_legal_captures(to_mask=_near_king(board)))


def _touching_kings(board: chess.Board, _: Moves) -> bool:
    return bool(_near_king(board) & board.kings)


def _drop(board: chess.Board, moves: Moves) -> bool:
    return isinstance(board, CrazyhouseBoard) and any(move.drop for move in moves)


def _drop_blocks_check(board: chess.Board, moves: Moves) -> bool:
    return board.is_check() and _drop(board, moves)


def _promoted_capture(board: chess.Board, moves: Moves) -> bool:
    return bool(board.promoted and board.promoted & _reach(moves))


def _first_rank_step(board: chess.Board, _: Moves) -> bool:
    steps = board.generate_legal_moves(board.pawns & chess.BB_RANK_1, chess.BB_RANK_3)
    return any(steps)


def _last_check_due(board: chess.Board, _: Moves) -> bool:
    return isinstance(board, ThreeCheckBoard) and board.remaining_checks[board.turn] == 1


def _hill_guarded(board: chess.Board, _: Moves) -> bool:
    return bool(_near_king(board) & chess.BB_CENTER) and not any(
        board.generate_legal_moves(board.kings, chess.BB_CENTER)
    )


def _check_barred(board: chess.Board, _: Moves) -> bool:
    return any(map(board.gives_check, chess.Board.generate_legal_moves(board)))


def _last_chance(board: chess.Board, _: Moves) -> bool:
    return bool(board.kings & chess.BB_RANK_8)
