"""Finding a variant by name, among the shipped stanzas, a user's own and the built-in variants."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path

from harness import shipped
from harness.errors import InputError, located, quoted, suggestion
from harness.rules.ini import Entry, Stanza, read_ini
from harness.rules.variant import BUILT_IN, Variant, referee_for
from harness.rules.xiangqi.stanza import BASE, clean_text, clean_values

DEFAULT_VARIANT = "antixiangqi"
MAX_PARENTS = 50


def load_variant(
    name: str = DEFAULT_VARIANT, ini: str | PathLike[str] | None = None, stall: str = "draw"
) -> Variant:
    """The variant called `name`. Stanzas in the file `ini` add to the shipped ones, or replace them.

    With `stall="fewer-pieces"`, a game that stalls goes to the side with fewer pieces.
    """
    if ini is None:
        return Catalog({}).load(name, stall)
    return replace(Catalog(read_ini(Path(ini))).load(name, stall), ini=fspath(ini))


class Catalog:
    def __init__(self, own: Mapping[str, Stanza]) -> None:
        self._own = own
        self._shipped = read_ini(shipped.VARIANTS)
        self.stanzas = {**self._shipped, **own}

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.stanzas, *BUILT_IN]))

    def load(self, name: str, stall: str = "draw") -> Variant:
        if name in self.stanzas:
            stanza = self.stanzas[name]
            variant = Variant(name, clean_text(name, clean_values(self._flattened(stanza))), stall)
            with located(f"{stanza.where}: [{name}]"):
                referee_for(variant)
            return variant
        if name not in BUILT_IN:
            raise InputError(f"there is no variant {quoted(name)}. {suggestion(name, self.names())}")
        variant = Variant(name, "", stall)
        referee_for(variant)
        return variant

    def _flattened(self, stanza: Stanza) -> list[Entry]:
        """The entries in force: the stanza's own, and those of its ancestors that it does not override."""
        lineage = [stanza]
        while parent := self._parent(lineage[-1]):
            if parent in lineage:
                raise InputError(f"{parent.where}: {parent.name} inherits from itself")
            if len(lineage) > MAX_PARENTS:
                raise InputError(f"{stanza.where}: {stanza.name} has more than {MAX_PARENTS} ancestors")
            lineage.append(parent)
        entries: dict[str, Entry] = {}
        for ancestor in reversed(lineage):
            entries |= _by_key(ancestor)
        return list(entries.values())

    def _parent(self, stanza: Stanza) -> Stanza | None:
        """A shipped stanza keeps its shipped parent, and `[name:name]` builds on the one it replaces."""
        among_own = self._own.get(stanza.name) is stanza and stanza.parent != stanza.name
        candidates = self.stanzas if among_own else self._shipped
        if stanza.parent in candidates:
            return candidates[stanza.parent]
        if stanza.parent == BASE:
            return None
        if stanza.parent is None:
            raise InputError(f"{stanza.where}: name a parent, as in [{stanza.name}:plainxiangqi]")
        hint = suggestion(stanza.parent, [*candidates, BASE])
        raise InputError(f"{stanza.where}: {stanza.parent} is not a variant on the xiangqi board. {hint}")


def _by_key(stanza: Stanza) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for entry in stanza.entries:
        first = entries.setdefault(entry.key, entry)
        if first.value != entry.value:
            raise InputError(f"{entry.where}: {quoted(entry.key)} already has another value at {first.where}")
    return entries
