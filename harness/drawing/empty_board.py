"""The empty board, from the rules: chequers, plain squares, or lines with their palaces and river.

A square has a side of 100, and Red is below.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.rules import Side
from harness.rules.general.geometry import Geometry, geometry
from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza.pieces import (
    CANNON,
    ELEPHANT,
    FERS,
    JANGGI_CANNON,
    KING,
    SHOGI_PAWN,
    SOLDIER,
    WAZIR,
)
from harness.rules.stanza.ruleset import RuleSet

#: The squares along each side of a palace.
_PALACE = 3
_RIVER_WORDS = "楚河漢界"


@dataclass(frozen=True)
class Ground:
    """Its paths turn with the board, and the river's characters do not."""

    #: Thin lines, the thick one around a ruled board, and the dark squares.
    lines: str
    frame: str = ""
    dark: str = ""
    #: The characters halfway up the board, each with its distance from the left.
    river: list[tuple[int, str]] = field(default_factory=list)


def is_ruled(rules: RuleSet) -> bool:
    """Whether the pieces stand on the crossings of lines."""
    return rules.has_generals or bool(rules.diagonal_lines) or _has_river(rules)


def ground(referee: GeneralReferee) -> Ground:
    rules, board = referee.rules, referee.geometry
    if is_ruled(rules):
        return _ruled(referee)
    # The colours of the squares mean nothing in shogi, or where pieces are stones.
    if SHOGI_PAWN in rules.letters or rules.enclosing_drop or not any(map(rules.moves_of, rules.letters)):
        return squares(board.files, board.ranks)
    corners = (_centre(board, at) for at in board.all if not sum(divmod(at, board.files)) % 2)
    dark = "".join(f"M{x - 50} {y - 50}h100v100h-100z" for x, y in corners)
    return Ground(f"M0 0H{100 * board.files}V{100 * board.ranks}H0z", dark=dark)


def squares(files: int, ranks: int) -> Ground:
    across = (f"M0 {100 * rank}H{100 * files}" for rank in range(ranks + 1))
    down = (f"M{100 * file} 0V{100 * ranks}" for file in range(files + 1))
    return Ground("".join([*across, *down]))


def _has_river(rules: RuleSet) -> bool:
    """Soldiers promote halfway up the board, or elephants stop there."""
    board = geometry(rules.files, rules.ranks)
    region = rules.regions.get((Side.RED, ELEPHANT))
    stop = ELEPHANT in rules.letters and region is not None and board.area(region) == board.own_half(Side.RED)
    promote = SOLDIER in rules.letters and 2 * (rules.soldier_promotion_rank - 1) == rules.ranks
    return (stop or promote) and not rules.ranks % 2


def _ruled(referee: GeneralReferee) -> Ground:
    board, river = referee.geometry, _has_river(referee.rules)
    right, bottom = 100 * board.files - 50, 100 * board.ranks - 50
    gap = f"V{50 * board.ranks - 50}m0 100" if river else ""
    ranks = [f"M50 {y}H{right}" for y in range(50, bottom + 1, 100)]
    files = [f"M{x} 50{gap if 50 < x < right else ''}V{bottom}" for x in range(50, right + 1, 100)]
    places = (200, 300, right - 250, right - 150)
    return Ground(
        "".join([*ranks, *files, *_diagonals(referee), *_ticks(referee)]),
        frame=f"M42 42H{right + 8}V{bottom + 8}H42z",
        river=list(zip(places, _RIVER_WORDS, strict=True)) if river and board.files >= 7 else [],
    )


def _diagonals(referee: GeneralReferee) -> Iterator[str]:
    """The lines along which pieces move, and the cross in each palace."""
    board, rules = referee.geometry, referee.rules
    points = set(board.area(rules.diagonal_lines))
    for (_, kind), region in rules.regions.items():
        if kind in (KING, WAZIR, FERS) and kind in rules.letters:
            points |= _cross(board, board.area(region))
    for point in sorted(points):
        for way in (-1, 1):
            if board.shifted(point, way, 1) in points:
                yield "M{} {}l{} -100".format(*_centre(board, point), 100 * way)


def _cross(board: Geometry, area: frozenset[int]) -> set[int]:
    """The corners and the centre of an area, if it spans a palace."""
    files, ranks = {at % board.files for at in area}, {at // board.files for at in area}
    if any(len(lines) != _PALACE or max(lines) - min(lines) >= _PALACE for lines in (files, ranks)):
        return set()
    centre = min(files) + 1 + (min(ranks) + 1) * board.files
    return {centre, *(centre + x + y * board.files for x in (-1, 1) for y in (-1, 1))}


def _ticks(referee: GeneralReferee) -> Iterator[str]:
    """Around the inner points where cannons and soldiers start."""
    board, posted = referee.geometry, referee.pieces.both([CANNON, JANGGI_CANNON, SOLDIER])
    for square, code in enumerate(referee.start().board):
        if code in posted and 0 < square // board.files < board.ranks - 1:
            x, y = _centre(board, square)
            for across in (way for way in (-1, 1) if board.shifted(square, way, 0) is not None):
                yield from (f"M{x + 7 * across} {y + 20 * up}v{-13 * up}h{13 * across}" for up in (-1, 1))


def _centre(board: Geometry, square: int) -> tuple[int, int]:
    rank, file = divmod(square, board.files)
    return 100 * file + 50, 100 * (board.ranks - rank) - 50
