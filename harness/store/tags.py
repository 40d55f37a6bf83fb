"""The PGN tags that say which rules a game is played under, written and read."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from harness.errors import located
from harness.rules.catalog import Catalog, load_variant
from harness.rules.chessboard.names import engine_name
from harness.rules.stanza.ini import parse_ini, read_ini
from harness.rules.variant import Variant, referee_for
from harness.rules.xiangqi import XIANGQI

#: Why a game ended, in our words. The standard allows `Termination` only a few values.
REASON_TAG = "TerminationReason"
CHESS, CHESS960 = "chess", "fischerandom"

_SYNONYMS = {"normal": CHESS, "from position": CHESS, "chinese chess": XIANGQI, "象棋": XIANGQI}


def rule_tags(variant: Variant) -> dict[str, str]:
    """Tags from which `tagged_variant` finds the variant again, with no other file."""
    name = variant.name
    tags = {} if variant == Variant(CHESS) else {"Variant": name}
    if variant.stanza and variant.stanza != _shipped_stanza(name):
        lines = variant.stanza.splitlines()
        # With no header, the parent is xiangqi.
        tags["VariantRules"] = "; ".join(
            lines[1:] if lines[0] == f"[{name}:{XIANGQI}]" and lines[1:] else lines
        )
    if variant.missing_keys:
        tags["Referee"] = variant.refereeing_note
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
        text = "\n".join([f"[{name}:{XIANGQI}]" * (not rules.startswith("[")), *rules.split(";")])
        return Catalog(parse_ini(text, "the VariantRules tag")).load(name)
    with located("the Variant tag"):
        known = Catalog(read_ini(ini) if ini else {}).names()
        by_lower = {each.lower(): each for each in known} | _SYNONYMS
        name = name if name in known else by_lower.get(name.lower(), engine_name(name))
        parent = engine_name(name.removesuffix("960").strip().lower())
        if name not in known and name.endswith("960") and parent in known:
            text = f"[{parent}960:{parent}]\nchess960 = true"
            return Catalog(parse_ini(text, "the Variant tag")).load(f"{parent}960")
        return load_variant(name, ini)


def with_stall(variant: Variant, stall: str) -> Variant:
    variant = replace(variant, stall=stall)
    referee_for(variant)
    return variant
