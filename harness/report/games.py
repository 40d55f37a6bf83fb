"""Games for the page: each refereed again, and packed in bundles that are opened one at a time."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from harness.errors import HarnessError
from harness.game import Game
from harness.report.frames import Frames, packed
from harness.report.text.games import caveat_notes, clipped, opening_text
from harness.rules import DRAW, Side, Value, Variant
from harness.rules.flip.state import FlipState
from harness.rules.lazy import Lazy
from harness.rules.words.results import why_it_ended
from harness.store.records import UNFINISHED, GameRecord
from harness.store.replay import caveat, replay
from harness.workers.local import LocalWorkers, all_cores, in_order

GAMES_IN_A_BUNDLE = 100
#: It takes about this many moves to repay the start of a process.
MOVES_FOR_A_WORKER = 25_000

_SCORE = re.compile(r"(cp|mate) (-?\d{1,9})", re.ASCII)


@dataclass(frozen=True)
class GameIndex:
    #: For the list of games: id, Red, Black, plies, value, reason, opening and length.
    rows: list[list[Any]] = field(default_factory=list)
    #: In plies, or in turns for flip xiangqi, where a ply is only part of one.
    lengths: list[int] = field(default_factory=list)
    bundles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def game_value(record: GameRecord) -> Value:
    return None if record.reason == UNFINISHED else record.winner or DRAW


def game_length(game: Game) -> int:
    """In its family's unit."""
    return int(game.state.turns) if game.variant.family.unit == "turns" else len(game.moves)


def first_move_number(state: Any) -> int:
    """Where lengths are counted in turns, each turn has a number."""
    return int(state.turns + 1 if isinstance(state, FlipState) else state.fullmove)


def index_games(variant: Variant, records: Sequence[GameRecord]) -> GameIndex:
    """Fails on the first illegal move or wrong result."""
    batches = [records[at : at + GAMES_IN_A_BUNDLE] for at in range(0, len(records), GAMES_IN_A_BUNDLE)]
    jobs = min(all_cores(), len(batches), sum(len(each.moves) for each in records) // MOVES_FOR_A_WORKER)
    rows, bundles, caveats = [], [], []
    results = in_order(LocalWorkers(max(jobs, 1)), partial(_bundle_or_error, variant), batches)
    with closing(results):
        for result in results:
            if isinstance(result, HarnessError):
                raise result
            rows += result.rows
            bundles.append(result.packed)
            caveats += result.caveats
    return GameIndex(rows, [row[-1] for row in rows], bundles, caveat_notes(caveats))


class _Bundle(NamedTuple):
    rows: list[list[Any]]
    packed: str
    caveats: list[str]


def _bundle_or_error(variant: Variant, records: Sequence[GameRecord]) -> _Bundle | HarnessError:
    """An error waits its turn, so that which one is told does not depend on timing."""
    try:
        return _bundle(variant, records)
    except HarnessError as error:
        return error


def _bundle(variant: Variant, records: Sequence[GameRecord]) -> _Bundle:
    frames, rows, details, caveats = Frames(variant), [], [], []
    openings = Lazy(partial(opening_text, variant))
    for record in records:
        game = replay(record, variant)
        outcome, why = game.outcome(), ""
        if outcome and outcome.reason == record.reason:
            why = why_it_ended(variant, outcome.winner, outcome.reason, game.turn)
        caveats.append(caveat(record, game))
        details.append(
            {
                "first": len(frames),
                "number": first_move_number(game.states[0]),
                "given": len(record.opening),
                "scores": _scores(record, game),
                "caveat": caveats[-1],
                "tags": record.tags,
                "why": why,
            }
        )
        frames.add_game(game, over=bool(why))
        players = (record.players[side] for side in Side)
        opening = record.name or clipped(openings[record.opening_line])
        ending = game_value(record), record.reason
        rows.append([record.id, *players, len(game.moves), *ending, opening, game_length(game)])
    return _Bundle(rows, packed({"frames": frames.columns(), "games": details}), caveats)


def _scores(record: GameRecord, game: Game) -> list[list[Any]]:
    """Ply, unit, score from Red's side, and depth."""
    scores = []
    for search in record.searches:
        if (score := _SCORE.fullmatch(search.score or "")) and 0 < search.ply < len(game.states):
            sign = 1 if game.referee.turn(game.states[search.ply - 1]) is Side.RED else -1
            scores.append([search.ply, score[1], sign * int(score[2]), search.depth])
    return scores
