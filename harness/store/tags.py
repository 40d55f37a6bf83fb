"""The PGN tags that say which rules a game is played under, written and read."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from harness.errors import InputError, located
from harness.rules import Variant, load_variant
from harness.rules.catalog import SHUFFLED, Catalog, known_as
from harness.rules.stanza.ini import parse_ini, read_ini
from harness.rules.variant import check_settings
from harness.rules.xiangqi import XIANGQI

#: Why a game ended, in our words. The standard allows `Termination` only a few values.
REASON_TAG = "TerminationReason"
#: A record's `book_rulings` and `engine_faults`.
RULINGS_TAG, FAULTS_TAG = "Rulings", "EngineFaults"
CHESS = "chess"


def rule_tags(variant: Variant) -> dict[str, str]:
    """Tags from which `tagged_variant` finds the variant again, with no other file."""
    name = variant.name
    tags = {} if variant == Variant(CHESS) else {"Variant": name}
    if variant.stanza and variant.stanza != _shipped_stanza(name):
        lines = variant.stanza.splitlines()
        # With no header, the parent is xiangqi.
        has_usual_parent = lines[0] == f"[{name}:{XIANGQI}]" and lines[1:]
        tags["VariantRules"] = "; ".join(lines[1:] if has_usual_parent else lines)
    if variant.missing_keys:
        tags["Referee"] = variant.refereeing_note
    if variant.stall != "draw":
        tags["Stall"] = variant.stall
    return tags


@lru_cache(maxsize=64)
def _shipped_stanza(name: str) -> str:
    return Catalog({}).load(name).stanza if known_as(name) == name else ""


def tagged_variant(name: str, rules: str, ini: Path | None) -> Variant:
    """The variant of a Variant tag in any case, or of the VariantRules tag if there is one."""
    if rules:
        text = "\n".join([f"[{name}:{XIANGQI}]" if not rules.startswith("[") else "", *rules.split(";")])
        return Catalog(parse_ini(text, "the VariantRules tag")).load(name)
    with located("the Variant tag"):
        catalog = Catalog(read_ini(ini) if ini else {})
        return load_variant(_without_idle_suffix(name, catalog), ini)


def _without_idle_suffix(name: str, catalog: Catalog) -> str:
    """pychess has `Antichess960`, though without castling only the FEN differs."""
    if name.endswith(SHUFFLED) and not catalog.is_own(name):
        with suppress(InputError):
            parent = catalog.load(name.removesuffix(SHUFFLED))
            return name if parent.rules.castling else parent.name
    return name


def with_stall(variant: Variant, stall: str) -> Variant:
    variant = replace(variant, stall=stall)
    check_settings(variant)
    return variant
