"""How the pieces move and what they attack, before check and compulsion have their say."""

from collections.abc import Iterator

from harness.rules.protocol import Side
from harness.rules.xiangqi.board import (
    ADVISOR,
    ARMIES,
    CANNON,
    CHARIOT,
    ELEPHANT,
    EMPTY,
    EVERYWHERE,
    GENERAL,
    HORSE,
    MOVES,
    NAMES,
    OWN_HALF,
    SOLDIER,
    letter,
    owner,
    put,
    shifted,
)
from harness.rules.xiangqi.switches import Switches

STRAIGHT = ((0, 1), (1, 0), (-1, 0), (0, -1))
DIAGONAL = ((1, 1), (-1, 1), (1, -1), (-1, -1))

#: (files, ranks) to the right and up.
Offset = tuple[int, int]


def _leaps(piece: str, origin: int) -> Iterator[tuple[Offset, Offset | None]]:
    """Each way for a piece that does not slide: where it lands, and the square that blocks it."""
    kind, side = piece.lower(), owner(piece)
    if kind == GENERAL:
        yield from ((step, None) for step in STRAIGHT)
    elif kind == ADVISOR:
        yield from ((step, None) for step in DIAGONAL)
    elif kind == ELEPHANT:
        yield from (((2 * x, 2 * y), (x, y)) for x, y in DIAGONAL)
    elif kind == HORSE:
        for x, y in STRAIGHT:
            yield (2 * x + y, 2 * y + x), (x, y)
            yield (2 * x - y, 2 * y - x), (x, y)
    elif kind == SOLDIER:
        yield (0, 1 if side is Side.RED else -1), None
        if origin not in OWN_HALF[side]:
            yield (1, 0), None
            yield (-1, 0), None


def _ray(origin: int, direction: Offset) -> Iterator[int]:
    square = shifted(origin, *direction)
    while square is not None:
        yield square
        square = shifted(square, *direction)


def _sight(origin: int, direction: Offset) -> tuple[slice, list[int]]:
    squares = list(_ray(origin, direction))
    step = squares[0] - origin
    stop = squares[-1] + step
    return slice(squares[0], stop if stop >= 0 else None, step), squares


_ALL = sorted(EVERYWHERE)
#: For each square, its four straight lines outward, as (square, text of the move there).
RAYS = [[[(to, NAMES[at] + NAMES[to]) for to in _ray(at, way)] for way in STRAIGHT] for at in _ALL]
#: The same lines, as (the slice of the board that reads along one, its squares).
SIGHTS = [[_sight(at, way) for way in STRAIGHT if shifted(at, *way) is not None] for at in _ALL]
NEIGHBOURS = [[near for way in STRAIGHT + DIAGONAL if (near := shifted(at, *way)) is not None] for at in _ALL]
_SNIPERS = {side: [letter(side, kind) for kind in (CHARIOT, CANNON, GENERAL)] for side in Side}


class Movement:
    """The moves of one rule set, looked up in tables that are built once."""

    def __init__(self, switches: Switches) -> None:
        self._switches = switches
        #: By piece and origin: (target, blocking square, move text).
        self.leaps: dict[str, list[list[tuple[int, int | None, str]]]] = {}
        #: By attacking side and target: (origin, piece, blocking square).
        self._leaps_onto: dict[Side, list[list[tuple[int, str, int | None]]]] = {}
        for side in Side:
            self._leaps_onto[side] = [[] for _ in _ALL]
            for piece in ARMIES[side]:
                if piece.lower() not in (CHARIOT, CANNON):
                    self.leaps[piece] = [self._tabulate(piece, origin) for origin in _ALL]
        self._sliders_fenced = any(switches.region(piece) != EVERYWHERE for piece in "RrCc")

    def _tabulate(self, piece: str, origin: int) -> list[tuple[int, int | None, str]]:
        leaps = []
        for offset, blocker in _leaps(piece, origin):
            target = shifted(origin, *offset)
            if target is not None and target in self._switches.region(piece):
                gate = shifted(origin, *blocker) if blocker else None
                leaps.append((target, gate, NAMES[origin] + NAMES[target]))
                self._leaps_onto[owner(piece)][target].append((origin, piece, gate))
        return leaps

    def moves(self, board: str, side: Side) -> tuple[list[str], list[str]]:
        """The captures and the quiet moves that `side`'s pieces could make."""
        captures: list[str] = []
        quiet: list[str] = []
        own = ARMIES[side]
        for origin, piece in enumerate(board):
            if piece not in own:
                continue
            if piece in self.leaps:
                for target, gate, move in self.leaps[piece][origin]:
                    if board[target] not in own and (gate is None or board[gate] == EMPTY):
                        (quiet if board[target] == EMPTY else captures).append(move)
                continue
            screens_needed = 1 if piece in "Cc" else 0
            for ray in RAYS[origin]:
                screens = 0
                for target, move in ray:
                    if board[target] == EMPTY:
                        if not screens:
                            quiet.append(move)
                    elif screens < screens_needed:
                        screens += 1
                    else:
                        if board[target] not in own:
                            captures.append(move)
                        break
        if self._sliders_fenced:
            return self._inside_regions(board, captures), self._inside_regions(board, quiet)
        return captures, quiet

    def _inside_regions(self, board: str, moves: list[str]) -> list[str]:
        return [move for move in moves if MOVES[move][1] in self._switches.region(board[MOVES[move][0]])]

    def after(self, board: str, move: str) -> str:
        """The board once `move` is made."""
        origin, target = MOVES[move]
        exploded = self._switches.blast and board[target] != EMPTY
        board = put(put(board, target, board[origin]), origin, EMPTY)
        if exploded:
            for square in (target, *NEIGHBOURS[target]):
                if board[square].lower() not in self._switches.blast_immune:
                    board = put(board, square, EMPTY)
        return board

    def exposed(self, board: str, side: Side) -> bool:
        """Whether `side`'s general could be captured, or faces the other one where that is forbidden."""
        square = board.find(letter(side, GENERAL))
        if square < 0:
            return False
        enemy = side.other
        for origin, piece, gate in self._leaps_onto[enemy][square]:
            if board[origin] == piece and (gate is None or board[gate] == EMPTY):
                return True
        chariot, cannon, general = _SNIPERS[enemy]
        for sight, _ in SIGHTS[square]:
            seen = board[sight].replace(EMPTY, "")
            if seen[:1] == general and self._switches.flying_general:
                return True
            if seen[:1] == chariot and square in self._switches.region(chariot):
                return True
            if seen[1:2] == cannon and square in self._switches.region(cannon):
                return True
        return False

    def delicate_squares(self, board: str, side: Side) -> set[int]:
        """Where a move must start or end if it is to expose a general that is now safe.

        These are the general's own square, the leg or eye of a piece that aims at it, and each line
        on which one piece more or less would give a chariot, cannon or general a shot.
        """
        square = board.find(letter(side, GENERAL))
        if square < 0:
            return set()
        enemy, delicate = side.other, {square}
        for origin, piece, gate in self._leaps_onto[enemy][square]:
            if board[origin] == piece and gate is not None:
                delicate.add(gate)
        chariot, cannon, general = _SNIPERS[enemy]
        for sight, squares in SIGHTS[square]:
            seen = board[sight].replace(EMPTY, "")
            if seen[1:2] in (chariot, general) or cannon in seen[:3]:
                delicate.update(squares)
        return delicate
