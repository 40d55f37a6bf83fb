"""A position, drawn for a terminal."""

from collections import Counter

from harness.rules.general.movement import Movement
from harness.rules.general.position import Position
from harness.rules.stanza.pieces import SOLDIER
from harness.rules.stanza.values import FILE_LETTERS


def diagram(movement: Movement, state: Position) -> str:
    """Each piece as a FEN has it. A river is drawn where soldiers promote halfway up the board."""
    geometry, pieces, rules = movement.geometry, movement.pieces, movement.rules
    texts = {code: piece.fen for code, piece in pieces.items()}
    rows = [[texts.get(code, code) for code in row] for row in geometry.rows(state.board)]
    width = max(len(cell) for row in rows for cell in row)

    def line(label: object, cells: list[str] | str) -> str:
        return f"{label:>2}  " + " ".join(cell.rjust(width) for cell in cells)

    lines = [line(geometry.ranks - index, row) for index, row in enumerate(rows)]
    if SOLDIER in rules.letters and 2 * (rules.soldier_promotion_rank - 1) == geometry.ranks:
        lines.insert(geometry.ranks // 2, "    " + "~" * ((width + 1) * geometry.files - 1))
    lines.append(line("", FILE_LETTERS[: geometry.files]))
    if rules.has_hands:
        held = [code if number == 1 else f"{number}{code}" for code, number in Counter(state.hand).items()]
        lines.append(f"    In hand: {' '.join(held) or 'nothing'}")
    if state.checks:
        red, black = state.checks
        lines.append(f"    Checks still to give: {rules.sides.red} {red}, {rules.sides.black} {black}")
    if state.count:
        lines.append(f"    Count: {state.count.plies} of {state.count.limit} plies")
    return "\n".join(lines)
