"""What is legal and who has won. Plain Python that owes nothing to the engine.

These are the names that every other package needs. The rest are imported from their modules.
"""

from harness.rules.catalog import load_variant
from harness.rules.game import RefereedGame, general_states
from harness.rules.lines import Line
from harness.rules.protocol import DRAW, Outcome, Reason, Side, SideNames, Value
from harness.rules.variant import Variant, general_referee, refuse_chance

__all__ = [
    "DRAW",
    "Line",
    "Outcome",
    "Reason",
    "RefereedGame",
    "Side",
    "SideNames",
    "Value",
    "Variant",
    "general_referee",
    "general_states",
    "load_variant",
    "refuse_chance",
]
