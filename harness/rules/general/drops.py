"""Pieces in hand, and where they may be dropped."""

from collections.abc import Iterable

from harness.rules.general import enclosing
from harness.rules.general.geometry import EMPTY
from harness.rules.general.movement import Movement
from harness.rules.general.pieces import count, squares_of
from harness.rules.general.position import Position
from harness.rules.lazy import Lazy
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import ANY, BISHOP, PAWN, ROOK


class Drops:
    def __init__(self, movement: Movement) -> None:
        self._movement, self._rules, self._pieces = movement, movement.rules, movement.pieces
        self._geometry = movement.geometry
        self._ordinary = [code for code, piece in self._pieces.items() if piece.fen == code]
        #: By ordinary piece: where it may be dropped on an empty board.
        self.regions = {code: self._fixed_region(code) for code in self._ordinary}
        self._texts = Lazy(self._texts_of)

    def _fixed_region(self, code: str) -> list[int]:
        rules, geometry, piece = self._rules, self._geometry, self._pieces[code]
        squares = geometry.area(rules.drop_region[piece.side]) & self._movement.region(code)
        first_rank = frozenset(geometry.on_rank(piece.side, 1))
        if piece.kind == PAWN and not rules.promotion_zone_pawn_drops:
            squares -= geometry.area(rules.promotion_region[piece.side])
        if piece.kind == PAWN and not rules.first_rank_pawn_drops:
            squares -= first_rank
        if piece.kind == ROOK and rules.sittuyin_rook_drop:
            squares &= first_rank
        return sorted(squares)

    def held(self, state: Position) -> list[str]:
        """Each different piece in the mover's hand."""
        codes, own = self._ordinary if self._rules.free_drops else state.hand, self._pieces.army[state.turn]
        return [code for code in dict.fromkeys(codes) if code in own]

    def region(self, board: str, code: str) -> list[int]:
        """Where the piece may be dropped, if the square is empty."""
        rules, piece, files = self._rules, self._pieces[code], self._geometry.files
        squares = self.regions[code]
        if piece.kind == rules.drop_no_doubled:
            like = self._pieces.of(piece.side, [piece.kind])
            free = [count(board[file::files], like) < rules.drop_no_doubled_count for file in range(files)]
            squares = [square for square in squares if free[square % files]]
        if rules.enclosing_drop:
            squares = enclosing.drop_squares(self._movement, board, piece.side, squares)
        return squares

    def moves(self, state: Position) -> list[str]:
        board, rules = state.board, self._rules
        moves = []
        for code in self.compulsory(state) or self.held(state):
            squares = [square for square in self.region(board, code) if board[square] == EMPTY]
            if rules.drop_opposite_colored_bishop:
                squares = [square for square in squares if self._suits_the_bishops(state, code, square)]
            for dropped in (code, self._pieces.promoted.get(code) if rules.drop_promoted else None):
                if dropped:
                    texts = self._texts[dropped]
                    moves += [texts[square] for square in squares]
        return moves

    def compulsory(self, state: Position) -> list[str]:
        """The pieces in the mover's hand that must be dropped before any other move, if they can be."""
        if not self._rules.must_drop or self._rules.free_drops:
            return []
        return [
            code for code in self.held(state) if self._rules.must_drop_type in (ANY, self._pieces[code].kind)
        ]

    def _texts_of(self, code: str) -> list[str]:
        return [f"{self._pieces[code].fen.upper()}@{name}" for name in self._geometry.names]

    def _suits_the_bishops(self, state: Position, code: str, square: int) -> bool:
        """Whether the side's bishops can still be shared evenly between the two colours after this drop."""
        board, bishop, files = state.board, self._pieces.code(state.turn, BISHOP), self._geometry.files
        if not bishop:
            return True
        placed = squares_of(board, self._pieces.of(state.turn, [BISHOP]))
        total = len(placed) + state.hand.count(bishop)

        def colours(squares: Iterable[int]) -> list[int]:
            return [(at % files + at // files) % 2 for at in squares]

        if code == bishop:
            return colours(placed).count(*colours([square])) < (total + 1) // 2
        left = colours(
            [*placed, *(at for at in self.region(board, bishop) if board[at] == EMPTY and at != square)]
        )
        return min(left.count(0), left.count(1)) >= total // 2

    def hand_after_taking(self, hand: str, taken: Iterable[str]) -> str:
        """A piece that leaves the board changes sides, and loses its promotion."""
        for code in taken:
            piece = self._pieces[code]
            pawns = self._rules.promotion_pawn_types[piece.side]
            if piece.once_a_pawn and pawns and pawns[-1] in self._rules.letters:
                code = self._pieces.code(piece.side, pawns[-1])
            elif piece.unpromoted and not self._rules.drop_loop:
                code = piece.unpromoted
            hand += self._pieces.plain(code).swapcase()
        return self._pieces.in_order(hand)

    def dropped(self, side: Side, letter: str) -> str:
        """The code of the piece that a drop's letter, such as `n` or `+p`, stands for."""
        code = letter[-1].upper() if side is Side.RED else letter[-1]
        return self._pieces.promoted[code] if letter[0] == "+" else code
