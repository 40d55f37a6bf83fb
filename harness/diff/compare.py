"""Comparing the referee with the engine over a list of positions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.arena.setup import Setup
from harness.engine.agreement import Disagreement, DisagreementError, compare
from harness.engine.uci import Engine
from harness.engine.vetting import check_goal
from harness.rules.game import Game
from harness.rules.lines import Line
from harness.rules.variant import Variant


@dataclass(frozen=True)
class Diff:
    variant: Variant
    engine_name: str
    positions: int
    disagreements: list[Disagreement]


def run_diff(setup: Setup, lines: Sequence[Line]) -> Diff:
    found = []
    with Engine(setup.engine, setup.variant) as engine:
        for line in lines:
            if disagreement := compare(Game.from_line(setup.variant, line), engine):
                found.append(replace(disagreement, line=line))
        try:
            if not found:
                check_goal(engine, setup.variant)
        except DisagreementError as error:
            found.append(error.disagreement)
        return Diff(setup.variant, engine.name, len(lines), found)
