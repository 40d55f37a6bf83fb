"""Checking whole tables with the referee, in pieces for workers."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from harness.errors import located
from harness.rules import Variant
from harness.search.exact.audit import Auditor
from harness.search.exact.shelf import Shelf
from harness.store.tables import read_header, tables_in
from harness.workers.compiling import compile_tables
from harness.workers.local import LocalWorkers, Workers
from harness.workers.progress import progress

PIECE = 2048


def audit_table(path: Path, variant: Variant, workers: Workers, deadline: float) -> int | None:
    """The number of its positions, or None if time ran out. Raises WrongTableError."""
    compile_tables()
    size, done, positions = read_header(path).entries, 0, 0
    _auditor.cache_clear()
    _auditor(path, variant)

    def pieces() -> Iterator[tuple[Path, Variant, range]]:
        for first in range(0, size, PIECE):
            if time.monotonic() < deadline:
                yield path, variant, range(first, min(first + PIECE, size))

    workers = workers if size > 8 * PIECE else LocalWorkers(1)
    with progress(path.name, "position", size) as advance, closing(workers.run(_check, pieces())) as results:
        for entries, found in results:
            done, positions = done + entries, positions + found
            advance(entries)
    return positions if done == size else None


@lru_cache(maxsize=1)
def _auditor(path: Path, variant: Variant) -> Auditor:
    shelf, stored = Shelf(variant), tables_in(path.parent)
    material = shelf.material_of(path, read_header(path).material)
    with located(path):
        shelf.load(stored, shelf.materials.needed(material)[:-1])
    shelf.load_file(path, material)
    return Auditor(shelf, material)


def _check(piece: tuple[Path, Variant, range]) -> tuple[int, int]:
    path, variant, indices = piece
    return len(indices), _auditor(path, variant).check(indices)
