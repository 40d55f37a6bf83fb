"""Lines, squares and chains of pieces. Only the side that has just moved is looked at."""

from itertools import product, takewhile

from harness.rules.general.movement import Movement
from harness.rules.general.pieces import squares_of
from harness.rules.general.position import Position
from harness.rules.protocol import Outcome, Reason, Side
from harness.rules.stanza.pieces import ANY


class Connections:
    def __init__(self, movement: Movement) -> None:
        self._rules, self._geometry = (rules := movement.rules), movement.geometry
        kinds = {ANY} if rules.connect_piece_types is None else rules.connect_piece_types - {ANY}
        self._codes = {side: movement.pieces.of(side, kinds) for side in Side}
        counted = {(1, 0): rules.connect_horizontal, (0, 1): rules.connect_vertical}
        counted |= dict.fromkeys([(1, 1), (1, -1)], rules.connect_diagonal)
        self._ways = [way for way, counts in counted.items() if counts]
        regions = rules.connect_region1, rules.connect_region2
        self._ends = {side: [self._geometry.area(region[side]) for region in regions] for side in Side}

    def outcome(self, state: Position) -> Outcome | None:
        side = state.turn.other
        held = set(squares_of(state.board, self._codes[side]))
        if self._has_a_line(held) or self._has_a_square(held) or self._has_a_chain(held, *self._ends[side]):
            return Outcome(self._rules.connect_value.winner(side), Reason.CONNECTION)
        return None

    def _has_a_line(self, held: set[int]) -> bool:
        unbroken, scattered = self._rules.connect_n, self._rules.collinear_n
        for square, way in product(held, self._ways) if unbroken or scattered else ():
            line = [True, *(at in held for at in self._geometry.ray(square, *way))]
            if 0 < unbroken <= len(list(takewhile(bool, line))) or 0 < scattered <= sum(line):
                return True
        return False

    def _has_a_square(self, held: set[int]) -> bool:
        offsets = list(product(range(self._rules.connect_nxn), repeat=2))
        return bool(offsets) and any(
            all(self._geometry.shifted(corner, *by) in held for by in offsets) for corner in held
        )

    def _has_a_chain(self, held: set[int], start: frozenset[int], end: frozenset[int]) -> bool:
        ways = (*self._ways, *((-x, -y) for x, y in self._ways))
        seen = frontier = held & start
        while frontier:
            linked = held & {near for square in frontier for near in self._geometry.steps(square, ways)}
            if linked & end:
                return True
            frontier = linked - seen
            seen = seen | linked
        return False
