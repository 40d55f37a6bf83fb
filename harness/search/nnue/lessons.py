"""What a net can learn from an engine's game: its positions, with their scores and the result."""

import math
from dataclasses import dataclass

import numpy as np

from harness.rules import Line, RefereedGame, Side, Variant, general_states
from harness.search.nnue.inputs import nnue_inputs
from harness.search.records import Array
from harness.store import records
from harness.store.records import GameRecord

#: The endings that say nothing of the position.
_CUT_SHORT = (records.UNFINISHED, records.TIME_OUT, records.CRASH)


@dataclass(frozen=True)
class Lesson:
    #: One for each ply after the opening. They have no targets yet.
    samples: Array
    #: The mover's. A mate is infinite, and a move that was not searched has NaN.
    centipawns: Array
    #: The share of the pieces that are on the board.
    fullness: Array
    #: 1, 0 or -1, for the side to move at the end.
    result: int
    #: The names of Red and Black.
    players: tuple[str, str]

    @property
    def results(self) -> Array:
        """The score that each sample's mover got, from 0 to 1."""
        return (1 + self.result * (-1) ** np.arange(len(self.samples), 0, -1)) / 2


def lesson(record: GameRecord, variant: Variant) -> Lesson:
    """The referee must have accepted the game."""
    inputs, game = (
        nnue_inputs(variant),
        RefereedGame.from_legal_line(variant, Line(record.start, record.moves)),
    )
    first = len(record.moves if record.reason in _CUT_SHORT else record.opening)
    *states, last = general_states(game)[first:]
    samples, scores = inputs.samples(states), {each.ply: each.score for each in record.searches}
    # Where a capture is best or is due, the value turns on tactics that a net cannot see.
    samples["is_quiet"] = [
        inputs.is_used(state) and not inputs.referee.is_capture(state, move)
        for state, move in zip(states, record.moves[first:], strict=True)
    ]
    samples["moves"] = 1
    return Lesson(
        samples,
        np.array([_centipawns(scores.get(ply)) for ply in range(first + 1, len(record.moves) + 1)]),
        np.minimum(np.count_nonzero(samples["board"], axis=1) / max(inputs.pieces, 1), 1),
        {None: 0, last.turn: 1}.get(record.winner, -1),
        (record.players[Side.RED], record.players[Side.BLACK]),
    )


def _centipawns(score: str | None) -> float:
    unit, _, number = (score or "").partition(" ")
    return {"cp": 1, "mate": math.inf}[unit] * int(number) if score else math.nan
