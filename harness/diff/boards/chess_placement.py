"""Random 8x8 positions, steered toward what random games seldom reach."""

from random import Random

import chess
from chess.variant import CrazyhouseBoard, ThreeCheckBoard

from harness.rules.chessboard.faults import could_castle, faults
from harness.rules.chessboard.fen import CORNERS, FILES, KING_HOMES, format_fen, mark_spare_kings
from harness.rules.chessboard.referee import CLOCK_LIMIT
from harness.rules.chessboard.variants import Rules

#: How many positions to try in search of one in which the side to move is stuck.
ENDING_ATTEMPTS = 25
_KINDS = (chess.PAWN, chess.PAWN, chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)
_EDGE = chess.BB_BACKRANKS | chess.BB_FILE_A | chess.BB_FILE_H


def random_fen(rules: Rules, rng: Random) -> str:
    theme = rng.choice(("open", "open", "castling", "en passant", "promotion", "crowd", "bare", "ending"))
    for _ in range(ENDING_ATTEMPTS):
        board = _possible_board(rules, rng, theme)
        if theme != "ending" or not any(board.generate_legal_moves()):
            break
    return format_fen(board)


def _possible_board(rules: Rules, rng: Random, theme: str) -> chess.Board:
    while True:
        board = _Sketch(rules, rng).draw(theme)
        if not faults(board, rules):
            return board


class _Sketch:
    """A board being filled in. The result may be impossible."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self.rules, self.rng = rules, rng
        self.board = rules.board_type(None)
        self.board.turn = self.mover = rng.choice(chess.COLORS)
        self.free = chess.BB_ALL

    def draw(self, theme: str) -> chess.Board:
        rng, rules = self.rng, self.rules
        if theme == "castling" and rules.castling:
            self._castling()
        elif theme == "en passant" and rules.pawns:
            self._en_passant()
        elif theme == "promotion":
            for colour, rank in ((chess.WHITE, chess.BB_RANK_7), (chess.BLACK, chess.BB_RANK_2)):
                self._put(chess.PAWN, colour, rank)
        elif theme == "ending":
            self._ending()
        if theme == "bare":
            self._bare()
        elif theme != "ending":
            self._armies(self._patch() if theme == "crowd" else chess.BB_ALL)
        self._counters(pockets=theme not in ("bare", "ending") or rng.random() < 0.3)
        return self.board

    def _put(self, kind: chess.PieceType, colour: chess.Color, region: chess.Bitboard = chess.BB_ALL) -> None:
        """Add a piece if there is room for it, and if it is not one king too many."""
        rules, board = self.rules, self.board
        if (
            kind == chess.KING
            and rules.royal
            and (colour not in rules.royal or board.king(colour) is not None)
        ):
            return
        if kind == chess.PAWN:
            region &= rules.pawn_squares(colour)
        if squares := list(chess.scan_forward(region & self.free)):
            square = self.rng.choice(squares)
            promoted = rules.drops and kind not in (chess.PAWN, chess.KING) and self.rng.random() < 0.2
            board.set_piece_at(square, chess.Piece(kind, colour), promoted=promoted)
            self.free &= ~chess.BB_SQUARES[square]

    def _kings(self, region: chess.Bitboard = chess.BB_ALL) -> None:
        if self.rules.race and self.rng.random() < 0.4:
            region = chess.BB_RANK_7 | chess.BB_RANK_8
        for colour in self.rules.royal:
            self._put(chess.KING, colour, region)

    def _armies(self, region: chess.Bitboard) -> None:
        rng = self.rng
        self._kings(region)
        kinds = _KINDS if self.rules.royal else (*_KINDS, chess.KING)
        for _ in range(rng.choice((1, 2, 3, 5, 8, 14, 24))):
            self._put(rng.choice(kinds), rng.choice(chess.COLORS), region)

    def _patch(self, centre: chess.Square | None = None) -> chess.Bitboard:
        """The squares within two steps of `centre`, or of a random square."""
        centre = self.rng.choice(chess.SQUARES) if centre is None else centre
        patch = chess.BB_EMPTY
        for square in chess.scan_forward(chess.BB_KING_ATTACKS[centre]):
            patch |= chess.BB_KING_ATTACKS[square]
        return patch

    def _castling(self) -> None:
        for right in self.rng.sample(list(CORNERS), self.rng.randint(1, len(CORNERS))):
            colour = right.isupper()
            self._put(chess.KING, colour, chess.BB_SQUARES[KING_HOMES[colour]])
            self._put(chess.ROOK, colour, chess.BB_SQUARES[CORNERS[right]])
            if could_castle(self.board, right):
                self.board.castling_rights |= chess.BB_SQUARES[CORNERS[right]]

    def _en_passant(self) -> None:
        """A double step beside an enemy pawn, just made or about to be, and often a pin to go with it."""
        rng, stepper = self.rng, not self.mover
        rank, forward = (chess.BB_RANK_4, FILES) if stepper == chess.WHITE else (chess.BB_RANK_5, -FILES)
        target = rng.choice(list(chess.scan_forward(rank)))
        passed, origin = target - forward, target - 2 * forward
        made = rng.random() < 0.6
        self._put(chess.PAWN, stepper, chess.BB_SQUARES[target if made else origin])
        self.free &= ~int(chess.SquareSet((origin, passed, target)))
        for _ in range(rng.randint(1, 2)):
            self._put(chess.PAWN, self.mover, rank & chess.BB_KING_ATTACKS[target])
        if rng.random() < 0.6:
            self._line_up(rng.choice(list(chess.scan_forward(self.board.pawns))))
        if made:
            self.board.ep_square = passed
        else:
            self.board.turn = stepper

    def _line_up(self, square: chess.Square) -> None:
        """The mover's king on one side of `square`, and an enemy slider on the other."""
        neighbour = self.rng.choice(list(chess.scan_forward(chess.BB_KING_ATTACKS[square])))
        line, below = chess.ray(square, neighbour), chess.BB_SQUARES[square] - 1
        near, far = self.rng.sample((line & below, line & ~below), 2)
        self._put(chess.KING, self.mover, near)
        self._put(self.rng.choice((chess.BISHOP, chess.ROOK, chess.QUEEN)), not self.mover, far)

    def _ending(self) -> None:
        """A king hemmed in at the edge, or a few pawns with the enemy in front of them."""
        rng, enemy = self.rng, not self.mover
        if self.mover in self.rules.royal and rng.random() < 0.9:
            home = rng.choice(list(chess.scan_forward(rng.choice((chess.BB_CORNERS, _EDGE)))))
            self._put(chess.KING, self.mover, chess.BB_SQUARES[home])
            for _ in range(rng.randint(1, 4)):
                self._put(rng.choice(_KINDS), enemy, self._patch(home))
        else:
            for _ in range(rng.randint(0, 3)):
                self._put(chess.PAWN, self.mover)
            ahead = chess.shift_up if self.mover == chess.WHITE else chess.shift_down
            for square in chess.scan_forward(ahead(self.board.pawns)):
                self._put(rng.choice(_KINDS), enemy, chess.BB_SQUARES[square])
            for _ in range(rng.randint(0, 2)):
                self._put(rng.choice(_KINDS), enemy)
        for colour in (enemy,) if self.rules.explosions and self.board.pawns else self.rules.royal:
            self._put(chess.KING, colour)

    def _bare(self) -> None:
        self._kings()
        for colour in chess.COLORS:
            for _ in range(self.rng.randint(colour not in self.rules.royal, 1)):
                self._put(self.rng.choice((chess.BISHOP, chess.BISHOP, chess.KNIGHT, chess.ROOK)), colour)

    def _counters(self, *, pockets: bool) -> None:
        board, rng = self.board, self.rng
        if board.ep_square is None and rng.random() < 0.15:
            board.halfmove_clock = CLOCK_LIMIT + rng.randint(-4, 1)
            board.fullmove_number = CLOCK_LIMIT
        if not self.rules.royal:
            mark_spare_kings(board)
        if isinstance(board, ThreeCheckBoard):
            for colour in chess.COLORS:
                board.remaining_checks[colour] = rng.randint(1, 3)
        if isinstance(board, CrazyhouseBoard) and pockets:
            for _ in range(rng.randint(0, 5)):
                board.pockets[rng.choice(chess.COLORS)].add(rng.choice(_KINDS))
