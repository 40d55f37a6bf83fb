"""The cleaned stanza: the text that the engine is given, and that runs and certificates store.

It is one stanza with its ancestors folded in, whose parent is built into the engine. Where folding would
change the rules, as when a child gives its parent's letter to another piece, the ancestors stay before it.

>>> from harness.rules.stanza.ini import parse_ini
>>> stanzas = parse_ini("[a:chess]\\nnMoveRule = 9\\n[b:a]\\nmustCapture = Yes", "my.ini")
>>> clean_text("b", Lineage("chess", [*stanzas.values()]))
'[b:chess]\\nmustCapture = true\\nnMoveRule = 9\\n'
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from harness.errors import InputError
from harness.rules.protocol import Side
from harness.rules.stanza.ini import MAX_NAME_LENGTH, Entry, Stanza, parse_ini
from harness.rules.stanza.resolve import apply, built_in_rules, built_in_stanzas, region_key
from harness.rules.stanza.ruleset import RuleSet

#: Stored runs hold these keys in this order. All others follow them alphabetically.
_FIRST = (
    "king",
    "wazir",
    *(
        region_key(side, kind)
        for kind in ("king", "wazir", "fers", "elephant", "horse", "rook", "cannon", "soldier")
        for side in Side
    ),
    *("startFen", "flyingGeneral", "mustCapture", "blastOnCapture", "blastImmuneTypes"),
    *("extinctionValue", "extinctionPieceTypes", "extinctionPieceCount", "checkmateValue", "stalemateValue"),
    *("stalematePieceCount", "nMoveRule", "nFoldRule", "nFoldValue", "perpetualCheckIllegal", "chasingRule"),
    *("pieceValueMg", "pieceValueEg"),
)


@dataclass(frozen=True)
class Lineage:
    """A stanza and its ancestors, the oldest first, and the built-in variant that they start from, if any."""

    root: str | None
    stanzas: Sequence[Stanza]

    @classmethod
    def of_cleaned(cls, text: str) -> "Lineage":
        stanzas = list(parse_ini(text, "the stored stanza").values())
        if not stanzas or stanzas[0].parent not in (None, *built_in_stanzas()):
            raise InputError("the stored stanza has no built-in variant for a parent")
        return cls(stanzas[0].parent, stanzas)

    def rules(self) -> RuleSet:
        return _resolved(self.root, (stanza.entries for stanza in self.stanzas))

    def entries(self) -> dict[str, Entry]:
        """By key, the last entry to set it."""
        return {entry.key: entry for stanza in self.stanzas for entry in stanza.entries}


def _resolved(root: str | None, layers: Iterable[Iterable[Entry]]) -> RuleSet:
    rules = built_in_rules(root)
    for entries in layers:
        rules, _ = apply(rules, entries)
    return rules


def clean_text(name: str, lineage: Lineage, overrides: Mapping[str, str] | None = None) -> str:
    """`overrides` holds values that are clean already. They take the place of any that the lineage has."""
    final, rules = lineage.rules(), built_in_rules(lineage.root)
    layers = []
    for stanza in lineage.stanzas:
        rules, values = apply(rules, stanza.entries, (final.files, final.ranks))
        layers.append({key: value for key, value in values.items() if key not in (overrides or {})})
    folded = {key: value for layer in layers for key, value in layer.items()}
    layers = [folded] if _amounts_to(lineage.root, folded, rules) else list(filter(None, layers))
    layers[-1].update(overrides or {})
    names = [f"{name[: MAX_NAME_LENGTH - 8]}-base{number}" for number in range(1, len(layers))]
    return "".join(map(stanza_text, [*names, name], [lineage.root, *names], layers))


def _amounts_to(root: str | None, values: Mapping[str, str], rules: RuleSet) -> bool:
    try:
        folded = _resolved(root, [[Entry(key, value, "") for key, value in values.items()]])
    except InputError:
        return False
    return replace(folded, start_fen=rules.start_fen) == rules


def stanza_text(name: str, parent: str | None, values: Mapping[str, str]) -> str:
    keys = dict.fromkeys(key for key in (*_FIRST, *sorted(values)) if key in values)
    header = f"[{name}:{parent}]" if parent else f"[{name}]"
    return "".join([f"{header}\n", *(f"{key} = {values[key]}\n" for key in keys)])
