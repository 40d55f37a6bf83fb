"""Compiling the bots before their first game, so that workers find the code on disk."""

import logging
from functools import cache
from random import Random

from numba.core import event

from harness.rules.flip.referee import PLACE
from harness.rules.flip.state import State
from harness.search.flip.choice import Deliberation
from harness.search.flip.levels import Level

log = logging.getLogger(__name__)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Numba tells it only of code that is not in the cache."""

    announced = False

    def on_start(self, _: event.Event) -> None:
        if not self.announced:
            log.info("Compiling the bots. This takes some seconds, and happens once.")
            self.announced = True

    def on_end(self, _: event.Event) -> None:
        pass


@cache
def compile_bots() -> None:
    """A choice of move and a placement, between them, call all the compiled code."""
    with event.install_listener("numba:compile", _Announcer()):
        for state in (State(), State(phase="P")):
            Deliberation(state, PLACE, Level(), Random(0)).move(flip_bonus=0)
