"""Whether a game looks the same in a mirror beside the board."""

from collections.abc import Iterator
from dataclasses import replace

from harness.rules.general.referee import GeneralReferee
from harness.rules.stanza import betza
from harness.rules.stanza.ruleset import KEYS
from harness.rules.stanza.values import REGION, Region


def is_symmetric(referee: GeneralReferee) -> bool:
    """The start position must be, as well as the moves. Castling seldom is."""
    rules, geometry, start = referee.rules, referee.geometry, referee.start()
    lopsided = rules.wall_or_move or start.castling or rules.castling_dropped_piece
    return (
        not lopsided
        and all(row == row[::-1] for row in geometry.rows(start.board))
        and all(area == set(map(geometry.mirrored, area)) for area in (start.gates, set(start.en_passant)))
        and moves_are_symmetric(referee)
    )


def moves_are_symmetric(referee: GeneralReferee) -> bool:
    """Whether every region and every piece's moves are."""
    rules, geometry = referee.rules, referee.geometry
    strides = [set(betza.parse(rules.moves_of(kind))) for kind in rules.letters]
    return all(
        area == set(map(geometry.mirrored, area)) for area in map(geometry.area, _regions(referee))
    ) and all(each == {replace(one, step=(-one.step[0], one.step[1])) for one in each} for each in strides)


def _regions(referee: GeneralReferee) -> Iterator[Region]:
    rules = referee.rules
    yield from (region for (_, kind), region in rules.regions.items() if kind in rules.letters)
    for field, key in KEYS.items():
        if key.type is REGION:
            yield from getattr(rules, field).values() if key.sides else [getattr(rules, field)]
