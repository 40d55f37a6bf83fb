"""Scoring a stored game under the other stall rule, with no engine."""

from dataclasses import replace

from harness.errors import HarnessError
from harness.game import Game
from harness.rules.protocol import Reason
from harness.rules.variant import STALL_RULES, Variant
from harness.store.migrate import outcome_without_chasing, rests_on_chasing, was_ruled_otherwise
from harness.store.records import (
    AGREEMENT,
    CRASH,
    RESIGNATION,
    TIME_OUT,
    UNFINISHED,
    GameRecord,
    has_former_ruling,
    replay,
)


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
    if plies == len(record.moves) and has_former_ruling(record, stored):
        stalled = outcome_without_chasing(game) if record.reason == Reason.REPETITION else None
        return replace(record, winner=stalled.winner) if stalled else record
    if not outcome and record.reason in (RESIGNATION, TIME_OUT, CRASH, AGREEMENT):
        return record
    return replace(
        record,
        opening=record.opening[:plies],
        moves=record.moves[:plies],
        winner=outcome.winner if outcome else None,
        reason=outcome.reason if outcome else UNFINISHED,
        chases_judged=bool(outcome and rests_on_chasing(variant, outcome.reason)),
        book_rulings=bool(outcome and was_ruled_otherwise(variant, outcome.reason)),
        searches=tuple(search for search in record.searches if search.ply <= plies),
    )
