"""Each legal move as the steps by which a player picks it, so that the page needs no rule of its own.

A step is a place in the grid, a piece in the pocket, or a button. The steps of one move never begin
another's.

>>> by_the_rules(Game("minishogi", "4k/1S3/5/5/K4[P] w"), ["P@b1", "b4b5", "b4b5+"]).paths[:2]
[('P@b1', [{'pocket': 'P'}, 21]), ('b4b5', [6, 1, {'label': 'Just move', 'piece': 'S'}])]
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from harness.errors import MalformedMoveError
from harness.game import Game
from harness.rules import general_referee
from harness.rules.general.geometry import EMPTY, WALL
from harness.rules.general.pieces import coloured, kind_name
from harness.rules.general.position import Action, Move, Right

Step = int | dict[str, str]


class Ways(NamedTuple):
    #: Each move with its steps. Castling may be there twice: to the king's landing, and to its rook.
    paths: list[tuple[str, list[Step]]]
    #: The steps after which only a wall is left to choose, with the grid as it then stands.
    halfway: list[tuple[list[Step], str]]


class _Parts(NamedTuple):
    #: What picks the piece and where it goes. The first is as the move is written.
    routes: list[list[Step]]
    #: The button that tells the move from others with that route.
    choice: dict[str, str]
    wall: list[Step]
    #: Whether no piece goes anywhere, as in a pass or sittuyin's promotion.
    in_place: bool


def by_the_rules(game: Game, moves: Sequence[str]) -> Ways:
    """A choice is asked for only where there is one, or where no square can stand for the move."""
    reader = _Reader(game)
    parts = [reader.parts(move) for move in moves]
    choices: dict[str, set[str]] = {}
    for each in parts:
        choices.setdefault(str(each.routes[0]), set()).add(each.choice["label"])
    paths: list[tuple[str, list[Step]]] = []
    halfway: dict[str, tuple[list[Step], str]] = {}
    for move, ((first, *others), choice, wall, in_place) in zip(moves, parts, strict=True):
        asked: list[Step] = [choice] if in_place or len(choices[str(first)]) > 1 else []
        for route in [first, *(other for other in others if str(other) not in choices)]:
            paths.append((move, [*(begun := route + asked), *wall]))
            if wall and str(begun) not in halfway:
                halfway[str(begun)] = begun, reader.grid_before_the_wall(move)
    # An engine that referees itself may have moves that the general referee cannot tell apart.
    counts = Counter(str(path) for _, path in paths)
    paths = [(move, path if counts[str(path)] == 1 else [*path, {"label": move}]) for move, path in paths]
    return Ways(paths, list(halfway.values()))


class _Reader:
    """It goes by the position's FEN, since the game may have another referee."""

    def __init__(self, game: Game) -> None:
        self._referee = general_referee(game.variant)
        self._state, _ = self._referee.fens.parse(game.fen())

    def parts(self, text: str) -> _Parts:
        try:
            move = self._referee.decode(self._state, text)
            wall: list[Step] = [] if move.wall is None else [self._place(move.wall)]
            in_place = move.origin == move.target and move.action is not Action.DROP
            return _Parts(self._routes(move), self._choice(move), wall, in_place)
        except (MalformedMoveError, KeyError):
            return _Parts([[]], {"label": text}, [], in_place=True)

    def grid_before_the_wall(self, text: str) -> str:
        """The pieces as the move leaves them, among the walls as they were."""
        after = self._referee.play(self._state, text).board.replace(WALL, EMPTY)
        squares = (WALL if old == WALL else new for old, new in zip(self._state.board, after, strict=True))
        return "".join(self._referee.geometry.rows("".join(squares)))

    def _routes(self, move: Move) -> list[list[Step]]:
        referee, state = self._referee, self._state
        if move.action is Action.PASS:
            return [[]]
        if move.action is Action.DROP:
            pocket = {"pocket": coloured(state.turn, move.letter[-1])}
            place = self._place(move.target)
            return [[pocket, place] if referee.rules.has_hands else [place]]
        if move.action is not Action.CASTLING:
            return [list(map(self._place, dict.fromkeys((move.origin, move.target))))]
        castling, right = referee.maker.castling, Right(state.turn, move.origin, move.target)
        written = referee.movement.spellings[castling.text(state.board, right)].target
        targets = dict.fromkeys((written, right.rook, castling.landings(right)[0]))
        return [[self._place(right.king), self._place(target)] for target in targets if target != right.king]

    def _choice(self, move: Move) -> dict[str, str]:
        if move.action is Action.PASS:
            return {"label": "Pass" if move.wall is None else "Put up a wall"}
        if move.gated:
            piece = coloured(self._state.turn, move.gated[0])
            square = self._referee.geometry.names[move.gated[1]]
            return {"label": f"Bring in the {self._name(piece)} on {square}", "piece": piece}
        piece = self._referee.maker.landing_piece(self._state, move)
        labels = {
            Action.DROP: "Drop it promoted" if "+" in move.letter else f"Drop the {self._name(piece)}",
            Action.PROMOTION: f"Promote to {self._name(piece)}",
            Action.TURN_OVER: "Promote",
            Action.TURN_BACK: "Demote",
            Action.CASTLING: "Castle",
        }
        return {"label": labels.get(move.action, "Just move"), "piece": piece}

    def _name(self, piece: str) -> str:
        return kind_name(self._referee.rules, self._referee.pieces[piece].kind)

    def _place(self, square: int) -> int:
        board = self._referee.geometry
        rank, file = divmod(square, board.files)
        return (board.ranks - 1 - rank) * board.files + file
