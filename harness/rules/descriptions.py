"""Every variant in a catalog, with its rules in words and what is wrong with it."""

from dataclasses import dataclass, field

from harness.errors import InputError
from harness.rules.catalog import Catalog
from harness.rules.flip.referee import PLACE, STEP, STRIKE
from harness.rules.variant import FEWER_PIECES, Variant, general_referee
from harness.rules.words import describe

AFTER_PLACING = {
    PLACE: "A piece that has just been placed does nothing more that turn.",
    STEP: "A piece of your own that you have just placed may make one move that does not capture.",
    STRIKE: "A piece of your own that you have just placed may make one move, captures included.",
}


@dataclass(frozen=True)
class Description:
    name: str
    #: `built-in`, `shipped` or `own`.
    source: str
    parent: str | None
    rules: list[str] = field(default_factory=list)
    #: The cleaned stanza, as the engine gets it.
    stanza: str | None = None
    warnings: list[str] = field(default_factory=list)
    #: Why the stanza cannot be loaded.
    error: str | None = None


def description(catalog: Catalog, name: str) -> Description:
    """Raises InputError only for a name that is not defined. A faulty stanza gets an `error`."""
    if name not in catalog.stanzas:
        return Description(name, "built-in", None, in_words(catalog.load(name)))
    source, parent = "own" if catalog.is_own(name) else "shipped", catalog.stanzas[name].parent
    try:
        variant = catalog.load(name)
    except InputError as error:
        return Description(name, source, parent, error=str(error))
    return Description(name, source, parent, in_words(variant), variant.stanza, catalog.warnings(name))


def in_words(variant: Variant) -> list[str]:
    if variant.family.has_chance:
        return _of_flip_xiangqi(variant)
    words = describe(general_referee(variant), fewer_pieces=variant.stall == FEWER_PIECES)
    keys = "; ".join(variant.missing_keys)
    return [*words, f"Its games are refereed by the engine, because of: {keys}."] if keys else words


def _of_flip_xiangqi(variant: Variant) -> list[str]:
    return [
        "The 32 pieces lie face down in a pool, beside an empty field of 8 by 4 squares.",
        "A turn flips a piece and places it anywhere, or moves one of your own.",
        AFTER_PLACING[variant.flip_rule],
        f"Capturing the general wins, and it is a draw after turn {variant.turn_limit}.",
        "Both players' turns are counted.",
        "The engine and the solver cannot take it; the bots easy, normal and hard play it.",
    ]
