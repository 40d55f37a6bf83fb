"""An opening book: walks from the start, until they have reached enough different positions."""

import logging
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from harness.arena.steering import Steering
from harness.counts import plural
from harness.experiments.setup import Setup
from harness.game import Game
from harness.rules.epd import without_counters
from harness.store.book_runs import OPENINGS_FILE, BookEntry, stored_openings
from harness.store.folders import claimed
from harness.store.journal import appender, rewrite_journal
from harness.store.specs import BookSpec
from harness.workers.local import in_order
from harness.workers.progress import progress

log = logging.getLogger(__name__)

#: After so many walks in a row without a new position, there are taken to be no more.
PATIENCE = 200
#: A short search has this share of the nodes.
SHORT_SHARE = 10


@dataclass(frozen=True)
class MadeBook:
    folder: Path
    openings: list[tuple[BookEntry, Game]]


def make_book(spec: BookSpec, setup: Setup, wanted: int) -> MadeBook:
    """The first so many openings, or all that can be found. The folder may hold more."""
    folder = setup.destination.folder(spec)
    with claimed(folder, spec):
        found = {without_counters(game.fen()): (entry, game) for entry, game in stored_openings(folder, spec)}
        rewrite_journal(folder / OPENINGS_FILE, (entry for entry, _ in found.values()))
        if found:
            log.info("%s holds %s", folder, plural(len(found), "opening"))
        if len(found) < wanted:
            _extend(found, wanted, spec, setup, folder)
    return MadeBook(folder, list(found.values())[:wanted])


def _extend(
    found: dict[str, tuple[BookEntry, Game]], wanted: int, spec: BookSpec, setup: Setup, folder: Path
) -> None:
    budgets = max(spec.nodes // SHORT_SHARE, 1), spec.nodes
    steering = Steering(spec, *(setup.searcher(spec.variant, nodes, keep_hash=True) for nodes in budgets))
    append, misses = appender(folder / OPENINGS_FILE), 0
    numbers = count(max((entry.walk + 1 for entry, _ in found.values()), default=0))
    with (
        progress(folder.name, "opening", wanted, len(found)) as advance,
        closing(in_order(setup.workers, steering.walk, numbers)) as walks,
    ):
        while len(found) < wanted and misses < PATIENCE:
            entry, misses = next(walks), misses + 1
            if entry and (position := without_counters((game := entry.game(spec)).fen())) not in found:
                append(entry)
                found[position], misses = (entry, game), 0
                advance(1)
