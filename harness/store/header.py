"""run.json: everything that a run's results depend on."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from msgspec import Struct

from harness.engine.spec import DEFAULT_BUILD
from harness.engine.vetting import EngineIdentity
from harness.errors import located, quoted
from harness.rules.catalog import with_flip_settings
from harness.rules.variant import Variant, stanza_values
from harness.store.schema import check_format, conform, read_object

FORMAT = 1
HEADER_FILE = "run.json"


@dataclass(frozen=True)
class RunHeader:
    command: str
    variant: Variant
    #: The command's arguments in normal form, as JSON values.
    settings: dict[str, Any]
    engines: tuple[EngineIdentity, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "command": self.command,
            "variant": variant_to_json(self.variant),
            "settings": self.settings,
            "engines": [asdict(engine) for engine in self.engines],
        }

    def digest(self) -> str:
        """Equal for runs that give the same results. An engine's name does not count."""
        engines = [
            each.fingerprint if each.build in (None, DEFAULT_BUILD) else [each.fingerprint, each.build]
            for each in self.engines
        ]
        identity = {**self.to_json(), "format": None, "engines": engines}
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:8]

    def without_builds(self) -> "RunHeader":
        """As releases wrote it that knew an engine by its fingerprint alone."""
        return replace(self, engines=tuple(replace(engine, build=None) for engine in self.engines))

    def differences(self, wanted: "RunHeader") -> list[str]:
        """How this stored run differs from the one wanted, in words."""
        if self.command != wanted.command:
            return [_difference("the command", self.command, wanted.command)]
        found = rule_differences(self.variant, wanted.variant) + _differences(self.settings, wanted.settings)
        # A fingerprint depends on the rules, so it says nothing of the engine where they differ.
        for there, here in zip(self.engines, wanted.engines, strict=False):
            if self.variant.stanza == wanted.variant.stanza and not there.is_met_by(here):
                how = "is another build" if there.fingerprint == here.fingerprint else "searches differently"
                found.append(f"the engine {how} ({quoted(there.name)} there, {quoted(here.name)} here)")
        if len(self.engines) != len(wanted.engines):
            found.append(_difference("the number of engines", len(self.engines), len(wanted.engines)))
        return found


def variant_to_json(variant: Variant) -> dict[str, Any]:
    refereeing = variant.refereeing_json() if variant.missing_keys else {}
    return {"name": variant.name, "stanza": variant.stanza, **_rule_options(variant), **refereeing}


def _rule_options(variant: Variant) -> dict[str, Any]:
    return {name: getattr(variant, name) for name in ("stall", *variant.family.settings)}


class StoredVariant(Struct):
    name: str
    stanza: str
    stall: str
    flip_rule: str | None = None
    turn_limit: int | None = None

    def load(self) -> Variant:
        return with_flip_settings(
            Variant(self.name, self.stanza, self.stall), self.flip_rule, self.turn_limit
        )


class _StoredHeader(Struct):
    command: str
    variant: StoredVariant
    settings: dict[str, Any]
    engines: tuple[EngineIdentity, ...] | None = None


def rule_differences(there: Variant, here: Variant) -> list[str]:
    if there.name != here.name:
        return [_difference("the variant", there.name, here.name)]
    found = _differences(*(_rule_options(variant) | stanza_values(variant) for variant in (there, here)))
    # The same keys make other rules under another parent.
    if not found and there.stanza != here.stanza and there.rules != here.rules:
        return ["its stanza has another parent"]
    return found


def _differences(there: dict[str, Any], here: dict[str, Any]) -> list[str]:
    keys = dict.fromkeys([*there, *here])
    return [
        _difference(key, there.get(key), here.get(key)) for key in keys if there.get(key) != here.get(key)
    ]


def _difference(what: str, there: object, here: object) -> str:
    if isinstance(there, list) and isinstance(here, list):
        index, (old, new) = next(
            pair for pair in enumerate(zip_longest(there, here)) if pair[1][0] != pair[1][1]
        )
        return _difference(f"entry {index + 1} of {what}", old, new)
    shown = ["not set" if value is None else quoted(value, 200) for value in (there, here)]
    return f"{what} is {shown[0]} there and {shown[1]} here"


def read_header(folder: Path) -> RunHeader:
    path = folder / HEADER_FILE
    data = read_object(path)
    with located(path):
        check_format(data, FORMAT)
        stored = conform(data, _StoredHeader)
        return RunHeader(stored.command, stored.variant.load(), stored.settings, stored.engines or ())
