"""Promotion in its three forms: a pawn's in chess, a piece's in shogi (with demotion), and sittuyin's."""

from collections.abc import Iterator

from harness.rules.general.geometry import EMPTY, put
from harness.rules.general.movement import Movement
from harness.rules.general.pieces import count, squares_of
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import KINDS, KING, PAWN


class Promotion:
    def __init__(self, movement: Movement) -> None:
        self._movement, self._rules, self._pieces = movement, (rules := movement.rules), movement.pieces
        self.zones = {side: movement.geometry.area(rules.promotion_region[side]) for side in Side}
        self._pawns = self._pieces.both([PAWN])
        #: The pieces that promote as pawns do in chess.
        self.like_pawns = "".join(
            self._pieces.of(side, {PAWN, *rules.promotion_pawn_types[side]} & rules.letters.keys() - {KING})
            for side in Side
        )
        turning = [code for code, piece in self._pieces.items() if piece.unpromoted and rules.piece_demotion]
        self.promoters = self.like_pawns + "".join([*self._pieces.promoted, *turning])

    def applied(self, board: str, side: Side, moves: list[str]) -> list[str]:
        """The moves, each in every form that it may take."""
        zone, ends, promoters = self.zones[side], self._movement.spellings.ends, self.promoters
        found: list[str] = []
        for move in moves:
            origin, target = ends[move]
            if board[origin] in promoters and (target in zone or origin in zone):
                found += [move + suffix for suffix in self._suffixes(board, side, origin, target)]
            else:
                found.append(move)
        return found

    def _suffixes(self, board: str, side: Side, origin: int, target: int) -> Iterator[str]:
        rules, code = self._rules, board[origin]
        is_pawn = code in self._pawns
        is_in_zone = target in self.zones[side]
        as_pawn = code in self.like_pawns and is_in_zone and not (is_pawn and rules.sittuyin_promotion)
        if as_pawn:
            yield from (rules.letters[kind] for kind in self._choices(board, side))
        turns = []
        if (board[target] != EMPTY or not rules.piece_promotion_on_capture) and (as_pawn or not is_pawn):
            higher = self._pieces.promoted.get(code)
            if higher and (is_pawn or self._has_room(board, side, self._pieces[higher].kind)):
                turns.append("+")
            if rules.piece_demotion and self._pieces[code].unpromoted and not is_pawn:
                turns.append("-")
        yield from turns
        must_turn = turns and rules.mandatory_piece_promotion and not is_pawn
        if not (must_turn or (as_pawn and rules.mandatory_pawn_promotion)):
            yield ""

    def _choices(self, board: str, side: Side) -> list[str]:
        allowed = self._rules.promotion_piece_types[side]
        return [kind for kind in KINDS if kind in allowed and self._has_room(board, side, kind)]

    def _has_room(self, board: str, side: Side, kind: str) -> bool:
        limit = self._rules.promotion_limit.get(kind)
        return not limit or count(board, self._pieces.of(side, [kind])) < limit

    def sittuyin_moves(self, board: str, side: Side) -> Iterator[str]:
        """A pawn in the zone, or the last pawn anywhere, promotes in place or by the new piece's step."""
        movement, names = self._movement, self._movement.geometry.names
        pawns, enemy = squares_of(board, self._pieces.of(side, [PAWN])), self._pieces.army[side.other]
        for origin in [square for square in pawns if square in self.zones[side] or len(pawns) == 1]:
            lifted = put(board, origin, EMPTY)
            for kind in self._choices(board, side):
                code = self._pieces.code(side, kind)
                for target in sorted({origin} | movement.attacked(board, code, origin)):
                    threatens = any(lifted[at] in enemy for at in movement.attacked(lifted, code, target))
                    if lifted[target] == EMPTY and not threatens:
                        yield names[origin] + names[target] + code.lower()
