"""Building the endgame tables that are missing, into their folder."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout
from msgspec import structs

from harness.errors import InputError
from harness.rules import Variant
from harness.search.exact.audit import Auditor
from harness.search.exact.materials import Material
from harness.search.exact.retrograde import TableBuilder
from harness.search.exact.shelf import Shelf
from harness.search.exact.threads import threads
from harness.store import tables
from harness.store.disk import write_whole
from harness.store.folders import LOCK_FILE
from harness.store.tables import StoredTables, find_tables, tables_in
from harness.workers.compiling import compile_tables
from harness.workers.local import Workers, is_remote
from harness.workers.progress import progress

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 60
#: Saving a large table takes at most this share of the time.
SAVING_SHARE = 0.1


def missing_tables(shelf: Shelf, wanted: Sequence[Material]) -> list[Material]:
    stored = find_tables(shelf.variant).materials
    return [material for material in wanted if shelf.materials.name(material) not in stored]


def provide_tables(shelf: Shelf, wanted: Sequence[Material], workers: Workers) -> StoredTables:
    """Put them on the shelf. Each must come after those that it needs."""
    compile_tables()
    if missing_tables(shelf, wanted):
        folder = find_tables(shelf.variant).folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"cannot make {folder}: {error.strerror}. HARNESS_TABLES names another place."
            ) from None
        with _in_turn(folder):
            _build_all(shelf, missing_tables(shelf, wanted), folder, workers)
    shelf.load(stored := find_tables(shelf.variant), wanted)
    return stored


def _in_turn(folder: Path) -> AbstractContextManager[object]:
    lock = FileLock(folder / LOCK_FILE)
    with suppress(Timeout):
        return lock.acquire(timeout=0)
    log.info("Waiting for another process that builds tables in %s", folder)
    return lock.acquire()


def _build_all(shelf: Shelf, missing: list[Material], folder: Path, workers: Workers) -> None:
    materials, status = shelf.materials, ""

    def note(text: str) -> None:
        nonlocal status
        status = text
        advance(0)

    with progress("tables", "position", sum(map(materials.size, missing)), status=lambda: status) as advance:
        while missing and is_remote(workers):
            ready = [each for each in missing if not set(materials.needed(each)[:-1]) & set(missing)]
            orders = (_order(shelf, material, folder) for material in ready)
            with closing(workers.run(_build_remotely, orders)) as results:
                for material, content in results:
                    write_whole(tables_in(folder).path(materials.name(material)), content)
                    missing.remove(material)
                    advance(materials.size(material))
        for material in missing:
            _build(shelf, material, folder, workers.local().jobs, note)
            advance(materials.size(material))


def _build(shelf: Shelf, material: Material, folder: Path, jobs: int, note: Callable[[str], None]) -> None:
    header, stored = shelf.header(material), tables_in(folder)
    unfinished = folder / f"{header.material}{tables.UNFINISHED_SUFFIX}"
    shelf.load(stored, shelf.materials.needed(material)[:-1])
    with threads(jobs) as spread:
        builder, done = TableBuilder(shelf, material, spread), None
        if unfinished.exists():
            done = tables.read_values(unfinished, header, builder.values.data).plies
            log.info("Going on with %s from ply %d", header.material, done)
        due = time.monotonic() + SECONDS_BETWEEN_SAVES
        for plies in builder.steps(done):
            note(f"{header.material}, ply {plies}")
            if (now := time.monotonic()) >= due:
                write_whole(
                    unfinished, tables.to_bytes(structs.replace(header, plies=plies), builder.values.data)
                )
                due = time.monotonic() + max(SECONDS_BETWEEN_SAVES, (time.monotonic() - now) / SAVING_SHARE)
        header = structs.replace(
            header, ending=builder.ending(), checked=Auditor(shelf, material).check_sample()
        )
    write_whole(stored.path(header.material), tables.to_bytes(header, builder.values.data))
    unfinished.unlink(missing_ok=True)


@dataclass(frozen=True)
class _Order:
    variant: Variant
    material: Material
    #: By name: the files of the tables that it leads to.
    files: dict[str, bytes]


def _order(shelf: Shelf, material: Material, folder: Path) -> _Order:
    stored, names = tables_in(folder), map(shelf.materials.name, shelf.materials.needed(material)[:-1])
    return _Order(shelf.variant, material, {name: stored.path(name).read_bytes() for name in names})


def _build_remotely(order: _Order) -> tuple[Material, bytes]:
    with TemporaryDirectory() as name:
        shelf, stored = Shelf(order.variant), tables_in(Path(name))
        for material, content in order.files.items():
            stored.path(material).write_bytes(content)
        _build(shelf, order.material, stored.folder, 1, lambda status: None)
        return order.material, stored.path(shelf.materials.name(order.material)).read_bytes()
