"""Checking a table's entries against their successors, with the plain referee's moves and endings.

A table in which every entry passes is right, if those that it leads to are.
"""

from collections.abc import Iterable
from random import Random

from harness.errors import HarnessError
from harness.proof.harassment import is_harassed
from harness.rules.general.position import Position
from harness.search.exact.layout import DECISIVE, INVALID, MATE, MISSING, RUN_BITS, RUN_LIMIT
from harness.search.exact.materials import Material
from harness.search.exact.probing import TableOracle
from harness.search.exact.shelf import Shelf

SAMPLE = 100


class WrongTableError(HarnessError):
    pass


class Auditor:
    def __init__(self, shelf: Shelf, material: Material) -> None:
        self._values, self._name = shelf.values[material], shelf.materials.name(material)
        self._oracle, self._material, self._referee = (
            TableOracle(shelf),
            material,
            shelf.materials.encoder.referee,
        )

    def check_sample(self) -> int:
        """Returns the number of positions."""
        rng, size, checked = Random(self._name), len(self._values), 0
        for index in rng.sample(range(size), min(size, 20 * SAMPLE)):
            if (checked := checked + self.check([index])) == SAMPLE:
                break
        return checked

    def check(self, indices: Iterable[int]) -> int:
        """Returns the number of positions among them."""
        checked = 0
        for index in indices:
            state, stored = self._oracle.state_at(self._material, index), int(self._values[index])
            expected = self._by_its_moves(state) if state and self._is_possible(state) else INVALID
            if stored != expected:
                where = self._referee.fen(state) if state else f"entry {index}"
                raise WrongTableError(
                    f"the table {self._name} has {_words(stored)} for {where}, "
                    f"but the referee finds {_words(expected)}"
                )
            checked += stored != INVALID
        return checked

    def _is_possible(self, state: Position) -> bool:
        referee, waiter = self._referee, state.turn.other
        kings, royals = referee.maker.kings, referee.legality.pseudo_royals
        if kings.exposed(state.board, waiter) or (not referee.rules.checking and kings.in_check(state)):
            return False
        return not (royals and royals.in_check(state.board, waiter) and not referee.endings.at_once(state))

    def _value(self, state: Position) -> int:
        has_entry = not (self._referee.maker.en_passant.moves(state) or self._referee.endings.at_once(state))
        value = self._oracle.entry(state) if has_entry else INVALID
        if value == MISSING:
            raise WrongTableError(f"no table holds {self._referee.fen(state)}, to which {self._name} leads")
        return self._by_its_moves(state) if value == INVALID else value

    def _by_its_moves(self, state: Position) -> int:
        referee = self._referee
        if not (moves := referee.legal_moves(state)):
            outcome = referee.outcome(state)
            return 0 if not outcome or not outcome.winner else MATE if outcome.winner is state.turn else -MATE
        values = [self._value(referee.play(state, move)) for move in moves]
        if min(values) <= -DECISIVE:
            return -min(values) - 1
        if not (draws := [value for value in values if value < DECISIVE]):
            return 1 - min(values)
        own, theirs = min(value >> RUN_BITS for value in draws), max(value & RUN_LIMIT for value in draws)
        if theirs < RUN_LIMIT:
            theirs = theirs + 1 if is_harassed(referee, state) else 0
        return own | theirs << RUN_BITS


def _words(value: int) -> str:
    if abs(value) >= DECISIVE:
        return f"a {'win' if value > 0 else 'loss'} in {MATE - abs(value)} plies"
    return "no position" if value < 0 else f"a draw with the runs {value & RUN_LIMIT} and {value >> RUN_BITS}"
