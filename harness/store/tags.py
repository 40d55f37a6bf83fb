"""The PGN tags that say which rules a game is played under, written and read."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from harness.errors import located
from harness.rules.catalog import Catalog, load_variant
from harness.rules.stanza.ini import parse_ini, read_ini
from harness.rules.variant import Variant, referee_for, stanza_values
from harness.rules.xiangqi import XIANGQI

#: What chess software calls the 8x8 variants, where that is not just our name with a capital.
_CHESS_TITLES = {
    "chess": "Standard",
    "3check": "Three-check",
    "kingofthehill": "King of the Hill",
    "racingkings": "Racing Kings",
}
_SYNONYMS = {"normal": "chess", "from position": "chess", "chinese chess": XIANGQI, "象棋": XIANGQI}


def rule_tags(variant: Variant) -> dict[str, str]:
    """Tags from which `tagged_variant` finds the variant again, with no other file."""
    name = variant.name
    tags = {"Variant": _CHESS_TITLES.get(name, name.title()) if variant.is_8x8 else name}
    if variant.stanza and variant.stanza != _shipped_stanza(name):
        tags["VariantRules"] = "; ".join(f"{key} = {value}" for key, value in stanza_values(variant).items())
    if variant.stall != "draw":
        tags["Stall"] = variant.stall
    return tags


@lru_cache(maxsize=64)
def _shipped_stanza(name: str) -> str:
    catalog = Catalog({})
    return catalog.load(name).stanza if name in catalog.stanzas else ""


def tagged_variant(name: str, rules: str, ini: Path | None) -> Variant:
    """The variant of a Variant tag in any case, or of the VariantRules tag if there is one."""
    if rules:
        text = "\n".join([f"[{name}:{XIANGQI}]", *rules.split(";")])
        return Catalog(parse_ini(text, "the VariantRules tag")).load(name)
    with located("the Variant tag"):
        known = Catalog(read_ini(ini) if ini else {}).names()
        by_lower = {each.lower(): each for each in known} | _SYNONYMS
        return load_variant(name if name in known else by_lower.get(name.lower(), name), ini)


def with_stall(variant: Variant, stall: str) -> Variant:
    variant = replace(variant, stall=stall)
    referee_for(variant)
    return variant
