"""Castling, from any files and with any pieces. The rook lands next to the king, towards the centre."""

from collections.abc import Collection, Iterator

from harness.rules.general.geometry import EMPTY, put
from harness.rules.general.movement import Movement
from harness.rules.general.position import CASTLING, DROP, PASS, Move, Position, Right
from harness.rules.lazy import Lazy
from harness.rules.protocol import Side


class Castling:
    def __init__(self, movement: Movement) -> None:
        self._movement, self._rules, pieces = movement, (rules := movement.rules), movement.pieces
        self.ranks = {side: movement.geometry.on_rank(side, rules.castling_rank) for side in Side}
        kinds = rules.letters.keys()
        self.kings = {side: pieces.of(side, {rules.castling_king[side]} & kinds) for side in Side}
        self.rooks = {side: pieces.of(side, rules.castling_rooks[side] & kinds) for side in Side}
        self.pieces = "".join([*self.kings.values(), *self.rooks.values()])
        self._ways = Lazy(self._way)

    def landings(self, right: Right) -> tuple[int, int]:
        """Where the king and the rook end up."""
        rules, first = self._rules, self.ranks[right.side].start
        if right.rook > right.king:
            return (king := first + rules.castling_kingside_file - 1), king - 1
        return (king := first + rules.castling_queenside_file - 1), king + 1

    def king_path(self, right: Right) -> range:
        """The squares from the king's own to its last."""
        landing = self.landings(right)[0]
        step = 1 if landing > right.king else -1
        return range(right.king, landing + step, step)

    def unobstructed(self, state: Position) -> Iterator[Right]:
        """The mover's rights for which every square on the two pieces' ways is free."""
        for right in state.castling:
            way = self._ways[right] if right.side is state.turn else None
            if way is not None and all(state.board[square] == EMPTY for square in way):
                yield right

    def _way(self, right: Right) -> set[int] | None:
        """The squares that must be free. None if a piece would land off its rank."""
        king, rook = self.landings(right)
        if king not in self.ranks[right.side] or rook not in self.ranks[right.side]:
            return None
        squares = {*self.king_path(right), *range(min(rook, right.rook), max(rook, right.rook) + 1)}
        return squares - {right.king, right.rook}

    def text(self, board: str, right: Right) -> str:
        """The king's move, unless that could be an ordinary one. Then, as in Chess960, it takes its rook."""
        names, landing = self._movement.geometry.names, self.landings(right)[0]
        ambiguous = landing in self._movement.reached(board, board[right.king], right.king)
        return names[right.king] + names[right.rook if self._rules.chess960 or ambiguous else landing]

    def board_after(self, board: str, right: Right) -> str:
        king, rook = self.landings(right)
        cleared = put(put(board, right.king, EMPTY), right.rook, EMPTY)
        return put(put(cleared, king, board[right.king]), rook, board[right.rook])

    def rights_after(
        self, state: Position, move: Move, board: str, removed: Collection[int]
    ) -> tuple[Right, ...]:
        """`board` is the one after the move, which has also taken the pieces on the squares `removed`."""
        if move.action is DROP:
            return self._with_dropped(state, move.target, board)
        touched = {*removed} if move.action is PASS else {move.origin, move.target, *removed}
        if self._rules.flip_enclosed_pieces:
            touched |= {at for at, piece in enumerate(board) if piece != state.board[at]}
        rights = [
            right for right in state.castling if right.king not in touched and right.rook not in touched
        ]
        if move.action is CASTLING and self._rules.opposite_castling:
            return tuple(
                right for right in rights if (right.rook > right.king) != (move.target > move.origin)
            )
        return tuple(rights)

    def _with_dropped(self, state: Position, square: int, board: str) -> tuple[Right, ...]:
        side, rank, rules = state.turn, self.ranks[state.turn], self._rules
        king = rank.start + rules.castling_king_file - 1
        if not (rules.castling_dropped_piece and king in rank and board[king] in self.kings[side]):
            return state.castling
        corners = [at for at in (rank[0], rank[-1]) if board[at] in self.rooks[side] and square in (at, king)]
        return in_order([*state.castling, *(Right(side, king, corner) for corner in corners)])


def in_order(rights: list[Right]) -> tuple[Right, ...]:
    """One for each side and wing, as a FEN lists them."""
    by_letter = {right.letter: right for right in rights}
    return tuple(by_letter[letter] for letter in "KQkq" if letter in by_letter)
