"""Endgame tables on disk: a folder for each rule set, and in it a file for each material.

A file is gzip. It holds a line of JSON, and then the values as little-endian integers of two bytes.
"""

import gzip
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from msgspec import Struct, to_builtins

from harness.errors import InputError, located
from harness.rules import Variant
from harness.store.folders import RUNS
from harness.store.header import StoredVariant, variant_to_json
from harness.store.schema import check_format, conform, parse_object
from harness.store.specs import short_hash
from harness.textfile import MEGABYTE

FORMAT = 1
KIND = "fairy-harness table"
#: Of a finished table, and of one that is being built.
SUFFIX, UNFINISHED_SUFFIX = ".table.gz", ".unfinished.gz"
MAX_HEADER_BYTES = 4 * MEGABYTE
_BLOCK = 16 * MEGABYTE


class Shares(Struct, frozen=True):
    """The positions with one side to move, by their value where no clock runs."""

    red: int
    draw: int
    black: int
    #: Draws that may rest on perpetual check, a chase or repetition, where the rules punish those.
    unknown: int


class LongestWin(Struct, frozen=True):
    plies: int
    fen: str


class Ending(Struct, frozen=True):
    """What a table comes to."""

    material: str
    red_to_move: Shares
    black_to_move: Shares
    longest_red_win: LongestWin | None
    longest_black_win: LongestWin | None
    #: The wins that last longer than the clock, and so hold only if it is reset on the way.
    beyond_the_clock: int
    #: The wins that last longer than the shortest count that could begin.
    beyond_the_count: int = 0


class TableHeader(Struct, frozen=True):
    variant: StoredVariant
    material: str
    entries: int
    #: A hash of how positions are numbered.
    index: str
    #: In an unfinished table: the plies up to which its values are final.
    plies: int = 0
    ending: Ending | None = None
    #: The positions that the referee has checked against their successors.
    checked: int = 0


@dataclass(frozen=True)
class StoredTables:
    """Some finished tables of one rule set."""

    folder: Path = Path()
    materials: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.materials)

    def path(self, material: str) -> Path:
        return self.folder / f"{material}{SUFFIX}"

    @property
    def digest(self) -> str | None:
        """A material's values follow from the rules, so the names say all."""
        return short_hash(" ".join(self.materials)) if self else None


NO_TABLES = StoredTables()


def find_tables(variant: Variant) -> StoredTables:
    rules_hash = short_hash(json.dumps(variant_to_json(variant), sort_keys=True))
    home = Path(os.environ.get("HARNESS_TABLES") or RUNS / "tables")
    return tables_in(home / f"{variant.name}-{rules_hash}")


def tables_in(folder: Path) -> StoredTables:
    names = (path.name.removesuffix(SUFFIX) for path in folder.glob(f"*{SUFFIX}"))
    return StoredTables(folder.absolute(), tuple(sorted(names)))


def to_bytes(header: TableHeader, values: memoryview) -> bytes:
    """The same table always gives the same bytes."""
    packed, data = BytesIO(), values.cast("B")
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=4 if header.ending else 1, mtime=0) as file:
        file.write(json.dumps({"kind": KIND, "format": FORMAT, **to_builtins(header)}).encode() + b"\n")
        for start in range(0, len(data), _BLOCK):
            file.write(data[start : start + _BLOCK])
    return packed.getvalue()


@contextmanager
def _opened(path: Path) -> Iterator[tuple[TableHeader, gzip.GzipFile]]:
    remedy = "Delete this file, and `harness solve` builds it anew."
    try:
        with gzip.open(path) as file, located(path):
            data = parse_object(file.readline(MAX_HEADER_BYTES).decode(errors="replace"))
            if data.get("kind") != KIND:
                raise InputError("it is no endgame table")
            check_format(data, FORMAT)
            yield conform(data, TableHeader), file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is damaged: {error}. {remedy}") from None


def read_header(path: Path) -> TableHeader:
    with _opened(path) as (header, _):
        return header


def read_values(path: Path, expected: TableHeader, values: memoryview) -> TableHeader:
    """Fill `values`, from a file that must be for the same rules, material and index."""
    with _opened(path) as (header, file):
        for name in ("variant", "material", "entries", "index"):
            if getattr(header, name) != getattr(expected, name):
                raise InputError(
                    f"its `{name}` is not that of {expected.material} under these rules. Delete it."
                )
        data = values.cast("B")
        size = sum(file.readinto(data[start : start + _BLOCK]) for start in range(0, len(data), _BLOCK))
        if size != len(data) or file.read(1):
            raise InputError(f"it does not hold {header.entries:,} values. Delete it.")
        return header


def table_files(path: Path) -> list[Path]:
    """The file itself, or those in a rule set's folder, or in the folder of those."""
    if path.is_dir():
        return sorted([*path.glob(f"*{SUFFIX}"), *path.glob(f"*/*{SUFFIX}")])
    return [path] if path.name.endswith(SUFFIX) else []
