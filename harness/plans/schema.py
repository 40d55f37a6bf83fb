"""The steps that a plan may list, and how to read each one's settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from harness import defaults
from harness.analysis.scoring import Sprt
from harness.arena.entrants import Entrant
from harness.counts import (
    MAX_COUNT,
    MAX_DEPTH,
    MAX_GAMES,
    MAX_OPENING_PLIES,
    parse_count,
    parse_counts,
    parse_size,
)
from harness.errors import EngineError, located, quoted
from harness.plans.document import Item
from harness.plans.steps import Step
from harness.plans.steps.diff import DiffStep
from harness.plans.steps.endpoints import EndpointsStep
from harness.plans.steps.games import SelfplayStep, SweepStep
from harness.plans.steps.matches import MatchStep, ladder, random_play
from harness.plans.steps.proofs import ProveStep
from harness.plans.steps.replay import ReplayStep
from harness.plans.steps.report import ReportStep
from harness.plans.steps.table import TableStep
from harness.plans.steps.tournament import TournamentStep
from harness.rules.flip.referee import FLIP_RULES
from harness.rules.variant import MAX_TURN_LIMIT

Reader = Callable[[Item], Any]


def parsed(parse: Callable[[str], Any], *, many: bool = False) -> Reader:
    """Read as on the command line. With `many`, a list stands for its members with commas between."""

    def read(item: Item) -> Any:
        text = ",".join(member.text() for member in item.sequence()) if many else item.text()
        with located(item.where):
            return parse(text)

    return read


def count(minimum: int = 1, maximum: int = MAX_COUNT) -> Reader:
    return parsed(partial(parse_count, minimum=minimum, maximum=maximum))


def counts(minimum: int = 1) -> Reader:
    return parsed(partial(parse_counts, minimum=minimum), many=True)


def flag(item: Item) -> bool:
    text = item.text().lower()
    if text not in ("true", "yes", "on", "false", "no", "off"):
        raise item.error(f"{quoted(item.text())} is neither true nor false")
    return text in ("true", "yes", "on")


def path(item: Item) -> Path:
    """A file named in a plan is found from the plan's own folder."""
    found = item.path.parent / item.text()
    try:
        found.stat()
    except OSError as error:
        raise item.error(f"cannot read {found}: {error.strerror}") from None
    return found


def player(item: Item) -> Entrant:
    entrant: Entrant = parsed(Entrant.parse)(item)
    if entrant.path and "/" in entrant.path:
        entrant = replace(entrant, path=str((item.path.parent / entrant.path).absolute()))
    try:
        entrant.require_binary()
    except EngineError as error:
        raise item.error(str(error)) from None
    return entrant


def sprt(item: Item) -> Sprt | None:
    """Two Elo differences, or a flag for the default ones."""
    if item.is_scalar and item.text().isalpha():
        return Sprt.parse(defaults.SPRT) if flag(item) else None
    test: Sprt = parsed(Sprt.parse, many=True)(item)
    return test


_GAMES, _PLIES = count(1, MAX_GAMES), count(0, MAX_OPENING_PLIES)

#: The settings that stand at the top of a plan, or in one step for that step alone.
CONTEXT: dict[str, Reader] = {
    "variant": Item.text,
    "ini": path,
    "stall": lambda item: item.word(("draw", "fewer_pieces"), "stall rule").replace("_", "-"),
    "flip_rule": lambda item: item.word(FLIP_RULES, "flip rule"),
    "turn_limit": count(1, MAX_TURN_LIMIT),
    "seed": count(0),
}

#: For each name: what makes the step, or the steps, and a reader for each of its settings.
STEPS: dict[str, tuple[Callable[..., Step | list[Step]], dict[str, Reader]]] = {
    "diff": (
        DiffStep,
        {"positions": path, "depth": count(1, MAX_DEPTH), "fuzz": count(), "engine_ini": path},
    ),
    "endpoints": (EndpointsStep, {}),
    "random_play": (random_play, {"games": _GAMES}),
    "ladder": (ladder, {"nodes": counts(), "games": _GAMES, "opening_plies": _PLIES}),
    "match": (
        MatchStep,
        {
            "a": player,
            "b": player,
            "flip_bonus": count(0, 10_000),
            "games": _GAMES,
            "openings": path,
            "opening_plies": _PLIES,
            "sprt": sprt,
        },
    ),
    "tournament": (
        TournamentStep,
        {
            "players": lambda item: tuple(map(player, item.sequence())),
            "games": _GAMES,
            "flip_bonus": count(0, 10_000),
        },
    ),
    "prove": (
        ProveStep,
        {
            "budget": count(),
            "memory": parsed(parse_size),
            "openings": path,
            "only": counts(0),
            "attacker": lambda item: item.word(("red", "black"), "side"),
        },
    ),
    "sweep": (SweepStep, {"nodes": count(), "openings": path, "only": counts(0), "open_only": flag}),
    "selfplay": (SelfplayStep, {"nodes": counts(), "keep_hash": flag}),
    "table": (TableStep, {}),
    "report": (ReportStep, {}),
    "replay": (ReplayStep, {"path": path, "game": count(0), "ply": count(0)}),
}
