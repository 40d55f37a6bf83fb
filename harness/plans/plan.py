"""Reading a plan: a list of steps, each with the rules that it runs under."""

import inspect
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness import shipped
from harness.errors import InputError, quoted, suggestion
from harness.plans import schema
from harness.plans.blame import blaming
from harness.plans.document import Item, read_document
from harness.plans.steps import Step
from harness.rules.catalog import DEFAULT_VARIANT, load_variant, with_flip_settings
from harness.rules.chessboard.names import engine_name
from harness.rules.variant import Variant
from harness.store.sources import RuleChoice, note_unused_ini

MAX_STEPS = 200


@dataclass(frozen=True)
class PlannedStep:
    step: Step
    variant: Variant
    seed: int
    #: Where the step stands in the plan, and where each of its settings does.
    where: str
    settings: Mapping[str, str]
    #: Why the variant cannot take this step, if it cannot.
    skipped: str = ""

    def blamed(self) -> AbstractContextManager[None]:
        return blaming(self.settings, self.where)


@dataclass(frozen=True)
class Plan:
    name: str
    title: str
    steps: list[PlannedStep]


@dataclass(frozen=True)
class _Context:
    """The values of `schema.CONTEXT` that are in force, and where the plan gives those that it does."""

    values: dict[str, Any]
    places: dict[str, str] = field(default_factory=dict)
    #: The variants loaded so far, so that a stanza's warnings are given once.
    loaded: dict[tuple[Any, ...], Variant] = field(default_factory=dict)

    def under(self, items: Mapping[str, Item]) -> "_Context":
        own = {key: item for key, item in items.items() if key in schema.CONTEXT}
        return _Context(
            self.values | {key: schema.CONTEXT[key](item) for key, item in own.items()},
            self.places | {key: item.where for key, item in own.items()},
            self.loaded,
        )

    def variant(self) -> Variant:
        key = tuple(map(self.values.get, ("variant", "ini", "stall", "flip_rule", "turn_limit")))
        if key not in self.loaded:
            name, ini, stall, rule, limit = key
            with self._blaming("variant", "ini", "stall"):
                variant = load_variant(name or DEFAULT_VARIANT, ini, stall or "draw")
            with self._blaming("flip_rule", "turn_limit", "variant"):
                self.loaded[key] = with_flip_settings(variant, rule, limit)
        return self.loaded[key]

    def _blaming(self, *keys: str) -> AbstractContextManager[None]:
        """The first of these that the plan gives, unless the error names another."""
        places = [self.places[key] for key in keys if key in self.places]
        return blaming(self.places, places[0]) if places else nullcontext()


def find_plan(name: Path) -> Path:
    """The file itself, or else the shipped plan that `quick` or `sweeps/quick.yaml` names."""
    if name.is_file():
        return name
    plans = {path.stem.lower(): path for path in sorted(shipped.PLANS.glob("*.yaml"))}
    stem = name.name.lower().removesuffix(".yaml")
    if stem in plans and name.parent in (Path(), Path(shipped.PLANS.name)):
        return plans[stem]
    raise InputError(f"there is no file {name}, and no shipped plan of that name. {suggestion(stem, plans)}")


def read_plan(path: Path, rules: RuleChoice, seed: int | None = None) -> Plan:
    """`rules` and `seed` come from the command line. They override the top of the plan, but not a step."""
    root = read_document(path)
    top = root.mapping(("title", *schema.CONTEXT, "steps"), "key of a plan")
    items = top["steps"].sequence() if "steps" in top else []
    if not 0 < len(items) <= MAX_STEPS:
        raise root.error(f"a plan needs `steps`, a list of 1 to {MAX_STEPS} steps")
    given = {
        "variant": rules.name,
        "ini": rules.ini,
        "stall": rules.stall,
        "flip_rule": rules.flip_rule,
        "turn_limit": rules.turn_limit,
        "seed": seed,
    }
    context = _Context(given).under({key: item for key, item in top.items() if given.get(key) is None})
    steps = [step for item in items for step in _read_step(item, context)]
    _check_unused_variant(path, context, steps)
    if ini := context.values["ini"]:
        note_unused_ini(ini, [planned.variant for planned in steps])
    return Plan(path.stem, top["title"].text() if "title" in top else path.stem, steps)


def _check_unused_variant(path: Path, top: _Context, steps: list[PlannedStep]) -> None:
    """Where every step overrides it, the plan's variant must still exist, and --variant is a slip."""
    name = top.values["variant"]
    used = {planned.variant.name for planned in steps if planned.step.has_rules}
    if not name or not used or {name, engine_name(name)} & used:
        return
    if "variant" not in top.places:
        raise InputError(
            f"every step of {path.name} names its own variant, so --variant would change nothing"
        )
    top.variant()


def _read_step(item: Item, inherited: _Context) -> list[PlannedStep]:
    name, settings = _name_and_settings(item)
    kind, readers = schema.STEPS[name]
    for key, parameter in inspect.signature(kind).parameters.items():
        if parameter.default is parameter.empty and key not in settings:
            raise item.error(f"{name} needs `{key}`")
    values = {key: readers[key](value) for key, value in settings.items() if key in readers}
    context = inherited.under(settings)
    places = context.places | {key: value.where for key, value in settings.items()}
    with blaming(places, item.where):
        made = kind(**values)
    variant, seed = context.variant(), context.values["seed"] or 0
    return [
        PlannedStep(step, variant, seed, item.where, places)
        for step in (made if isinstance(made, list) else [made])
    ]


def _name_and_settings(item: Item) -> tuple[str, dict[str, Item]]:
    if item.is_scalar:
        return item.word(schema.STEPS, "step"), {}
    for key in item.key_items()[1:]:
        if key.text().replace("-", "_") not in schema.STEPS:
            raise key.error(f"indent {quoted(key.text())} further, to make it a setting of the step above it")
    members = item.mapping(schema.STEPS, "step")
    if len(members) != 1:
        raise item.error("each step needs a `- ` of its own")
    [(name, body)] = members.items()
    return name, body.mapping((*schema.STEPS[name][1], *schema.CONTEXT), f"setting of {name}")
