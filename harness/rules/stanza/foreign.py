"""Keys that the harness does not know, in a stanza that only the user's own engine will read."""

import re
from dataclasses import replace

from harness.errors import InputError, located, quoted
from harness.rules.stanza.cleaning import Lineage
from harness.rules.stanza.resolve import KEY_NAMES
from harness.rules.stanza.ruleset import RuleSet
from harness.rules.stanza.values import TEXT

_KEY = re.compile(r"[A-Za-z][A-Za-z0-9]{0,63}")


def split_foreign(lineage: Lineage) -> tuple[Lineage, dict[str, str]]:
    """The lineage without such keys, and their values. The engine's `check` has the last word on those."""
    foreign = {}
    for key, entry in lineage.entries().items():
        if not _KEY.fullmatch(key):
            raise InputError(f"{entry.where}: {quoted(key)} is not a key. Use letters and digits.")
        if key not in KEY_NAMES:
            with located(f"{entry.where}: {key}"):
                value = TEXT.read(entry.value, RuleSet().scope)
            foreign[key] = value.lower() if value.lower() in ("true", "false") else value
    known = [
        replace(stanza, entries=[entry for entry in stanza.entries if entry.key in KEY_NAMES])
        for stanza in lineage.stanzas
    ]
    return Lineage(lineage.root, known), foreign


def split_if_engine_referees(lineage: Lineage) -> tuple[Lineage, dict[str, str]]:
    """Only a stanza that leaves refereeing to the engine may have keys that the referee cannot follow."""
    referee = lineage.entries().get("referee")
    return split_foreign(lineage) if referee and referee.value.lower() == "engine" else (lineage, {})
