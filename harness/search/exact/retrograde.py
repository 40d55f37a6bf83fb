"""Building one table, from the ends of its games backwards.

Each entry first gets what its captures and promotions give. Then, ply by ply, the predecessors of the entries
just settled are marked and valued anew by their moves. What is never settled is a draw.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from harness.errors import UnsupportedError
from harness.search.core.encoder import Encoder
from harness.search.core.layout import PIECES, SQUARES, halves
from harness.search.exact import sweeps
from harness.search.exact.layout import DECISIVE, MATE
from harness.search.exact.materials import Material
from harness.search.exact.probing import TableOracle
from harness.search.exact.shelf import Shelf
from harness.search.exact.threads import MOST, Spread, threads
from harness.search.records import Array
from harness.store.tables import Ending, LongestWin, Shares


@lru_cache(maxsize=4)
def _sources(encoder: Encoder) -> Array:
    """By piece and square: from where it could have come without a capture."""
    sources = np.zeros((PIECES, SQUARES, 2), np.int64)
    for code, piece in encoder.pieces.items():
        for origin, square in enumerate(encoder.squares):
            targets = [encoder.squares[at] for at in encoder.referee.movement.reaches[origin][code].quiet]
            sources[piece, targets] |= halves({square})
    return sources


def _deepest(values: Array) -> int:
    """The plies of the longest win or loss."""
    stretches = (np.abs(values[first : first + MOST]) for first in range(0, len(values), MOST))
    return MATE - min(int(each.min(where=each >= DECISIVE, initial=MATE)) for each in stretches)


class TableBuilder:
    """It puts the table on the shelf, which must hold all that the material leads to."""

    def __init__(self, shelf: Shelf, material: Material, spread: Spread) -> None:
        self._shelf, self._material, self._spread = shelf, material, spread
        self._encoder = encoder = shelf.materials.encoder
        self._blank = encoder.blank()
        self.values = np.zeros(shelf.materials.size(material), "<i2")
        shelf.add(material, self.values)
        #: The entries with a move that allows a capture en passant. No marking reaches those.
        self._long_steps = np.zeros(0, np.int64)
        rules, sides = (
            encoder.rules,
            [[piece for piece in material if piece >> 4 & 1 == side] for side in range(2)],
        )
        if any(
            rules["passed"][sides[side]].any() and rules["takes_en_passant"][sides[1 - side]].any()
            for side in range(2)
        ):
            self._sweep(sweeps.FIND_LONG_STEPS)
            self._long_steps = np.flatnonzero(self.values > 0)

    def _sweep(self, step: int, wanted: int = 0) -> tuple[int, int, Array]:
        """Returns the `count`, `deepest` and `tallies` of the whole table."""
        shelf, encoder = self._shelf, self._encoder
        given = encoder.boxed_rules, shelf.shapes, shelf.number(self._material), _sources(encoder)

        def stretch(first: int, last: int) -> Array:
            work = np.zeros(1, sweeps.WORK)
            work["position"] = self._blank
            sweeps.sweep(*given, work, self.values, step, wanted, first, last)
            return work[["count", "deepest", "failed", "tallies"]].tolist()[0]

        counts, deepest, failed, tallies = zip(*self._spread(stretch, len(self.values)), strict=True)
        if any(failed):
            raise UnsupportedError(
                f"{shelf.materials.name(self._material)} leads to positions that no table holds"
            )
        return sum(counts), max(deepest), sum(tallies)

    def steps(self, plies: int | None = None) -> Iterator[int]:
        """Build, and yield the plies that are final, whenever `values` could be saved and gone on from."""
        if plies is None:
            self._sweep(sweeps.BEGIN)
            yield (plies := 0)
        deepest = _deepest(self.values)
        if len(self._long_steps):
            deepest = max(map(_deepest, self._shelf.values.values())) + 1
        while plies <= deepest + 1:
            for wanted in (plies - MATE, MATE - plies):
                marked = self._sweep(sweeps.MARK, wanted)[0]
                if wanted < 0:
                    marked += self._mark_long_steps(MATE - plies - 1)
                if marked:
                    deepest = max(deepest, self._sweep(sweeps.REVALUE, wanted)[1])
            yield (plies := plies + 1)
        if self._encoder.rules["harassment"]:
            self._find_runs()

    def _mark_long_steps(self, slowest_final_win: int) -> int:
        values = self.values[self._long_steps]
        is_open = (values >= 0) & (values < slowest_final_win)
        self.values[self._long_steps[is_open]] = (
            np.where(values < DECISIVE, values, 0)[is_open] | sweeps.MARKED
        )
        return int(is_open.sum())

    def _find_runs(self) -> None:
        for first in range(0, len(self.values), MOST):
            stretch = self.values[first : first + MOST]
            stretch[stretch == 0] = sweeps.MARKED
        self._sweep(sweeps.REVALUE_RUNS)
        while self._sweep(sweeps.MARK_RUNS)[0]:
            self._mark_long_steps(DECISIVE)
            self._sweep(sweeps.REVALUE_RUNS)

    def ending(self) -> Ending:
        referee = self._encoder.referee
        tallies = self._sweep(sweeps.TALLY, 2 * referee.rules.n_move_rule)[2]
        counted_out = 0
        if counting := referee.maker.counting:
            shortest = counting.shortest("".join(self._encoder.codes[piece] for piece in self._material))
            counted_out = int(self._sweep(sweeps.TALLY, max(shortest, 1))[2][:, sweeps.TOO_LONG].sum())
        return Ending(
            self._shelf.materials.name(self._material),
            self._shares(*tallies[0, [sweeps.WON, sweeps.DRAWN, sweeps.LOST, sweeps.DOUBTED]].tolist()),
            self._shares(*tallies[1, [sweeps.LOST, sweeps.DRAWN, sweeps.WON, sweeps.DOUBTED]].tolist()),
            self._longest_win(0),
            self._longest_win(1),
            int(tallies[:, sweeps.TOO_LONG].sum()),
            counted_out,
        )

    def _shares(self, red: int, draw: int, black: int, unknown: int) -> Shares:
        if odds := self._encoder.rules["draw_odds"]:
            return (
                Shares(red + draw, 0, black, unknown) if odds > 0 else Shares(red, 0, black + draw, unknown)
            )
        return Shares(red, draw, black, unknown)

    def _longest_win(self, side: int) -> LongestWin | None:
        half, found = len(self.values) // 2, []
        for turn in range(2):
            for first in range(turn * half, (turn + 1) * half, MOST):
                own = self.values[first : min(first + MOST, (turn + 1) * half)] * (1 if turn == side else -1)
                own[own < DECISIVE] = MATE + 1
                found.append((int(own.min()), first + int(own.argmin())))
        value, index = min(found)
        state = TableOracle(self._shelf).state_at(self._material, index) if value <= MATE else None
        return LongestWin(MATE - value, self._encoder.referee.fen(state)) if state else None


def build_in_memory(shelf: Shelf, materials: Iterable[Material]) -> None:
    """On one thread, and with no check."""
    with threads(1) as spread:
        for material in materials:
            for _ in TableBuilder(shelf, material, spread).steps():
                pass
