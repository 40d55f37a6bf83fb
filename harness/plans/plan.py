"""Reading a plan: a list of steps, each with the rules that it runs under."""

import inspect
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from harness import shipped
from harness.errors import InputError, located, suggestion
from harness.plans import schema
from harness.plans.document import Item, read_document
from harness.plans.steps import Step
from harness.rules.catalog import DEFAULT_VARIANT, load_variant
from harness.rules.flip.referee import FLIP_RULES
from harness.rules.variant import Variant
from harness.store.sources import RuleChoice

MAX_STEPS = 200

#: Keys that stand at the top of a plan, or in one step for that step alone.
_CONTEXT = ("variant", "ini", "stall", "flip_rule", "turn_limit", "seed")


@dataclass(frozen=True)
class PlannedStep:
    step: Step
    variant: Variant
    seed: int
    where: str
    #: Why the variant cannot take this step, if it cannot.
    skipped: str = ""


@dataclass(frozen=True)
class Plan:
    name: str
    title: str
    steps: list[PlannedStep]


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
    top = root.mapping(("title", *_CONTEXT, "steps"), "key of a plan")
    items = top["steps"].sequence() if "steps" in top else []
    if not 0 < len(items) <= MAX_STEPS:
        raise root.error(f"a plan needs `steps`, a list of 1 to {MAX_STEPS} steps")
    overridden = {
        "variant": rules.name,
        "ini": rules.ini,
        "stall": rules.stall,
        "flip_rule": rules.flip_rule,
        "turn_limit": rules.turn_limit,
        "seed": seed,
    }
    inherited = {key: top[key] for key in _CONTEXT if key in top and overridden[key] is None}
    steps = [step for item in items for step in _read_step(item, inherited, rules, seed or 0)]
    return Plan(path.stem, top["title"].text() if "title" in top else path.stem, steps)


def _read_step(item: Item, inherited: dict[str, Item], rules: RuleChoice, seed: int) -> list[PlannedStep]:
    if item.is_scalar:
        name, settings = item.word(schema.STEPS, "step"), {}
        kind, readers = schema.STEPS[name]
    else:
        members = item.mapping(schema.STEPS, "step")
        if len(members) != 1:
            raise item.error("each step needs a `- ` of its own")
        [(name, body)] = members.items()
        kind, readers = schema.STEPS[name]
        settings = body.mapping((*readers, *_CONTEXT), f"setting of {name}")
    for key, parameter in inspect.signature(kind).parameters.items():
        if parameter.default is parameter.empty and key not in settings:
            raise item.error(f"{name} needs `{key}`")
    values = {key: readers[key](value) for key, value in settings.items() if key in readers}
    with located(item.where):
        made = kind(**values)
    context = inherited | settings
    if "seed" in context:
        seed = schema.count(0)(context["seed"])
    variant = _variant(context, rules)
    return [
        PlannedStep(step, variant, seed, item.where) for step in (made if isinstance(made, list) else [made])
    ]


def _variant(context: dict[str, Item], rules: RuleChoice) -> Variant:
    name = context["variant"].text() if "variant" in context else rules.name or DEFAULT_VARIANT
    ini = schema.path(context["ini"]) if "ini" in context else rules.ini
    stall = rules.stall or "draw"
    if "stall" in context:
        stall = context["stall"].word(("draw", "fewer_pieces"), "stall rule").replace("_", "-")
    rule = context["flip_rule"].word(FLIP_RULES, "flip rule") if "flip_rule" in context else rules.flip_rule
    limit = schema.count()(context["turn_limit"]) if "turn_limit" in context else rules.turn_limit
    culprit = next(
        (context[key] for key in ("variant", "ini", "flip_rule", "turn_limit") if key in context), None
    )
    with located(culprit.where) if culprit else nullcontext():
        return load_variant(name, ini, stall, flip_rule=rule, turn_limit=limit)
