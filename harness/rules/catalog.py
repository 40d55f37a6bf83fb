"""Finding a variant by name, among the shipped stanzas, a user's own and the built-in variants."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path

from harness import shipped
from harness.errors import InputError, located, quoted, suggestion
from harness.rules.chessboard.names import engine_name
from harness.rules.ini import Entry, Stanza, read_ini
from harness.rules.variant import BUILT_IN, FLIP_XIANGQI, Variant, referee_for
from harness.rules.xiangqi.passthrough import engine_values
from harness.rules.xiangqi.pitfalls import pitfalls
from harness.rules.xiangqi.stanza import BASE, clean_text, clean_values

log = logging.getLogger(__name__)

DEFAULT_VARIANT = "antixiangqi"
MAX_PARENTS = 50


def load_variant(
    name: str = DEFAULT_VARIANT,
    ini: str | PathLike[str] | None = None,
    stall: str = "draw",
    *,
    flip_rule: str | None = None,
    turn_limit: int | None = None,
) -> Variant:
    """The variant called `name`. Stanzas in the file `ini` add to the shipped ones, or replace them.

    With `stall="fewer-pieces"`, a game that stalls goes to the side with fewer pieces. The last two
    arguments are for flip xiangqi.
    """
    catalog = Catalog({} if ini is None else read_ini(Path(ini)))
    variant = with_flip_settings(catalog.load(name, stall), flip_rule, turn_limit)
    if ini is None:
        return variant
    for warning in catalog.warnings(name):
        log.warning("Warning: %s", warning)
    return replace(variant, ini=fspath(ini))


def with_flip_settings(variant: Variant, flip_rule: str | None, turn_limit: int | None) -> Variant:
    """The variant with those of the two settings that are given."""
    limit = variant.turn_limit if turn_limit is None else turn_limit
    variant = replace(variant, flip_rule=flip_rule or variant.flip_rule, turn_limit=limit)
    referee_for(variant)
    return variant


class Catalog:
    def __init__(self, own: Mapping[str, Stanza]) -> None:
        self._own = own
        self._shipped = read_ini(shipped.VARIANTS)
        self.stanzas = {**self._shipped, **own}

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.stanzas, *BUILT_IN, FLIP_XIANGQI]))

    def is_own(self, name: str) -> bool:
        return name in self._own

    def load(self, name: str, stall: str = "draw") -> Variant:
        if name in self.stanzas:
            stanza = self.stanzas[name]
            values = clean_values(_flattened(self._lineage(stanza)))
            variant = Variant(name, clean_text(name, values), stall)
            with located(f"{stanza.where}: [{name}]"):
                referee_for(variant)
            return variant
        name = engine_name(name)
        if name not in self.names():
            raise InputError(f"there is no variant {quoted(name)}. {suggestion(name, self.names())}")
        variant = Variant(name, "", stall)
        referee_for(variant)
        return variant

    def load_for_engine(self, name: str) -> Variant:
        """The user's stanza called `name`, or else their only one. It may hold rules the referee lacks."""
        if name not in self._own and len(self._own) != 1:
            found = f"It has {quoted(', '.join(self._own))}." if self._own else "It has none."
            raise InputError(f"the engine's file needs a stanza called {quoted(name)}, or just one. {found}")
        stanza = self._own.get(name) or next(iter(self._own.values()))
        lineage = self._lineage(stanza, BUILT_IN)
        root = str(lineage[-1].parent)
        return Variant(stanza.name, clean_text(stanza.name, engine_values(_flattened(lineage), root), root))

    def warnings(self, name: str) -> list[str]:
        """Where a variant that loads does not do what its stanza seems to say."""
        if name not in self.stanzas:
            return []
        stanza = self.stanzas[name]
        lineage = self._lineage(stanza)
        authored = [each for each in lineage if each is stanza or self._own.get(each.name) is each]
        written = {entry.key: entry.where for entry in _flattened(authored)}
        return [
            f"{written.get(key, stanza.where)}: [{name}]: {message}"
            for key, message in pitfalls(clean_values(_flattened(lineage)), written)
        ]

    def _lineage(self, stanza: Stanza, roots: Sequence[str] = (BASE,)) -> list[Stanza]:
        """The stanza and its ancestors, up to the one whose parent is among the built-in `roots`."""
        lineage = [stanza]
        while parent := self._parent(lineage[-1], roots):
            if parent in lineage:
                raise InputError(f"{parent.where}: {parent.name} inherits from itself")
            if len(lineage) > MAX_PARENTS:
                raise InputError(f"{stanza.where}: {stanza.name} has more than {MAX_PARENTS} ancestors")
            lineage.append(parent)
        return lineage

    def _parent(self, stanza: Stanza, roots: Sequence[str]) -> Stanza | None:
        """A shipped stanza keeps its shipped parent, and `[name:name]` builds on the one it replaces."""
        among_own = self._own.get(stanza.name) is stanza and stanza.parent != stanza.name
        candidates = self.stanzas if among_own else self._shipped
        if stanza.parent in candidates:
            return candidates[stanza.parent]
        if stanza.parent in roots:
            return None
        if stanza.parent is None:
            raise InputError(f"{stanza.where}: name a parent, as in [{stanza.name}:plainxiangqi]")
        hint = suggestion(stanza.parent, [*candidates, *roots])
        kind = "a variant on the xiangqi board" if len(roots) == 1 else "a variant that the harness knows"
        raise InputError(f"{stanza.where}: {stanza.parent} is not {kind}. {hint}")


def _flattened(lineage: Sequence[Stanza]) -> list[Entry]:
    """The entries in force: the first stanza's own, and those of its ancestors that it does not override."""
    entries: dict[str, Entry] = {}
    for ancestor in reversed(lineage):
        entries |= _by_key(ancestor)
    return list(entries.values())


def _by_key(stanza: Stanza) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for entry in stanza.entries:
        first = entries.setdefault(entry.key, entry)
        if first.value != entry.value:
            raise InputError(f"{entry.where}: {quoted(entry.key)} already has another value at {first.where}")
    return entries
