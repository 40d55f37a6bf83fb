"""The paths that a piece has from a square, whatever stands on the board."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from harness.rules.general.geometry import DIAGONAL, EMPTY, FORWARD, Geometry
from harness.rules.protocol import Side
from harness.rules.stanza import betza
from harness.rules.stanza.betza import UNLIMITED, Gait, Stride
from harness.rules.stanza.pieces import JANGGI_CANNON, KING, PAWN, ROOK, SOLDIER, WAZIR
from harness.rules.stanza.ruleset import RuleSet

#: What the diagonal lines of a palace add to a piece's moves.
_ALONG_THE_LINES = {
    WAZIR: [Stride(step) for step in DIAGONAL],
    SOLDIER: [Stride(step) for step in DIAGONAL if step[1] > 0],
    ROOK: [Stride(step, reach=UNLIMITED) for step in DIAGONAL],
    JANGGI_CANNON: [Stride(step, Gait.HOPPER, UNLIMITED) for step in DIAGONAL],
}


class Path(NamedTuple):
    """One way to one square."""

    target: int
    between: tuple[int, ...]
    stride: Stride
    #: How many of the squares between must be occupied.
    screens: int = 0
    #: The pieces that it may neither pass over nor take.
    barred: str = ""

    def is_open(self, board: str) -> bool:
        if not self.screens:
            for square in self.between:  # noqa: SIM110  The loop is three times as fast as all().
                if board[square] != EMPTY:
                    return False
            return True
        passed = [square for square in self.between if board[square] != EMPTY]
        if len(passed) != 1 or board[passed[0]] in self.barred or board[self.target] in self.barred:
            return False
        return self.stride.gait is not Gait.GRASSHOPPER or passed[0] == self.between[-1]


def lines_from(
    rules: RuleSet, geometry: Geometry, side: Side, kind: str, origin: int, cannons: str
) -> Iterator[list[Path]]:
    """The paths in each direction, nearest first. `cannons` holds the codes of the janggi cannons."""
    region, here = rules.regions.get((side, kind)), _coordinates(geometry, origin)
    barred = cannons if kind == JANGGI_CANNON else ""
    ways = [(stride, region) for stride in _strides(rules, geometry, side, kind, origin)]
    if here in rules.diagonal_lines:
        like = rules.king_type if kind == KING and KING not in rules.betza else kind
        lines = rules.diagonal_lines & (region or rules.diagonal_lines)
        ways += [(_facing(side, stride), lines) for stride in _ALONG_THE_LINES.get(like, ())]
    for stride, allowed in ways:
        paths = _paths(geometry, origin, stride, barred)
        yield [path for path in paths if allowed is None or _coordinates(geometry, path.target) in allowed]
    if kind == PAWN:
        yield from _long_steps(rules, geometry, side, origin)


def _coordinates(geometry: Geometry, square: int) -> tuple[int, int]:
    return square % geometry.files, square // geometry.files


def _facing(side: Side, stride: Stride) -> Stride:
    return stride if side is Side.RED else replace(stride, step=(-stride.step[0], -stride.step[1]))


def _strides(rules: RuleSet, geometry: Geometry, side: Side, kind: str, origin: int) -> list[Stride]:
    strides = betza.parse(rules.moves_of(kind))
    if kind == SOLDIER and geometry.rank(side, origin) < rules.soldier_promotion_rank:
        strides = strides[:1]
    unmoved = _coordinates(geometry, origin) in rules.double_step_region[side]
    turned = [_facing(side, stride) for stride in strides if unmoved or not stride.initial]
    # Seeded games depend on the order of moves: steps that Black shares with Red come last, in Red's order.
    return sorted(turned, key=lambda stride: strides.index(stride) if stride in strides else -1)


def _paths(geometry: Geometry, origin: int, stride: Stride, barred: str) -> Iterator[Path]:
    squares = list(geometry.ray(origin, *stride.step))[: stride.reach]
    screens = int(stride.gait in (Gait.HOPPER, Gait.GRASSHOPPER))
    for distance, target in list(enumerate(squares))[screens:]:
        between = _legs(geometry, origin, stride) if stride.gait is Gait.LAME else tuple(squares[:distance])
        yield Path(target, between, stride, screens, barred)


def _legs(geometry: Geometry, origin: int, stride: Stride) -> tuple[int, ...]:
    """A lame leaper goes straight for as long as it must, and then diagonally."""
    files, ranks = stride.step
    straight = abs(abs(files) - abs(ranks))
    diagonal = (files > 0) - (files < 0), (ranks > 0) - (ranks < 0)
    ahead = (diagonal[0], 0) if abs(files) > abs(ranks) else (0, diagonal[1])
    legs = [origin]
    for x, y in [ahead] * straight + [diagonal] * min(abs(files), abs(ranks)):
        legs.append(legs[-1] + x + y * geometry.files)
    return tuple(legs[1:-1])


def _long_steps(rules: RuleSet, geometry: Geometry, side: Side, origin: int) -> Iterator[list[Path]]:
    """A pawn's double and triple steps, on which it keeps to its region all the way."""
    region = rules.regions.get((side, PAWN))
    for length, regions in ((2, rules.double_step_region), (3, rules.triple_step_region)):
        ahead = list(geometry.ray(origin, 0, FORWARD[side]))[:length]
        inside = region is None or all(_coordinates(geometry, square) in region for square in ahead)
        if len(ahead) == length and inside and _coordinates(geometry, origin) in regions[side]:
            stride = Stride((0, length * FORWARD[side]), Gait.LAME, captures=False, initial=True)
            yield [Path(ahead[-1], tuple(ahead[:-1]), stride)]


@cache
def quiet_targets(
    geometry: Geometry, moves: str, side: Side, origin: int, *, initial: bool = False
) -> frozenset[int]:
    """Where a Betza string's quiet moves point, or with `initial` those marked `i`, in any region."""
    strides = [_facing(side, each) for each in betza.parse(moves) if each.moves and each.initial == initial]
    return frozenset(at for each in strides for at in list(geometry.ray(origin, *each.step))[: each.reach])
