"""The tables that are in memory."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
from msgspec import convert

from harness.errors import InputError, located
from harness.rules import Variant
from harness.rules.general.position import Position
from harness.search.exact.layout import MATERIAL_KEYS, TABLE
from harness.search.exact.materials import Material, flipped, materials_of
from harness.search.records import Array, Record
from harness.store.header import StoredVariant, variant_to_json
from harness.store.tables import StoredTables, TableHeader, read_values

#: What a search loads of the stored tables, smallest first.
SEARCH_MEMORY = 512 << 20
NO_SHAPES = np.zeros(0, TABLE)


class Shelf:
    """`shapes` is for compiled code, and is good for as long as the shelf lives."""

    def __init__(self, variant: Variant) -> None:
        self.variant, self.materials = variant, materials_of(variant)
        self.values: dict[Material, Array] = {}
        self._shapes: dict[int, Record] = {}
        self._sorted: Array | None = NO_SHAPES

    @property
    def shapes(self) -> Array:
        if self._sorted is None:
            self._sorted = np.array([self._shapes[key] for key in sorted(self._shapes)], TABLE)
            self._sorted["most_pieces"] = max(map(len, self.values))
        return self._sorted

    def number(self, material: Material) -> int:
        """Its place in `shapes`."""
        return int(np.searchsorted(self.shapes["key"], _key(material)))

    def add(self, material: Material, values: Array) -> None:
        self.values[material], self._sorted = values, None
        flip = self.materials.flip(material)
        for each, view in [*([(flipped(material), flip)] if flip else []), (material, None)]:
            self._shapes[_key(each)] = shape = self.materials.shape(material, view)
            shape["key"], shape["address"] = _key(each), values.ctypes.data

    def header(self, material: Material) -> TableHeader:
        shape = self.materials.shape(material)
        index = hashlib.sha256(b"".join(shape[name].tobytes() for name in ("counts", "strides", "places")))
        variant = convert(variant_to_json(self.variant), StoredVariant)
        return TableHeader(
            variant, self.materials.name(material), self.materials.size(material), index.hexdigest()[:16]
        )

    def load(self, stored: StoredTables, wanted: Iterable[Material]) -> None:
        for material in wanted:
            if material not in self.values:
                self.load_file(stored.path(self.materials.name(material)), material)

    def load_file(self, path: Path, material: Material) -> None:
        values = np.zeros(self.materials.size(material), "<i2")
        if not read_values(path, self.header(material), values.data).ending:
            raise InputError(f"{path} is not a finished table. Delete it.")
        self.add(material, values)

    def cover(self, stored: StoredTables, state: Position) -> bool:
        """Load the tables that the position needs, if all are stored."""
        pieces = sum(code in self.materials.encoder.pieces for code in state.board)
        if not stored or pieces >= max(map(len, stored.materials)):
            return False
        material = self.materials.of(state)
        if material is None or self.materials.name(material) not in stored.materials:
            return False
        needed = self.materials.needed(material)
        if is_covered := {self.materials.name(each) for each in needed} <= set(stored.materials):
            self.load(stored, needed)
        return is_covered

    def material_of(self, path: Path, name: str) -> Material:
        with located(path):
            return self.materials.parse(name)


def _key(material: Material) -> int:
    return sum(int(MATERIAL_KEYS[piece]) for piece in material)


@lru_cache(maxsize=2)
def search_shelf(variant: Variant, stored: StoredTables) -> Shelf:
    """For the prover and the learned player."""
    shelf, room = Shelf(variant), SEARCH_MEMORY
    found = (shelf.material_of(stored.path(name), name) for name in stored.materials)
    for material in sorted(found, key=shelf.materials.size):
        if (room := room - 2 * shelf.materials.size(material)) >= 0:
            shelf.load(stored, [material])
    return shelf
