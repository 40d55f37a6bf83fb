"""A referee for chess variants, and a harness that holds Fairy-Stockfish to it.

The names in `__all__` are the public API, as docs/library.md describes it. Every other module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness import api
    from harness.diff.own_rules import Rules
    from harness.engine.agreement import Disagreement, DisagreementError
    from harness.errors import EngineError, HarnessError, IllegalMoveError, InputError, MalformedMoveError
    from harness.game import Game
    from harness.rules.catalog import load_variant
    from harness.rules.protocol import Outcome, Reason, Side
    from harness.rules.variant import Variant
    from harness.testing import DiffReport, assert_agrees, check_rules

__all__ = [
    "DiffReport",
    "Disagreement",
    "DisagreementError",
    "EngineError",
    "Game",
    "HarnessError",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "Outcome",
    "Reason",
    "Rules",
    "Side",
    "Variant",
    "api",
    "assert_agrees",
    "check_rules",
    "load_variant",
]

# Names are imported on first use, so that `harness --help` need not build the move tables.
_HOMES = (
    "errors",
    "rules.protocol",
    "rules.variant",
    "rules.catalog",
    "game",
    "engine.agreement",
    "testing",
)


def __getattr__(name: str) -> object:
    if name == "api":
        return import_module("harness.api")
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f"harness.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'harness' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
