"""The list of variants."""

import textwrap
from collections.abc import Sequence

from harness.report.text.games import WIDTH
from harness.report.text.table import paragraphs
from harness.rules.descriptions import Description

_SOURCES = {"built-in": "built in", "shipped": "shipped", "own": "yours"}


def variant_list(descriptions: Sequence[Description]) -> str:
    return paragraphs(*map(_entry, descriptions))


def one_variant(description: Description) -> str:
    """Its entry in the list, and then its stanza."""
    stanza = description.stanza and f"The engine is given:\n\n{description.stanza.rstrip()}"
    return paragraphs(_entry(description), stanza or "")


def _entry(description: Description) -> str:
    parent = f", from {description.parent}" if description.parent else ""
    body = [
        f"Cannot be loaded: {description.error}" if description.error else " ".join(description.rules),
        *(f"Warning: {warning}" for warning in description.warnings),
    ]
    wrapper = textwrap.TextWrapper(
        WIDTH, initial_indent="  ", subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(
        [f"{description.name} ({_SOURCES[description.source]}{parent})", *map(wrapper.fill, body)]
    )
