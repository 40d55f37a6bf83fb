"""Reading and writing an 8x8 FEN. Whether the position can stand is the business of `faults`.

python-chess and the engine each repair a doubtful FEN in silence, and not alike, so it is read here.

>>> from harness.rules.chessboard.variants import RULES
>>> format_fen(parse_fen("4k3/8/8/8/8/8/8/R3K3 w Q - 0 1 +2+0", RULES["3check"]))
'4k3/8/8/8/8/8/8/R3K3 w Q - 1+3 0 1'
"""

import re

import chess
from chess.variant import CrazyhouseBoard, ThreeCheckBoard

from harness.errors import InputError, quoted
from harness.rules.chessboard.variants import Rules

RANKS = FILES = 8
CHECKS_TO_WIN = 3
#: Each castling right's rook square.
CORNERS = {"K": chess.H1, "Q": chess.A1, "k": chess.H8, "q": chess.A8}
KING_HOMES = {chess.WHITE: chess.E1, chess.BLACK: chess.E8}

FOR_CHESS960 = "For Chess960, add 960 to the variant's name, as in chess960 or atomic960"

_BY_FILE = str.maketrans("HAha", "KQkq")
_SIDES = {**dict.fromkeys(("w", "r", "white", "red"), chess.WHITE), "b": chess.BLACK, "black": chess.BLACK}
_POCKETS = re.compile(r"(.*)\[(.*)\]|((?:[^/]*/){7}[^/]*)/([A-Za-z]*)")
_PIECE_OR_GAP = re.compile(r"[pnbrqkPNBRQK]~?|[1-8]")


def format_fen(board: chess.Board) -> str:
    """As the engine writes it: `~` only in crazyhouse, and an en passant square even for a pinned pawn."""
    return board.fen(en_passant="xfen", promoted=isinstance(board, CrazyhouseBoard))


def parse_fen(text: str, rules: Rules) -> chess.Board:
    """Trailing fields may be missing, except for the counters of three-check."""
    placement, *fields = text.split() or [""]
    board = rules.board_type(None)
    _place_pieces(board, _fill_pockets(board, placement))
    if isinstance(board, ThreeCheckBoard):
        board.remaining_checks[chess.WHITE], board.remaining_checks[chess.BLACK] = _take_checks(fields)
    side, castling, en_passant, *counters = [*fields, *("w", "-", "-", "0", "1")[len(fields) :]]
    if side.lower() not in _SIDES:
        raise InputError(f"the side to move is {quoted(side)}, but must be w or b")
    board.turn = _SIDES[side.lower()]
    board.castling_rights = _parse_castling(castling)
    if en_passant != "-" and en_passant not in chess.SQUARE_NAMES:
        raise InputError(f"the en passant field is {quoted(en_passant)}, but must be a square or -")
    board.ep_square = None if en_passant == "-" else chess.parse_square(en_passant)
    if not re.fullmatch(r"[0-9]{1,4} [0-9]{1,4}", " ".join(counters)):
        raise InputError(
            f"expected two counters up to 9999 at the end, but found {quoted(' '.join(fields[3:]))}"
        )
    board.halfmove_clock, board.fullmove_number = int(counters[0]), max(int(counters[1]), 1)
    if not rules.royal:
        mark_spare_kings(board)
    return board


def mark_spare_kings(board: chess.Board) -> None:
    """python-chess castles only with a side's one unpromoted king, and a FEN need not say which that is."""
    board.promoted = board.kings
    for colour, home in KING_HOMES.items():
        board.promoted &= ~(chess.BB_SQUARES[home] & board.occupied_co[colour])


def _fill_pockets(board: chess.Board, placement: str) -> str:
    """Read pockets written as `[Qn]` or as a ninth rank, and return the rest."""
    match = _POCKETS.fullmatch(placement)
    if not match or (match[3] and not isinstance(board, CrazyhouseBoard)):
        return placement
    if not isinstance(board, CrazyhouseBoard):
        raise InputError("only crazyhouse has pockets")
    held = match[2] or match[4] or ""
    for letter in "" if held == "-" else held:
        if letter not in "pnbrqPNBRQ":
            raise InputError(f"a pocket holds {quoted(letter)}, but can hold only q, r, b, n and p")
        board.pockets[letter.isupper()].add(chess.Piece.from_symbol(letter).piece_type)
    return match[1] or match[3] or ""


def _place_pieces(board: chess.Board, placement: str) -> None:
    ranks = placement.split("/")
    if len(ranks) != RANKS:
        raise InputError(f"a chess FEN has {RANKS} ranks, but this one has {len(ranks)}")
    for number, text in enumerate(reversed(ranks), 1):
        if rest := _PIECE_OR_GAP.sub("", text):
            raise InputError(f"rank {number} has {quoted(rest[0])}, which is no piece. Use k, q, r, b, n, p.")
        tokens = _PIECE_OR_GAP.findall(text)
        widths = [int(token) if token.isdigit() else 1 for token in tokens]
        if sum(widths) != FILES:
            raise InputError(f"rank {number}, {quoted(text)}, does not have {FILES} squares")
        square = (number - 1) * FILES
        for token, width in zip(tokens, widths, strict=True):
            if not token.isdigit():
                board.set_piece_at(square, chess.Piece.from_symbol(token[0]), promoted=token.endswith("~"))
            square += width


def _take_checks(fields: list[str]) -> tuple[int, int]:
    """Remove the counters from `fields`, and return the checks that White and Black have still to give."""
    if len(fields) > 3 and (left := re.fullmatch(r"([0-3])\+([0-3])", fields[3])):
        del fields[3]
        return int(left[1]), int(left[2])
    if fields and (given := re.fullmatch(r"\+([0-3])\+([0-3])", fields[-1])):
        del fields[-1]
        return CHECKS_TO_WIN - int(given[1]), CHECKS_TO_WIN - int(given[2])
    raise InputError(
        "write the checks that each side has still to give, from 0 to 3, after the en passant field, as in "
        "`w - - 3+3 0 1`. Without them python-chess assumes 3+3, and the engine 1+1."
    )


def _parse_castling(text: str) -> chess.Bitboard:
    if text == "-":
        return chess.BB_EMPTY
    rights = text.translate(_BY_FILE)
    if not set(rights) <= set(CORNERS) or len(set(rights)) < len(rights):
        hint = (
            f". {FOR_CHESS960}"
            if re.fullmatch("[A-Ha-hKQkq]+", text) and len(set(rights)) == len(rights)
            else ""
        )
        raise InputError(f"the castling field is {quoted(text)}, but must be - or some of KQkq{hint}")
    return sum(chess.BB_SQUARES[CORNERS[right]] for right in rights)
