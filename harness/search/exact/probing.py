"""Reading tables from Python."""

from typing import Protocol

import numpy as np

from harness.rules import Side
from harness.rules.general.position import Position
from harness.search.core.cursor import Cursor
from harness.search.core.layout import MAX_MOVES, WALL
from harness.search.core.placing import clear_board, put
from harness.search.exact.lookup import arrange, index_of, stored_value
from harness.search.exact.materials import Material
from harness.search.exact.minimax import table_value
from harness.search.exact.shelf import Shelf
from harness.search.jit import compiled
from harness.search.records import Array


class Oracle(Protocol):
    def value(self, box: Array) -> int:
        """That of the position in an array of one, as `layout` writes it, or MISSING."""


def best_move(cursor: Cursor, oracle: Oracle) -> int | None:
    """In a won or lost position: one that leads to the end in a ply less. None if a table is not at hand."""
    value = oracle.value(cursor.box)

    def keeps_the_value(move: int) -> bool:
        undo, _ = cursor.push(move, 0)
        after = oracle.value(cursor.box)
        cursor.pop(move, undo)
        return after == (-value - 1 if value > 0 else -value + 1)

    return next(filter(keeps_the_value, cursor.moves()), None)


@compiled
def _table_value(rules: Array, tables: Array, box: Array, moves: Array) -> int:
    return table_value(rules[0], tables, box[0], moves)


@compiled
def _has_the_entry(rules: Array, tables: Array, own: int, index: int, box: Array) -> bool:
    return arrange(rules[0], tables[own], index, box[0]) and index_of(tables[own], box[0]) == index


@compiled
def _entry_of_board(rules: Array, tables: Array, box: Array, squares: Array, pieces: bytes, turn: int) -> int:
    clear_board(rules[0], box[0], turn)
    for place in range(len(squares)):
        if pieces[place] not in (0, WALL):
            put(rules[0], box[0], pieces[place] & 63, squares[place])
    return stored_value(tables, box[0])


class TableOracle:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._encoder = shelf, (encoder := shelf.materials.encoder)
        self._moves, self._box = np.zeros(4 * MAX_MOVES, np.int64), encoder.blank().base
        self._squares = np.array(encoder.squares)
        self._numbers = {ord(code): number for number, code in encoder.codes.items()}

    def value(self, box: Array) -> int:
        return _table_value(self._encoder.boxed_rules, self._shelf.shapes, box, self._moves)

    def entry(self, state: Position) -> int:
        """What is stored for the board and the turn, with no move made."""
        pieces, turn = state.board.translate(self._numbers).encode(), int(state.turn is Side.BLACK)
        return _entry_of_board(
            self._encoder.boxed_rules, self._shelf.shapes, self._box, self._squares, pieces, turn
        )

    def state_at(self, material: Material, index: int) -> Position | None:
        """None if its pieces overlap, or if another entry stands for the position."""
        given = self._encoder.boxed_rules, self._shelf.shapes, self._shelf.number(material)
        return self._encoder.state(self._box[0]) if _has_the_entry(*given, index, self._box) else None
