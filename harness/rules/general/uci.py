"""Moves as the engine spells them: `e2e4`, `e7e8q`, `a6a7+`, `N@f3`, `b1c3h`, `e2e4,e4d5`.

A pass is a move to the same square. What the text alone leaves open, `MoveMaker.decode` settles.

>>> from harness.rules.general.geometry import Geometry
>>> Spellings(Geometry(8, 8))["a7a8q"]
Move(origin=48, target=56, action=<Action.PROMOTION: 6>, letter='q', gated=None, wall=None)
"""

import re

from harness.errors import MalformedMoveError, quoted
from harness.rules.general.geometry import Geometry
from harness.rules.general.position import Action, Move
from harness.rules.lazy import Lazy
from harness.rules.stanza.values import FILE_LETTERS

_SQUARE = "[a-l](?:10|[1-9])"
_MOVE = re.compile(
    rf"(?:(?P<origin>{_SQUARE})[-x]?|(?P<dropped>\+?[a-z]?)@)(?P<target>{_SQUARE})"
    rf"=?(?P<suffix>[-+a-z]?)(?:,(?:{_SQUARE})?(?P<wall>{_SQUARE}))?"
)
_SUFFIXES = {"": Action.STEP, "+": Action.TURN_OVER, "-": Action.TURN_BACK}
#: Amazons has a million different moves, so not all are remembered.
_MOST_REMEMBERED = 100_000


class Spellings(dict[str, Move]):
    """The move that each text spells, whatever the position. Raises MalformedMoveError for other text."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        #: The origin and target of each move that places no wall.
        self.ends: dict[str, tuple[int, int]] = Lazy(lambda text: self[text][:2])

    def __missing__(self, text: str) -> Move:
        match, squares = self._match(text), self._geometry.squares
        target, wall = squares[match["target"]], squares.get(match["wall"] or "")
        if match["origin"] is None:
            move = Move(target, target, Action.DROP, match["dropped"] or "p", wall=wall)
        elif match["suffix"].isalpha():
            move = Move(squares[match["origin"]], target, Action.PROMOTION, match["suffix"], wall=wall)
        else:
            action = Action.PASS if match["origin"] == match["target"] else _SUFFIXES[match["suffix"]]
            move = Move(squares[match["origin"]], target, action, wall=wall)
        if len(self) < _MOST_REMEMBERED:
            self[text] = move
        return move

    def find(self, text: str) -> Move | None:
        """None for text that spells no move."""
        try:
            return self[text] if _MOVE.fullmatch(text.lower()) else None
        except MalformedMoveError:
            return None

    def normalised(self, text: str) -> str:
        """A move in any case, with or without `-`, `x` and `=`, in the engine's spelling."""
        match = self._match(text)
        start = match["origin"] or f"{(match['dropped'] or 'p').upper()}@"
        wall = f",{match['target']}{match['wall']}" if match["wall"] else ""
        return start + match["target"] + match["suffix"] + wall

    def _match(self, text: str) -> re.Match[str]:
        board, match = self._geometry, _MOVE.fullmatch(text.strip().lower())
        if match and all(name in board.squares for name in match.group("origin", "target", "wall") if name):
            return match
        raise MalformedMoveError(
            f"{quoted(text)} is not a move. Write two squares, files a to {FILE_LETTERS[board.files - 1]} "
            f"and ranks 1 to {board.ranks}, like {board.names[0]}{board.names[-1]}."
        )
