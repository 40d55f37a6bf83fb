"""A variant's stanza as one engine will read it: under a free name, and with no rule ignored."""

import logging
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from harness.engine.process import Process
from harness.engine.spec import GET_A_BINARY, EngineSpec
from harness.errors import InputError, suggestion
from harness.rules.stanza.cleaning import stanza_text
from harness.rules.stanza.ini import parse_ini
from harness.rules.stanza.resolve import KEY_NAMES

log = logging.getLogger(__name__)

# Relative, because the engine splits a path at colons and collapses its spaces.
FILE_NAME = "variant.ini"
#: The key that only the harness reads.
OUR_KEY = "referee"

_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")
_COMPLAINT = re.compile(r"Invalid option: (\w+)|(\w+) - Invalid value .*")
_OBJECTION = re.compile(r"\w+ - (Invalid (letter|piece)|Missing Betza|Ambiguous).*")

# Settings that switch off a rule which an engine that lacks the key never applies.
_INERT = {
    "blastImmuneTypes": "-",
    "blastOnCapture": "false",
    "chasingRule": "none",
    "extinctionPseudoRoyal": "false",
    "stalematePieceCount": "false",
}


@dataclass(frozen=True)
class EngineStanza:
    """A cleaned stanza, with any ancestors that could not be folded into it."""

    name: str
    #: The built-in variant that it descends from, if any.
    parent: str | None
    #: The keys and values of each ancestor, the oldest first, and then its own.
    layers: tuple[dict[str, str], ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        stanzas = list(parse_ini(text, "the stanza").values())
        layers = ({e.key: e.value for e in each.entries if e.key != OUR_KEY} for each in stanzas)
        return cls(stanzas[-1].name, stanzas[0].parent, tuple(layers))

    @property
    def settings(self) -> dict[str, str]:
        return {key: value for layer in self.layers for key, value in layer.items()}

    def __str__(self) -> str:
        names = [*(f"{self.name}-harness-base{number}" for number in range(1, len(self.layers))), self.name]
        return "".join(map(stanza_text, names, [self.parent, *names], self.layers))

    def avoiding(self, taken: Collection[str]) -> Self:
        """The same rules under a plain name that is not taken. The engine keeps a name's first meaning."""
        name = self.name if _PLAIN_NAME.fullmatch(self.name) else "custom"
        while name in taken:
            name = f"harness-{name}"
        return replace(self, name=name)

    def write(self, folder: Path) -> None:
        (folder / FILE_NAME).write_bytes(str(self).encode())


def refuse_ignored_rules(spec: EngineSpec, stanza: EngineStanza, folder: Path) -> None:
    """Run the engine's `check` on the stanza written in `folder`. Loading it would complain of nothing."""
    parsed = False
    unknown: set[str] = set()
    objections: list[str] = []
    with Process([*spec.command(), "check", FILE_NAME], folder, merge_stderr=True) as process:
        process.send("quit")  # For a wrapper script that drops its arguments.
        for line in process.lines(spec.timeout, "verdict on the stanza", until_exit=True):
            parsed |= line == f"Parsing variant: {stanza.name}"
            if (complaint := _COMPLAINT.fullmatch(line)) and (key := complaint[1] or complaint[2]):
                unknown |= {key} & stanza.settings.keys()
            elif _OBJECTION.fullmatch(line) and not line.startswith("pieceToCharTable"):
                objections.append(line.rstrip("."))
    if not parsed:
        log.warning("Cannot tell whether %s knows every rule: it ignores the arguments `check FILE`.", spec)
    ignored = {
        key: f"{key} = {value}"
        for key, value in stanza.settings.items()
        if key in unknown and not _changes_nothing(key, value)
    }
    if ignored:
        raise InputError(
            f"Cannot play {stanza.name} with {spec}: it does not know {', '.join(ignored.values())}, "
            f"and would play by other rules. {_remedy(spec, ignored)}"
        )
    if objections:
        raise InputError(f"Cannot play {stanza.name} with {spec}, which says: {'; '.join(objections)}.")


def _remedy(spec: EngineSpec, keys: Collection[str]) -> str:
    spelling = "Check the spelling of the key and its value."
    if strange := [key for key in keys if key not in KEY_NAMES]:
        return suggestion(
            strange[0], sorted(KEY_NAMES), otherwise=f"{spelling} Or name a binary that knows it."
        )
    return spelling if spec.path is None else f"Use the default engine or a newer binary. {GET_A_BINARY}"


def _changes_nothing(key: str, value: str) -> bool:
    # Release 11.1 objects to a region of `-`, yet reads it as intended.
    return value == ("-" if key in KEY_NAMES and key.startswith("mobilityRegion") else _INERT.get(key))
