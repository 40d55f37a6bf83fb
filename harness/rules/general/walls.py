"""The wall that goes with a move: an arrow, the duck, or a square that is lost."""

from harness.rules.general.geometry import EMPTY, STRAIGHT, WALL, put
from harness.rules.general.movement import Movement
from harness.rules.general.position import Action, Move
from harness.rules.protocol import Side


class Walls:
    def __init__(self, movement: Movement) -> None:
        self._movement, self._rules, self._geometry = movement, movement.rules, movement.geometry
        self._regions = {side: sorted(self._geometry.area(self._rules.walling_region[side])) for side in Side}

    def completed(self, text: str, move: Move, before: str, board: str, side: Side) -> list[str]:
        """The move with each wall that it may have. `board` shows the piece moved, and no blast yet."""
        names = self._geometry.names
        stem = f"{text},{self._movement.geometry.names[self._movement.spellings[text].target]}"
        if self._rules.wall_or_move and move.action is not Action.PASS:
            return [f"{stem}a1"]  # The engine writes this for a move with no wall.
        free = [square for square in self._regions[side] if board[square] == EMPTY]
        match self._rules.walling_rule:
            case "arrow":
                reached = self._movement.reached(board, before[move.origin], move.target, first_moves=False)
                free = [square for square in free if square in reached]
            case "past":
                free = [square for square in free if square == move.origin]
            case "edge":
                free = [square for square in free if self._is_at_an_edge(board, square)]
        return [stem + names[square] for square in free]

    def _is_at_an_edge(self, board: str, square: int) -> bool:
        around = self._geometry.steps(square, STRAIGHT)
        return len(around) < len(STRAIGHT) or any(board[near] == WALL for near in around)

    def board_after(self, board: str, square: int) -> str:
        return put(board.replace(WALL, EMPTY) if self._rules.walling_rule == "duck" else board, square, WALL)
