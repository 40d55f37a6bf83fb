"""What else a capture destroys: the blast of atomic chess, and pieces that turn to stone."""

from harness.rules.general.geometry import EMPTY, WALL, put
from harness.rules.general.movement import Movement
from harness.rules.stanza.pieces import ANY, PAWN


class Blast:
    def __init__(self, movement: Movement) -> None:
        self._rules, self._neighbours, pieces = movement.rules, movement.geometry.neighbours, movement.pieces
        self._immune = EMPTY + WALL + pieces.both(self._rules.blast_immune_types)
        self._immune_bystanders = self._immune + pieces.both([PAWN])
        self._petrifying = pieces.both(self._rules.petrify_on_capture_types - {ANY})

    def destroyed(self, board: str, centre: int, capturer: str) -> list[int]:
        """The squares whose pieces go, once the capturer, promoted or not, stands on `centre`."""
        if not self._rules.blast_on_capture:
            return [centre] if capturer in self._petrifying else []
        around = [at for at in self._neighbours[centre] if board[at] not in self._immune_bystanders]
        return around if board[centre] in self._immune else [centre, *around]

    def board_after(self, board: str, centre: int, destroyed: list[int]) -> str:
        for square in destroyed:
            petrified = (
                board[square] in self._petrifying if square == centre else self._rules.petrify_blast_pieces
            )
            board = put(board, square, WALL if petrified else EMPTY)
        return board
