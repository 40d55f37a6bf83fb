"""Games for the page: each refereed again, and packed in bundles that are opened one at a time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from harness.game import Game
from harness.report.frames import Frames, packed
from harness.report.text.games import caveat_notes, clipped, opening_text
from harness.rules.lines import Line
from harness.rules.protocol import DRAW, Side, Value
from harness.rules.variant import Variant
from harness.rules.words.results import why_it_ended
from harness.store.records import UNFINISHED, GameRecord
from harness.store.replay import caveat, replay

GAMES_IN_A_BUNDLE = 100

_SCORE = re.compile(r"(cp|mate) (-?\d{1,9})", re.ASCII)
_LENGTHS: dict[str, Callable[[Game], int]] = {
    "plies": lambda game: len(game.moves),
    "turns": lambda game: game.state.turns,
}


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
    return _LENGTHS[game.variant.family.unit](game)


def first_move_number(state: Any) -> int:
    return getattr(state, "fullmove", 1)


def index_games(variant: Variant, records: Sequence[GameRecord]) -> GameIndex:
    """Fails on an illegal move or a wrong result."""
    rows, lengths, bundles, caveats = [], [], [], []
    openings: dict[tuple[Line, str], str] = {}
    for first in range(0, len(records), GAMES_IN_A_BUNDLE):
        frames, details = Frames(variant), []
        for record in records[first : first + GAMES_IN_A_BUNDLE]:
            game = replay(record, variant)
            outcome, key = game.outcome(), (record.opening_line, record.name)
            over = outcome is not None and outcome.reason == record.reason
            caveats.append(caveat(record, game))
            details.append(
                {
                    "first": len(frames),
                    "number": first_move_number(game.states[0]),
                    "given": len(record.opening),
                    "scores": _scores(record, game),
                    "caveat": caveats[-1],
                    "tags": record.tags,
                    "why": why_it_ended(variant, outcome.winner, outcome.reason, game.turn)
                    if over and outcome
                    else "",
                }
            )
            frames.add_game(game, over=over)
            if key not in openings:
                openings[key] = record.name or clipped(opening_text(variant, record.opening_line))
            players = (record.players[side] for side in Side)
            lengths.append(game_length(game))
            ending = game_value(record), record.reason
            rows.append([record.id, *players, len(game.moves), *ending, openings[key], lengths[-1]])
        bundles.append(packed({"frames": frames.columns(), "games": details}))
    return GameIndex(rows, lengths, bundles, caveat_notes(caveats))


def _scores(record: GameRecord, game: Game) -> list[list[Any]]:
    """Ply, unit, score from Red's side, and depth."""
    scores = []
    for search in record.searches:
        if (score := _SCORE.fullmatch(search.score or "")) and 0 < search.ply < len(game.states):
            sign = 1 if game.referee.turn(game.states[search.ply - 1]) is Side.RED else -1
            scores.append([search.ply, score[1], sign * int(score[2]), search.depth])
    return scores
