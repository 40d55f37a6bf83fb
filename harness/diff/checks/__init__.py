"""The checks of the diff, in the order in which a position meets them."""

from harness.diff.checks.consistency import ConsistencyCheck, TakeBackCheck
from harness.diff.checks.ending import EndingCheck
from harness.diff.checks.moves import MovesCheck
from harness.diff.checks.notation import NotationCheck
from harness.diff.checks.search import SearchCheck
from harness.diff.checks.state import StateCheck

CHECKS = (MovesCheck, StateCheck, NotationCheck, EndingCheck, ConsistencyCheck, TakeBackCheck, SearchCheck)
