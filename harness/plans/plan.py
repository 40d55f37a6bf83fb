"""Reading a plan: a list of commands with their options, each with the rules that it runs under."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from harness import commands, shipped
from harness.commands.base import Command
from harness.commands.options import Option
from harness.commands.shared import Playing, WithRules
from harness.errors import IllegalMoveError, InputError, OptionError, located, quoted, suggestion
from harness.plans.document import Item, read_document
from harness.plans.shorthands import SHORTHANDS
from harness.rules import Variant, load_variant
from harness.rules.catalog import DEFAULT_VARIANT, known_as, with_flip_settings
from harness.store.sources import note_unused_ini

MAX_STEPS = 200
_RULES = ("variant", "ini", "stall", "flip_rule", "turn_limit")
#: The options that may stand at the top of a plan, or in any step for that step alone.
_CONTEXT = {name: Playing.options()[name] for name in (*_RULES, "seed")}


@dataclass(frozen=True)
class PlannedStep:
    step: Command[Any]
    variant: Variant
    #: Where the step stands in the plan, and where each of its settings does.
    where: str
    places: Mapping[str, str]
    #: Why the variant cannot take this step, if it cannot.
    skipped: str = ""


@dataclass(frozen=True)
class Plan:
    name: str
    title: str
    steps: list[PlannedStep]


@contextmanager
def blaming(places: Mapping[str, str], otherwise: str | None) -> Iterator[None]:
    """Report bad input met in the block at a line of the plan: that of the last setting that it names."""
    try:
        yield
    except OptionError as error:
        where = next((places[name] for name in reversed(error.options) if name in places), otherwise)
        raise error.spelled(lambda name: f"`{name}`").within(where) if where else error from None
    except (InputError, IllegalMoveError) as error:
        raise InputError(f"{otherwise}: {error}") if otherwise else error from None


def find_plan(name: Path) -> Path:
    """The file itself, or else the shipped plan that `quick` or `sweeps/quick.yaml` names."""
    if name.is_file():
        return name
    plans = {path.stem.lower(): path for path in sorted(shipped.PLANS.glob("*.yaml"))}
    stem = name.name.lower().removesuffix(".yaml")
    if stem in plans and name.parent in (Path(), Path(shipped.PLANS.name)):
        return plans[stem]
    raise InputError(f"there is no file {name}, and no shipped plan of that name. {suggestion(stem, plans)}")


def step_options(name: str) -> tuple[type[Command[Any]], dict[str, Option]]:
    """The command of a step, and its options by their keys in a plan."""
    kind = SHORTHANDS.get(name) or commands.load(commands.MODULES[name])
    return kind, {keyword.rstrip("_"): option for keyword, option in kind.options().items()}


def read_plan(path: Path, study: Playing[Any]) -> Plan:
    """The study's options override the top of the plan, but not a step."""
    root = read_document(path)
    top = root.mapping(("title", *_CONTEXT, "steps"), "key of a plan")
    items = top["steps"].sequence() if "steps" in top else []
    if not 0 < len(items) <= MAX_STEPS:
        raise root.error(f"a plan needs `steps`, a list of 1 to {MAX_STEPS} steps")
    given = {name: getattr(study, name) for name in (*Playing.options(), "settle") if name != "out"}
    reader = _StepReader(given, {key: top[key] for key in _CONTEXT if key in top and given[key] is None})
    steps = [step for item in items for step in reader.steps(item)]
    name, used = reader.values["variant"], {each.variant.name for each in steps if each.step.has_rules}
    # Where every step overrides it, the plan's variant must still exist, and --variant is a slip.
    if isinstance(name, str) and used and used.isdisjoint((name, known_as(name))):
        if study.variant:
            raise InputError(
                f"every step of {path.name} names its own variant, so --variant would change nothing"
            )
        reader.variant(reader.values, reader.places)
    if ini := reader.values["ini"]:
        note_unused_ini(ini, [planned.variant for planned in steps])
    return Plan(path.stem, top["title"].text() if "title" in top else path.stem, steps)


class _StepReader:
    def __init__(self, given: dict[str, Any], top: Mapping[str, Item]) -> None:
        self.values = given | {key: _value(item, _CONTEXT[key]) for key, item in top.items()}
        self.places = {key: item.where for key, item in top.items()}
        # Each variant is loaded once, so that its stanza's warnings are given once.
        self._load = cache(load_variant)

    def steps(self, item: Item) -> list[PlannedStep]:
        name, body = _name_and_body(item)
        kind, options = step_options(name)
        settings = body.mapping(list(options | _CONTEXT), f"setting of {name}") if body else {}
        own = {key: _value(each, (_CONTEXT | options)[key]) for key, each in settings.items()}
        values, places = self.values | own, self.places | {key: each.where for key, each in settings.items()}
        values["settle"] = own.get("settle") if "openings" in own else values["settle"]
        variant = self.variant(values, places)
        if issubclass(kind, WithRules) and kind.has_rules:
            values |= {**dict.fromkeys(_RULES), "variant": variant}
        else:
            values |= {key: own.get(key) for key in _RULES}
        given = {key: values.get(key.rstrip("_")) for key in kind.options()}
        keywords = {key: value for key, value in given.items() if value is not None}
        with blaming(places, item.where):
            for key, option in options.items():
                if option.required and not option.from_study and key not in own:
                    raise InputError(f"{name} needs `{key}`")
            return [PlannedStep(step, variant, item.where, places) for step in kind(**keywords).steps()]

    def variant(self, values: Mapping[str, Any], places: Mapping[str, str]) -> Variant:
        def first(*keys: str) -> str | None:
            return next((places[key] for key in keys if key in places), None)

        name, ini, stall, rule, limit = map(values.get, _RULES)
        with blaming(places, first("variant", "ini", "stall")):
            if isinstance(name, Variant):
                variant = replace(name, stall=stall or name.stall)
            else:
                variant = self._load(name or DEFAULT_VARIANT, ini, stall or "draw")
        with blaming(places, first("flip_rule", "turn_limit", "variant")):
            return with_flip_settings(variant, rule, limit)


def _value(item: Item, option: Option) -> Any:
    """As on the command line, but a file is found from the plan's own folder."""
    is_list = option.multiple or option.type.takes_list
    texts = [each.text() for each in item.sequence()] if is_list else item.text()
    with located(item.where):
        value = option.read(texts)
        members = value if option.multiple else [value]
        placed = [option.type.in_plan(each, item.path.parent) for each in members]
    return tuple(placed) if option.multiple else placed[0]


def _name_and_body(item: Item) -> tuple[str, Item | None]:
    names = sorted([*commands.MODULES, *SHORTHANDS])
    if item.is_scalar:
        return item.word(names, "step"), None
    for key in item.key_items()[1:]:
        if key.text().replace("-", "_") not in names:
            raise key.error(f"indent {quoted(key.text())} further, to make it a setting of the step above it")
    members = item.mapping(names, "step")
    if len(members) != 1:
        raise item.error("each step needs a `- ` of its own")
    return members.popitem()
