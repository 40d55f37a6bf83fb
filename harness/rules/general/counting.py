"""The counting rules of makruk and its Cambodian and ASEAN kin, which limit the length of an endgame."""

from harness.rules.general.movement import Movement
from harness.rules.general.pieces import count
from harness.rules.general.position import Count
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import KNIGHT, PAWN, ROOK, SILVER

#: The moves that it may take to mate a bare king, by the first of (kind, how many) that the other side has.
_PIECES_HONOUR = {(ROOK, 2): 8, (ROOK, 1): 16, (SILVER, 2): 22, (KNIGHT, 2): 32, (SILVER, 1): 44}
_ASEAN = {(ROOK, 1): 16, (SILVER, 1): 44, (KNIGHT, 1): 64}
#: The limit when the weaker side has more than its king, and for a bare king against anything less.
_BOARDS_HONOUR = 64
#: In Cambodian chess, a side may count once it is down to so many pieces.
_CAMBODIAN_PIECES = 3


class Counting:
    def __init__(self, movement: Movement) -> None:
        self._rule, self._pieces = movement.rules.counting_rule, movement.pieces
        self._pawns, self._blasts = self._pieces.both([PAWN]), movement.rules.blast_on_capture

    def after(
        self, before: Count | None, board: str, mover: Side, captured: str, *, promoted: bool
    ) -> Count | None:
        """The count once `mover` has made the move that leads to `board`."""
        sizes = {side: count(board, self._pieces.army[side]) for side in Side}
        now, pieces = before and Count(before.limit, before.plies + 1), sum(sizes.values())
        took_the_last_pawn = captured and captured in self._pawns and not count(board, self._pawns)
        counts_at_once = self._rule != "asean" and took_the_last_pawn and sizes[mover] == 1
        if counts_at_once and (limit := self._limit(board, mover)):
            now = Count(2 * limit, 2 * pieces - 1)
        bare = sizes[mover.other] == 1
        if (not now or (bare and (captured or promoted))) and (limit := self._limit(board, mover.other)):
            # A bare king's count begins at the number of pieces on the board.
            now = Count(2 * limit, 2 * pieces if sizes[mover.other] <= 1 and self._rule != "asean" else 0)
        return now

    def shortest(self, board: str) -> int:
        """No count that begins after this position allows fewer plies."""
        limits = _ASEAN if self._rule == "asean" else _PIECES_HONOUR
        moves = min(self._by_material(board, side, limits) or _BOARDS_HONOUR for side in Side)
        moves = min(limits.values()) if count(board, self._pawns) else moves
        pieces = 0 if self._rule == "asean" else sum(count(board, self._pieces.army[side]) for side in Side)
        # Only a bare king's count can be short, and without blasts a move takes one piece at most.
        to_take = min(count(board, self._pieces.army[side]) for side in Side) - 1
        until_bare = 0 if self._blasts else min(2 * to_take - 1, _BOARDS_HONOUR)
        return max(2 * (moves - pieces - (self._rule == "cambodian")), until_bare)

    def _limit(self, board: str, side: Side) -> int:
        """In moves, if `side` may begin to count, and otherwise 0."""
        own, other = (count(board, self._pieces.army[each]) for each in (side, side.other))
        pawns = count(board, self._pawns)
        if self._rule == "asean":
            return 0 if pawns or own > 1 else self._by_material(board, side.other, _ASEAN)
        if self._rule == "makruk":
            may_count = not pawns
        else:
            may_count = own <= _CAMBODIAN_PIECES and not (own <= 1 and pawns)
        if other == 1 or not may_count:
            return 0
        limit = (own <= 1 and self._by_material(board, side.other, _PIECES_HONOUR)) or _BOARDS_HONOUR
        return limit - (self._rule == "cambodian")

    def _by_material(self, board: str, side: Side, limits: dict[tuple[str, int], int]) -> int:
        for (kind, least), limit in limits.items():
            if count(board, self._pieces.of(side, [kind])) >= least:
                return limit
        return 0
