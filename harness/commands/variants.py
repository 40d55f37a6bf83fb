"""List the variants, with their rules in words.

It warns of stanzas that do not do what they seem to. With NAME, it shows that variant and its stanza.
"""

from harness.commands.base import Result
from harness.commands.options import argument, text
from harness.commands.shared import WithStanzas
from harness.errors import InputError
from harness.report.text.layout import paragraphs, wrapped
from harness.rules.catalog import Catalog
from harness.rules.descriptions import Description, description
from harness.rules.stanza.ini import read_ini

_SOURCES = {"built-in": "built in", "shipped": "shipped", "own": "yours"}


class VariantsResult(Result):
    variants: list[Description]


class Variants(WithStanzas[VariantsResult]):
    name: str | None = argument(text("NAME"), required=False)

    def run(self) -> VariantsResult:
        catalog = Catalog(read_ini(self.ini) if self.ini else {})
        # The user's own come last, where a terminal leaves them in view.
        names = sorted(catalog.names(), key=catalog.is_own) if self.name is None else [self.name]
        found = [description(catalog, name) for name in names]
        given = self.name and found[0].stanza
        stanza = f"The engine is given:\n\n{given.rstrip()}" if given else ""
        broken = ", ".join(each.name for each in found if each.error)
        error = InputError(f"cannot load {broken}.") if broken else None
        return VariantsResult(variants=found, text=paragraphs(*map(_entry, found), stanza), error=error)


def _entry(found: Description) -> str:
    parent = f", from {found.parent}" if found.parent else ""
    rules = f"Cannot be loaded: {found.error}" if found.error else " ".join(found.rules)
    body = [rules, *(f"Warning: {warning}" for warning in found.warnings)]
    heading = f"{found.name} ({_SOURCES[found.source]}{parent})"
    return "\n".join([heading, *(wrapped(each, "  ", "  ") for each in body)])
