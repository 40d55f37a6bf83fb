"""Games that run into one another. A player that does not draw on chance goes on alike from there."""

from collections.abc import Sequence

from harness.game import Game
from harness.store.records import GameRecord

#: Games are compared for so many plies after their openings. Later, unrelated games meet in bare endings.
COMPARED_PLIES = 20

Played = tuple[GameRecord, Game]


def originals(played: Sequence[Played]) -> dict[int, int]:
    """By the id of each game: that of the first game which it repeats or transposes into, or its own."""
    reached_by: dict[str, int] = {}
    found = {}
    for record, game in played:
        states = game.states[len(record.opening) :][: COMPARED_PLIES + 1]
        positions = [_without_counters(game.referee.fen(state)) for state in states]
        found[record.id] = next((reached_by[each] for each in positions if each in reached_by), record.id)
        for position in positions:
            reached_by.setdefault(position, found[record.id])
    return found


def different(played: Sequence[Played]) -> list[Played]:
    first = originals(played)
    return [(record, game) for record, game in played if first[record.id] == record.id]


def different_pairs(played: Sequence[Played]) -> list[GameRecord]:
    """The games of whole pairs. A pair is a repeat if both its games are those of one earlier pair."""
    by_id = {record.id: record for record, _ in played}
    first, second = (originals([each for each in played if each[0].id % 2 == seat]) for seat in (0, 1))
    pairs: dict[tuple[int, int], int] = {}
    for id_ in first:
        if id_ + 1 in second:
            pairs.setdefault((first[id_], second[id_ + 1]), id_)
    return [by_id[id_ + seat] for id_ in pairs.values() for seat in (0, 1)]


def _without_counters(fen: str) -> str:
    return fen.rsplit(" ", 2)[0]
