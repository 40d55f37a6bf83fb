"""Counting material, for a game that would otherwise be drawn."""

from harness.rules.general.movement import Movement
from harness.rules.general.pieces import count
from harness.rules.general.position import Position
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import HORSE, JANGGI_CANNON, JANGGI_ELEPHANT, ROOK, SOLDIER, WAZIR

JANGGI_POINTS = {ROOK: 13, JANGGI_CANNON: 7, HORSE: 5, JANGGI_ELEPHANT: 3, WAZIR: 3, SOLDIER: 2}
#: What Black is given for moving second.
JANGGI_KOMI = 1.5


def larger_army(movement: Movement, state: Position) -> Side | None:
    red, black = (count(state.board, movement.pieces.army[side]) for side in Side)
    return None if red == black else Side.RED if red > black else Side.BLACK


def smaller_army(movement: Movement, state: Position) -> Side | None:
    larger = larger_army(movement, state)
    return larger and larger.other


def favoured(movement: Movement, state: Position) -> Side | None:
    """Who gets a drawn game under `materialCounting`, if anyone does."""
    match movement.rules.material_counting:
        case "janggi":
            pieces = [movement.pieces[code] for code in state.board if code in movement.pieces]
            red, black = (
                sum(JANGGI_POINTS.get(p.kind, 0) for p in pieces if p.side is side) for side in Side
            )
            return Side.RED if red > black + JANGGI_KOMI else Side.BLACK
        case "unweighted":
            return larger_army(movement, state)
        case "whitedrawodds":
            return Side.RED
        case "blackdrawodds":
            return Side.BLACK
    return None
