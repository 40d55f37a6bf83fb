"""Scoring a stored game under the other stall rule, with no engine."""

from dataclasses import replace

from msgspec import structs

from harness.errors import HarnessError
from harness.game import Game
from harness.rules import Variant
from harness.rules.variant import STALL_RULES
from harness.store import migrate
from harness.store.records import AGREEMENT, CRASH, RESIGNATION, TIME_OUT, UNFINISHED, GameRecord
from harness.store.replay import replay


def rescored(record: GameRecord, variant: Variant) -> GameRecord:
    """The record as `variant` would have it. One that is right under neither stall rule is returned as it is.

    A dead position may end the game sooner. Going the other way, a game that it ended is left unfinished.
    """
    [other] = (rule for rule in STALL_RULES if rule != variant.stall)
    try:
        stored = replay(record, replace(variant, stall=other))
    except HarnessError:
        return record
    game = Game(variant, record.start)
    for move in stored.moves:
        if game.outcome():
            break
        game.push(move)
    outcome, plies = game.outcome(), len(game.moves)
    if plies == len(record.moves) and (former := migrate.rescored(record, stored, game)):
        return former
    if not outcome and record.reason in (RESIGNATION, TIME_OUT, CRASH, AGREEMENT):
        return record
    judged = structs.replace(
        record,
        opening=record.opening[:plies],
        moves=record.moves[:plies],
        winner=outcome.winner if outcome else None,
        reason=outcome.reason if outcome else UNFINISHED,
        searches=tuple(search for search in record.searches if search.ply <= plies),
    )
    return migrate.marked(judged, variant)
