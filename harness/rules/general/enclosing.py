"""Drops that depend on the pieces around, and pieces that change sides: reversi, ataxx and their kin."""

from itertools import takewhile

from harness.rules.general.geometry import DIAGONAL, EMPTY, STRAIGHT, put
from harness.rules.general.movement import Movement
from harness.rules.general.position import Action, Move
from harness.rules.protocol import Side


def drop_squares(movement: Movement, board: str, side: Side, squares: list[int]) -> list[int]:
    """Those of `squares` that `enclosingDrop` allows."""
    rules, geometry, army = movement.rules, movement.geometry, movement.pieces.army
    start = geometry.area(rules.enclosing_drop_start)
    if any(board[square] == EMPTY for square in start):
        return [square for square in squares if square in start]

    def is_open(square: int) -> bool:
        match rules.enclosing_drop:
            case "reversi":
                return bool(_enclosed(movement, board, side, square))
            case "snort":
                return all(board[near] not in army[side.other] for near in geometry.steps(square, STRAIGHT))
            case "top":
                return square < geometry.files or board[square - geometry.files] != EMPTY
            case "anyside":
                return any(_comes_to_rest(movement, board, square, way) for way in STRAIGHT)
        return any(board[near] in army[side] for near in geometry.neighbours[square])

    return [square for square in squares if is_open(square)]


def _comes_to_rest(movement: Movement, board: str, square: int, way: tuple[int, int]) -> bool:
    """Whether a piece that slides in that way from the edge gets as far as the square, and no further."""
    ahead, behind = movement.geometry.shifted(square, *way), movement.geometry.ray(square, -way[0], -way[1])
    return (ahead is None or board[ahead] != EMPTY) and all(board[at] == EMPTY for at in behind)


def _enclosed(movement: Movement, board: str, side: Side, square: int) -> list[int]:
    """The enemy pieces in unbroken lines between the square and a piece of `side`."""
    own, enemy = movement.pieces.army[side], movement.pieces.army[side.other]
    enclosed = []
    for way in STRAIGHT + DIAGONAL:
        line = list(takewhile(lambda at: board[at] in enemy, movement.geometry.ray(square, *way)))
        if line and (end := movement.geometry.shifted(line[-1], *way)) is not None and board[end] in own:
            enclosed += line
    return enclosed


def flipped(movement: Movement, before: str, board: str, side: Side, move: Move) -> str:
    """`board`, on which the move has been made, with the pieces that it wins over."""
    pieces, rule = movement.pieces, movement.rules.flip_enclosed_pieces
    around = movement.geometry.neighbours[move.target]
    if rule == "reversi":
        # The piece still counts on the square that it leaves.
        squares = _enclosed(movement, put(board, move.origin, before[move.origin]), side, move.target)
    elif (
        rule == "ataxx" or move.action is Action.STEP or any(before[at] in pieces.army[side] for at in around)
    ):
        squares = [at for at in around if board[at] in pieces.army[side.other]]
    else:
        squares = []
    for square in squares:
        board = put(board, square, pieces.plain(board[square]).swapcase())
    return board
