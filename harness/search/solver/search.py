"""One proof search, driven from Python in slices that are short enough for Ctrl-C."""

import math

import numpy as np

from harness.proof.harassment import harassment
from harness.rules import RefereedGame, Side, general_states
from harness.rules.stanza.values import Value
from harness.search.core.cursor import Cursor
from harness.search.core.encoder import encoder_of
from harness.search.core.endings import final_result
from harness.search.core.layout import LOSS, SIDES, WIN
from harness.search.exact.layout import DECISIVE, MATE
from harness.search.exact.probing import TableOracle, best_move
from harness.search.exact.shelf import NO_SHAPES, Shelf
from harness.search.solver import dfpn
from harness.search.solver.transpositions import new_table

SLICE = 200_000


class ProofSearch(Cursor):
    """Can `attacker` win? `push` and `pop` move the search's present position, at first the game's.

    No more than `horizon` quiet plies may come in a row, even if the rules allow them. With `every_ply`, or
    where captured pieces come back and so nothing is for good, every ply counts as quiet.
    """

    def __init__(
        self,
        game: RefereedGame,
        attacker: Side,
        memory: int,
        budget: int,
        horizon: int,
        *,
        cut: bool,
        every_ply: bool = False,
        shelf: Shelf | None = None,
    ) -> None:
        encoder, root, boxed = encoder_of(game.variant), general_states(game)[-1], np.zeros(1, dfpn.SEARCH)
        super().__init__(encoder, boxed["position"])
        referee, rules = encoder.referee, encoder.referee.rules
        self._state = state = boxed[0]
        self._pool, self.table, self.shelf = (
            np.zeros(dfpn.POOL_SIZE, dfpn.NODE),
            new_table(memory, budget),
            shelf,
        )
        self._oracle = shelf and TableOracle(shelf)
        frames = np.zeros(dfpn.MAX_DEPTH, dfpn.FRAME)
        self._arguments = encoder.boxed_rules, boxed, frames, self._pool, self.table
        state["position"] = encoder.position(root)
        self.attacker = state["attacker"] = SIDES.index(attacker)
        self._every_ply = state["counts_every_ply"] = every_ply or rules.captures_to_hand
        limit = 2 * rules.n_move_rule or math.inf
        self.clock_limit = state["clock_limit"] = int(min(limit, horizon))
        left = min(limit - root.clock, root.count.limit - root.count.plies + 1 if root.count else math.inf)
        state["clock_is_short"] = horizon < limit or self._every_ply or bool(root.count)
        #: The clock at the root, which leaves no more plies than the rules do.
        self.root_clock = int(max(self.clock_limit - left, 0))
        state["cut_stranded"] = (
            cut and rules.extinction_value is Value.WIN and referee.endings.stalls.guards_stay_home
        )
        # A side that wins by repetition, or by a drawn game, has a win that the search does not look for.
        state["cut_used"] = bool(harassment(rules) or rules.material_counting)
        barred = sorted(map(encoder.key, encoder.barred_states(root)))
        state["barred_count"], state["barred"][: len(barred)] = len(barred), barred

    @property
    def nodes(self) -> int:
        return int(self._state["nodes"])

    @property
    def is_exact(self) -> bool:
        """Whether every line that failed did so by the rules."""
        return not self._state["cut_used"]

    @property
    def attacking(self) -> bool:
        return bool(self.position["turn"] == self.attacker)

    def solve(self, clock: int, budget: int) -> bool | None:
        """Whether the attacker wins here. None if `budget` more nodes do not tell."""
        limit, root = self.nodes + budget, self.position.copy()
        self._state["depth"], self._pool[0]["clock"] = -1, clock
        tables = self.shelf.shapes if self.shelf else NO_SHAPES
        while (best := dfpn.advance(tables, *self._arguments, min(self.nodes + SLICE, limit))) < 0:
            if self.nodes >= limit:
                self._state["position"] = root
                return None
        #: The mover's best move in the position last solved.
        self.best_move = int(self._pool[best]["move"])
        return bool(self._pool[0]["proof"] == 0)

    def table_move(self, clock: int) -> int | None:
        """The quickest win that the tables have for the mover, if it is sure to be in time."""
        if not (self._oracle and self.shelf and self.shelf.values) or self._state["barred_count"]:
            return None
        value = self._oracle.value(self.box)
        is_in_time = value >= DECISIVE and clock + MATE - value <= self.clock_limit
        return best_move(self, self._oracle) if is_in_time else None

    @property
    def has_won(self) -> bool:
        """In a position with no moves."""
        return final_result(self.encoder.rules, self.position) == (WIN if self.attacking else LOSS)

    def push(self, move: int, clock: int) -> tuple[int, int]:
        undo, later = super().push(move, clock)
        return undo, clock + 1 if self._every_ply else later
