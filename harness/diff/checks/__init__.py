"""The checks of the diff, in the order in which a position meets them."""

from harness.diff.checks.check import Check
from harness.diff.checks.consistency import Consistency, TakeBack
from harness.diff.checks.ending import Ending
from harness.diff.checks.moves import Moves
from harness.diff.checks.notation import Notation
from harness.diff.checks.search import Search
from harness.diff.checks.state import State

CHECKS: tuple[type[Check], ...] = (Moves, State, Notation, Ending, Consistency, TakeBack, Search)
