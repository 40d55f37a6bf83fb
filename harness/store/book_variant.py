"""Whether a book that names its variant suits the one being played.

>>> suits("Standard", Variant("atomic")), suits("Atomic", Variant("chess"))
(True, False)
"""

from functools import lru_cache
from pathlib import Path

from harness.rules import Variant
from harness.rules.catalog import Catalog, known_as
from harness.rules.stanza.cleaning import Lineage
from harness.rules.stanza.ini import read_ini
from harness.rules.stanza.resolve import built_in_stanzas

#: Values of the Variant tag that name no rules.
_NO_VARIANT = ("", "?", "from position")


def suits(tag: str, variant: Variant) -> bool:
    """A book suits its own variant, any that descends from it, and any with the same rules."""
    return tag.lower() in _NO_VARIANT or _suits(tag.lower(), variant, variant.ini)


@lru_cache(maxsize=64)
def _suits(tag: str, variant: Variant, ini: str | None) -> bool:
    catalog = Catalog(read_ini(Path(ini)) if ini else {})
    spellings = {tag, known_as(tag), tag.replace(" ", "")}
    if any(name.lower() in spellings for name in _line_of_descent(variant, catalog)):
        return True
    named = [catalog.load(name) for name in catalog.names() if name.lower() in spellings]
    return not variant.family.has_chance and any(
        not each.family.has_chance and each.rules == variant.rules for each in named
    )


def _line_of_descent(variant: Variant, catalog: Catalog) -> list[str]:
    """The variant's name, and those of its ancestors."""
    names = [variant.name]
    if variant.stanza and variant.name in catalog.stanzas:
        names += [stanza.name for stanza in catalog.lineage(variant.name).stanzas]
    built_in = Lineage.of_cleaned(variant.stanza).root if variant.stanza else variant.name
    while built_in in built_in_stanzas():
        names.append(built_in)
        built_in = built_in_stanzas()[built_in].parent
    if "chess" in names and variant.rules.chess960:  # Chess960 is to atomic960 what chess is to atomic.
        names.append("fischerandom")
    return names
