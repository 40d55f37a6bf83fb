"""How the pieces move and what they attack, before check, promotion and compulsion have their say."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from sys import intern

from harness.rules.general.geometry import EMPTY, Geometry, geometry
from harness.rules.general.paths import Path, lines_from
from harness.rules.general.pieces import Pieces
from harness.rules.general.uci import Spellings
from harness.rules.lazy import Lazy
from harness.rules.protocol import Side
from harness.rules.stanza.betza import Gait
from harness.rules.stanza.pieces import JANGGI_CANNON
from harness.rules.stanza.ruleset import RuleSet

#: A line of squares outward, each with the text of the move there.
Ray = list[tuple[int, str]]


@dataclass(slots=True)
class Reach:
    """One piece's paths from one square. The common shapes are also set out for a quick loop of their own."""

    origin: int
    paths: list[Path] = field(default_factory=list)
    #: By target: the paths by which it could capture, and those by which it could move to an empty square.
    attacks: dict[int, list[Path]] = field(default_factory=dict)
    quiet: dict[int, list[Path]] = field(default_factory=dict)
    #: Moves and captures alike: (target, text, the one square that blocks it or None).
    leaps: list[tuple[int, str, int | None]] = field(default_factory=list)
    #: With the number of screens that a capture needs: none for a rook, and one for xiangqi's cannon.
    rays: list[tuple[Ray, int]] = field(default_factory=list)
    others: list[tuple[Path, str]] = field(default_factory=list)


class Movement:
    """A rule set with its board, its pieces and their tables. Every mechanism is built on one."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.geometry: Geometry = geometry(rules.files, rules.ranks)
        self.pieces = Pieces(rules)
        self.spellings = Spellings(self.geometry)
        #: By square, and then by piece.
        self.reaches: list[dict[str, Reach]] = [
            Lazy(partial(_tabulate, self, origin=origin)) for origin in self.geometry.all
        ]
        self._armies = {side: [self._own(side, at) for at in self.reaches] for side in Side}
        self._regions = {piece: self.geometry.area(region) for piece, region in rules.regions.items()}
        self._everywhere = frozenset(self.geometry.all)
        #: Whether some piece that has been looked at has two paths to one square.
        self.overlaps = False

    def _own(self, side: Side, reaches: dict[str, Reach]) -> dict[str, Reach | None]:
        """None for whatever else may stand on the square."""
        return Lazy(lambda code: reaches[code] if code in self.pieces.army[side] else None)

    def region(self, code: str) -> frozenset[int]:
        """Where the piece may go."""
        return self._regions.get((self.pieces[code].side, self.pieces[code].kind), self._everywhere)

    def moves(self, board: str, side: Side) -> tuple[list[str], list[str]]:
        """The captures and the quiet moves that `side`'s pieces could make."""
        captures: list[str] = []
        quiet: list[str] = []
        enemy = self.pieces.army[side.other]
        for reach in self.army(board, side):
            for target, move, leg in reach.leaps:
                if leg is None or board[leg] == EMPTY:
                    if board[target] == EMPTY:
                        quiet.append(move)
                    elif board[target] in enemy:
                        captures.append(move)
            for ray, screens in reach.rays:
                onward = iter(ray)
                for target, move in onward:
                    if board[target] == EMPTY:
                        quiet.append(move)
                        continue
                    if not screens and board[target] in enemy:
                        captures.append(move)
                    break
                for target, move in onward if screens else ():
                    if board[target] != EMPTY:
                        if board[target] in enemy:
                            captures.append(move)
                        break
            for path, move in reach.others:
                if board[path.target] == EMPTY:
                    if path.stride.moves and path.is_open(board):
                        quiet.append(move)
                elif board[path.target] in enemy and path.stride.captures and path.is_open(board):
                    captures.append(move)
        if self.overlaps:
            return list(dict.fromkeys(captures)), list(dict.fromkeys(quiet))
        return captures, quiet

    def army(self, board: str, side: Side) -> Iterator[Reach]:
        """The reach of each of `side`'s pieces."""
        return filter(None, map(dict.__getitem__, self._armies[side], board))

    def attackers(self, board: str, side: Side, square: int) -> list[int]:
        """Where `side`'s pieces stand that could capture on `square`."""
        return hitting(self.army(board, side), board, square)

    def comers(self, board: str, side: Side, origins: list[int], target: int) -> list[int]:
        """Those of the squares from which `moves` has a move to `target`."""
        is_quiet, armies, found = board[target] == EMPTY, self._armies[side], []
        for origin in origins if is_quiet or board[target] in self.pieces.army[side.other] else ():
            if reach := armies[origin][board[origin]]:
                for path in (reach.quiet if is_quiet else reach.attacks).get(target, ()):
                    if path.is_open(board):
                        found.append(origin)
                        break
        return found

    def attacked(self, board: str, code: str, origin: int) -> set[int]:
        """The squares on which the piece could capture from `origin`, whoever stands on them."""
        paths = self.reaches[origin][code].paths
        return {path.target for path in paths if path.stride.captures and path.is_open(board)}

    def reached(self, board: str, code: str, origin: int, *, first_moves: bool = True) -> set[int]:
        """The empty squares to which the piece could move from `origin`."""
        paths = [path for path in self.reaches[origin][code].paths if first_moves or not path.stride.initial]
        return {p.target for p in paths if p.stride.moves and board[p.target] == EMPTY and p.is_open(board)}


def hitting(pieces: Iterable[Reach], board: str, square: int) -> list[int]:
    """Where those of the pieces stand that have an open path to capture on `square`."""
    found = []
    for reach in pieces:
        if square in reach.attacks:
            for path in reach.attacks[square]:
                if path.is_open(board):
                    found.append(reach.origin)
                    break
    return found


def _tabulate(movement: Movement, code: str, origin: int) -> Reach:
    piece, names, reach = movement.pieces[code], movement.geometry.names, Reach(origin)
    cannons = movement.pieces.both([JANGGI_CANNON])
    every_line = lines_from(movement.rules, movement.geometry, piece.side, piece.kind, origin, cannons)
    lines = list(filter(None, every_line))
    reach.paths = [path for line in lines for path in line]
    for path in reach.paths:
        if path.stride.captures:
            reach.attacks.setdefault(path.target, []).append(path)
        if path.stride.moves:
            reach.quiet.setdefault(path.target, []).append(path)
    movement.overlaps |= any(len(paths) > 1 for paths in (*reach.quiet.values(), *reach.attacks.values()))

    # Seeded games depend on the order of moves, so a piece is not split between the quick loops and the slow.
    shapes = list(_shapes(lines))
    if any(screens is None for _, screens in shapes):
        reach.others = [(path, names[origin] + names[path.target]) for path in reach.paths]
        return reach
    for line, screens in shapes:
        moves = [(path.target, intern(names[origin] + names[path.target])) for path in line]
        if line[0].stride.reach == 1 and not screens:
            reach.leaps.append((*moves[0], line[0].between[0] if line[0].between else None))
        else:
            reach.rays.append((moves, screens or 0))
    return reach


def _shapes(lines: list[list[Path]]) -> Iterator[tuple[list[Path], int | None]]:
    """Each line with the screens that its captures need, or with None if no quick loop fits it."""
    hops = [line for line in lines if line[0].stride.gait is Gait.HOPPER and not line[0].stride.moves]
    for line in [line for line in lines if line not in hops]:
        stride, targets = line[0].stride, [path.target for path in line]
        unbroken = all(list(path.between) == targets[:place] for place, path in enumerate(line))
        hop = next((hop for hop in hops if [path.target for path in hop] == targets[1:]), None)
        if line[0].screens or not stride.moves:
            yield line, None
        elif stride.captures:
            yield line, 0 if unbroken or (stride.reach == 1 and len(line[0].between) == 1) else None
        elif unbroken and (hop or len(line) == 1):
            hops = [other for other in hops if other is not hop]
            yield line, 1
        else:
            yield line, None
    yield from ((hop, None) for hop in hops)
