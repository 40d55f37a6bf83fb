"""One proof search, driven from Python in slices that are short enough for Ctrl-C."""

import math
from collections import Counter

import numpy as np

from harness.rules import RefereedGame, Side, general_states
from harness.rules.stanza.values import Value
from harness.search.core.encoder import encoder_of
from harness.search.core.endings import final_result
from harness.search.core.layout import LOSS, MAX_MOVES, SIDES, WIN
from harness.search.core.making import play, unmake
from harness.search.core.movegen import generate
from harness.search.jit import compiled
from harness.search.records import Array
from harness.search.solver import dfpn
from harness.search.solver.transpositions import new_table

SLICE = 200_000


# Records come in arrays of one, which Numba unboxes twenty times as fast as a bare record.
@compiled
def _push(rules: Array, search: Array, move: int, clock: int) -> tuple[int, int]:
    return play(rules[0], search[0].position, move, clock)


@compiled
def _pop(rules: Array, search: Array, move: int, undo: int) -> None:
    unmake(rules[0], search[0].position, move, undo)


@compiled
def _list_moves(rules: Array, search: Array, moves: Array) -> int:
    return generate(rules[0], search[0].position, moves)


class ProofSearch:
    """Can `attacker` win? `push` and `pop` move the search's present position, at first the game's.

    No more than `horizon` quiet plies may come in a row, even if the rules allow them.
    """

    def __init__(
        self, game: RefereedGame, attacker: Side, memory: int, budget: int, horizon: int, *, cut: bool
    ) -> None:
        self.encoder = encoder_of(game.variant)
        referee, rules = self.encoder.referee, self.encoder.referee.rules
        self._boxes = self.encoder.rules.base, np.zeros(1, dfpn.SEARCH)
        self._state = state = self._boxes[1][0]
        self._pool, self._moves = np.zeros(dfpn.POOL_SIZE, dfpn.NODE), np.zeros(MAX_MOVES, np.int64)
        self.table = new_table(memory, budget)
        self._arguments = (*self._boxes, np.zeros(dfpn.MAX_DEPTH, dfpn.FRAME), self._pool, self.table)
        state["position"] = self.encoder.position(general_states(game)[-1])
        self.position = state["position"]
        self.attacker = state["attacker"] = SIDES.index(attacker)
        limit = 2 * rules.n_move_rule or math.inf
        self.clock_limit = state["clock_limit"] = int(min(limit, horizon))
        state["clock_is_short"] = horizon < limit
        #: The clock at the root, which leaves no more plies than the rules do.
        self.root_clock = int(max(self.clock_limit - (limit - game.state.clock), 0))
        state["cut_stranded"] = (
            cut and rules.extinction_value is Value.WIN and referee.endings.stalls.guards_stay_home
        )
        # A side that wins by repetition has a win that the search does not look for.
        state["cut_used"] = rules.n_fold_value is not Value.DRAW
        earlier = Counter(self.encoder.earlier_keys(game))
        barred = sorted(key for key, count in earlier.items() if count + 1 == rules.n_fold_rule)
        state["barred_count"], state["barred"][: len(barred)] = len(barred), barred

    @property
    def nodes(self) -> int:
        return int(self._state["nodes"])

    @property
    def is_exact(self) -> bool:
        """Whether every line that failed did so by the rules."""
        return not self._state["cut_used"]

    @property
    def key(self) -> int:
        return int(self.position["key"])

    @property
    def attacking(self) -> bool:
        return bool(self.position["turn"] == self.attacker)

    def solve(self, clock: int, budget: int) -> bool | None:
        """Whether the attacker wins here. None if `budget` more nodes do not tell."""
        limit, root = self.nodes + budget, self.position.copy()
        self._state["depth"], self._pool[0]["clock"] = -1, clock
        while (best := dfpn.advance(*self._arguments, min(self.nodes + SLICE, limit))) < 0:
            if self.nodes >= limit:
                self._state["position"] = root
                return None
        #: The mover's best move in the position last solved.
        self.best_move = int(self._pool[best]["move"])
        return bool(self._pool[0]["proof"] == 0)

    @property
    def has_won(self) -> bool:
        """In a position with no moves."""
        return final_result(self.encoder.rules, self.position) == (WIN if self.attacking else LOSS)

    def moves(self) -> list[int]:
        moves: list[int] = self._moves[: _list_moves(*self._boxes, self._moves)].tolist()
        return moves

    def push(self, move: int, clock: int) -> tuple[int, int]:
        """Returns what `pop` needs, and the clock after the move."""
        return _push(*self._boxes, move, clock)

    def pop(self, move: int, undo: int) -> None:
        _pop(*self._boxes, move, undo)
