"""The steps that a plan may list, and how to read each one's settings."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.counts import parse_count, parse_counts
from harness.errors import located, quoted
from harness.plans.document import Item
from harness.plans.steps import Step
from harness.plans.steps.diff import DiffStep
from harness.plans.steps.endpoints import EndpointsStep
from harness.plans.steps.games import SelfplayStep, SweepStep
from harness.plans.steps.replay import ReplayStep

Reader = Callable[[Item], Any]


def count(minimum: int = 1) -> Reader:
    def read(item: Item) -> int:
        text = item.text()
        with located(item.where):
            return parse_count(text, minimum)

    return read


def counts(minimum: int = 1) -> Reader:
    """A list, or one value with commas as on the command line."""

    def read(item: Item) -> tuple[int, ...]:
        text = ",".join(member.text() for member in item.sequence())
        with located(item.where):
            return parse_counts(text, minimum)

    return read


def flag(item: Item) -> bool:
    text = item.text().lower()
    if text not in ("true", "yes", "on", "false", "no", "off"):
        raise item.error(f"{quoted(item.text())} is neither true nor false")
    return text in ("true", "yes", "on")


def path(item: Item) -> Path:
    """A file named in a plan is found from the plan's own folder."""
    return item.path.parent / item.text()


_SETTINGS: list[tuple[type[Step], dict[str, Reader]]] = [
    (DiffStep, {"positions": path, "depth": count(), "fuzz": count(), "engine_ini": path}),
    (EndpointsStep, {}),
    (SweepStep, {"nodes": count(), "openings": path, "only": counts(0)}),
    (SelfplayStep, {"nodes": counts(), "keep_hash": flag}),
    (ReplayStep, {"path": path, "game": count(0), "ply": count(0)}),
]
STEPS = {step.name: (step, readers) for step, readers in _SETTINGS}
