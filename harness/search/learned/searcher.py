"""A search with a net, driven from Python."""

import threading
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from harness.rules import RefereedGame, Side, Variant, general_states
from harness.rules.variant import FEWER_PIECES
from harness.search.core.encoder import encoder_of
from harness.search.core.layout import SIDES
from harness.search.core.making import play
from harness.search.exact.shelf import NO_SHAPES, search_shelf
from harness.search.learned.alphabeta import (
    CHECK_MARK,
    ENTRY,
    MATE,
    MATED,
    MEMORY,
    SEARCH,
    stored_move,
    think,
)
from harness.search.learned.net import unpacked
from harness.search.records import Array, Record
from harness.store.tables import NO_TABLES, StoredTables

MOST_ENTRIES = 1 << 24


@dataclass(frozen=True)
class Thought:
    #: The best move, and those expected after it. Only the first is sure to be legal.
    line: tuple[str, ...]
    #: As an engine gives it: `cp 12` or `mate -3`.
    score: str
    depth: int


class NetSearcher:
    """Each search starts afresh, so its result depends only on the net and the arguments."""

    def __init__(self, variant: Variant, weights: bytes, tables: StoredTables = NO_TABLES) -> None:
        self.encoder, rules = encoder_of(variant), variant.rules
        self.net, self.state = unpacked(weights, self.encoder), np.zeros(1, SEARCH)[0]
        self._shelf = search_shelf(variant, tables) if tables else None
        self.state["clock_limit"] = 2 * rules.n_move_rule or 1 << 30
        self.state["fewer_pieces"] = variant.stall == FEWER_PIECES
        for number, side in enumerate(SIDES if rules.n_fold_rule else ()):
            winner = rules.n_fold_value.winner(Side.RED if rules.n_fold_value_absolute else side)
            self.state["repetition_result"][number] = {side: 1, None: 0}.get(winner, -1)

    @property
    def _tables(self) -> Array:
        return self._shelf.shapes if self._shelf else NO_SHAPES

    def set_up(self, game: RefereedGame) -> int:
        """Returns the clock."""
        state, encoder = general_states(game)[-1], self.encoder
        marks = encoder.referee.rules.perpetual_check_illegal
        earlier = [
            encoder.key(each) | (CHECK_MARK if marks and encoder.referee.maker.kings.in_check(each) else 0)
            for each in encoder.earlier_states(state)[-MEMORY:]
        ]
        self._place(encoder.position(state), earlier)
        return int(game.state.clock)

    def _place(self, position: Record, earlier: list[int]) -> None:
        self.state["keys"][:MEMORY] = ([0] * MEMORY + earlier)[-MEMORY:]
        self.state["position"], self.state["history"], self.state["killers"] = position, 0, 0
        self.state["contempt"] = 0

    def best_move(self, position: Record, earlier: list[int], clock: int, nodes: int) -> tuple[int, int]:
        """The move and its score, from a position and its earlier keys in compiled form."""
        self._place(position, earlier)
        think(self.encoder.rules, self.net, self._tables, self.state, new_table(nodes), clock, nodes)
        return int(self.state["move"]), int(self.state["score"])

    def search(self, game: RefereedGame, nodes: int, plies: int = 1, contempt: int = 0) -> Thought:
        """The game must be going on."""
        rules, state, table, clock = self.encoder.rules, self.state, new_table(nodes), self.set_up(game)
        state["contempt"] = contempt
        think(rules, self.net, self._tables, state, table, clock, nodes)
        score, line = int(state["score"]), [int(state["move"])]
        while len(line) < plies:
            _, clock = play(rules, state["position"], line[-1], clock)
            if not (move := stored_move(state, table, clock)):
                break
            line.append(move)
        moves_to_mate = (MATE - abs(score) + 1) // 2 * (1 if score > 0 else -1)
        words = f"mate {moves_to_mate}" if abs(score) > MATED else f"cp {score}"
        return Thought(tuple(map(self.encoder.text, line)), words, int(state["depth"]))


def new_table(nodes: int) -> np.ndarray:
    return np.zeros(min(1 << (nodes // 2).bit_length(), MOST_ENTRIES), ENTRY)


def searcher_for(variant: Variant, weights: bytes, tables: StoredTables = NO_TABLES) -> NetSearcher:
    """This thread's own."""
    return _kept(variant, weights, tables, threading.get_ident())


@lru_cache(maxsize=16)
def _kept(variant: Variant, weights: bytes, tables: StoredTables, thread: int) -> NetSearcher:
    return NetSearcher(variant, weights, tables)
