"""run.json: a spec as it is stored, and how two specs differ."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from msgspec import Struct, structs, to_builtins

from harness.engine.spec import DEFAULT_BUILD
from harness.engine.vetting import EngineIdentity
from harness.errors import located, quoted
from harness.rules import Variant
from harness.rules.catalog import with_flip_settings
from harness.rules.variant import stanza_values
from harness.store import migrate
from harness.store.disk import write_json
from harness.store.schema import check_format, conform, read_object
from harness.store.specs import Spec, StoredSpec

FORMAT = 1
HEADER_FILE = "run.json"


def _settings(spec: Spec) -> dict[str, Any]:
    names = (each.name for each in structs.fields(spec) if getattr(spec, each.name) != each.default)
    return {name: to_builtins(getattr(spec, name)) for name in names if name not in ("variant", "engines")}


def _header(spec: Spec) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "command": spec.command,
        "variant": variant_to_json(spec.variant),
        "settings": _settings(spec),
        "engines": spec.engines,
    }


def write_spec(folder: Path, spec: Spec) -> None:
    write_json(folder / HEADER_FILE, _header(spec))


def read_spec(folder: Path) -> Spec:
    path = folder / HEADER_FILE
    data = read_object(path)
    with located(path):
        check_format(data, FORMAT)
        stored = conform(data, _StoredHeader)
        fields = {
            "command": stored.command,
            "variant": stored.variant.load(),
            "engines": stored.engines or (),
        }
        settings = migrate.todays_settings(stored.command, stored.settings)
        return conform(settings | fields, cast(type[Spec], StoredSpec))


def digest(spec: Spec) -> str:
    """Equal for runs that give the same results. An engine's name does not count."""
    engines = [
        each.fingerprint if each.build in (None, DEFAULT_BUILD) else [each.fingerprint, each.build]
        for each in spec.engines
    ]
    identity = {**_header(spec), "format": None, "engines": engines}
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:8]


def conditions(spec: Spec) -> str:
    """Equal for runs whose games are played alike, whoever plays them and however they are sampled."""
    sampling = ("seed", "sprt", "sprt_model", "nodes", "balanced_by", "a", "b", "a_details", "b_details")
    return repr({key: value for key, value in _settings(spec).items() if key not in sampling})


def differences(stored: Spec, wanted: Spec) -> list[str]:
    """Why the stored run cannot be resumed as the one wanted, in words."""
    if stored.command != wanted.command:
        return [_difference("the command", stored.command, wanted.command)]
    stored, wanted = migrate.completed(stored, wanted), migrate.continued(stored, wanted)
    found = rule_differences(stored.variant, wanted.variant)
    found += _differences(_settings(stored), _settings(wanted))
    # A fingerprint depends on the rules, so it says nothing of the engine where they differ.
    for there, here in zip(stored.engines, wanted.engines, strict=False):
        if stored.variant.stanza == wanted.variant.stanza and replace(there, name=here.name) != here:
            how = "is another build" if there.fingerprint == here.fingerprint else "searches differently"
            found.append(f"the engine {how} ({quoted(there.name)} there, {quoted(here.name)} here)")
    if len(stored.engines) != len(wanted.engines):
        found.append(_difference("the number of engines", len(stored.engines), len(wanted.engines)))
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
        variant = Variant(self.name, self.stanza, self.stall)
        return with_flip_settings(variant, self.flip_rule, self.turn_limit)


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
    differing = (key for key in keys if there.get(key) != here.get(key))
    return [_difference(key, there.get(key), here.get(key)) for key in differing]


def _difference(what: str, there: object, here: object) -> str:
    if what == "openings" and isinstance(there, dict) and isinstance(here, dict):
        return "the openings are those of another file"
    if what == "eval_file" or (
        isinstance(there, dict) and isinstance(here, dict) and _only_nets(there, here)
    ):
        return "the net is another, or its file has changed"
    shown = ["not set" if value is None else quoted(value, 200) for value in (there, here)]
    return f"{what} is {shown[0]} there and {shown[1]} here"


def _only_nets(there: dict[str, Any], here: dict[str, Any]) -> bool:
    return there | {"nets": ()} == here | {"nets": ()}
