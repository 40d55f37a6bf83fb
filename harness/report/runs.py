"""A run with what the page needs to show it: its games are refereed again, and its certificates checked."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from urllib.parse import quote

from harness.analysis.run import Kind, Run
from harness.counts import format_count, plural
from harness.errors import HarnessError
from harness.proof.certificate import Certificate
from harness.proof.puzzles import Puzzle, checked_puzzles
from harness.report.games import GameIndex, index_games
from harness.report.strategy import Strategy, strategy
from harness.rules import Side
from harness.store.specs import AnySpec, ProveSpec, PuzzlesSpec, SolveSpec

#: A run with more moves than this takes long enough to be announced.
MANY_MOVES = 100_000

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, kw_only=True)
class ShownRun(Run[Kind]):
    index: GameIndex
    #: By the name of each certificate.
    certificates: dict[str, Certificate]
    strategies: dict[str, Strategy]

    @cached_property
    def puzzles(self) -> list[Puzzle]:
        return checked_puzzles(self.folder, self.variant) if isinstance(self.spec, PuzzlesSpec) else []

    @classmethod
    def of(cls, run: Run[Kind]) -> Self:
        moves = sum(len(game.moves) for game in run.games) + sum(each.size or 0 for each in run.outcomes)
        if moves > MANY_MOVES:
            log.info("Checking the %s of %s", plural(moves, "move"), run.folder)
        try:
            index = index_games(run.variant, run.games)
        except HarnessError as error:
            raise error.within(run.folder) from None
        certificates = {
            outcome.certificate_name(held): run.certificate(outcome, held)
            for outcome in run.outcomes
            for held in outcome.certificates()
        }
        strategies = {name: strategy(each) for name, each in certificates.items()}
        return cls(
            run.folder,
            run.spec,
            run.games,
            run.key,
            index=index,
            certificates=certificates,
            strategies=strategies,
        )

    @property
    def unit(self) -> str:
        """What the lengths of its games are counted in."""
        return self.variant.family.unit

    def link(self, kind: str, id_: int | str) -> str:
        """The address within the page of a `game` or a `proof`."""
        return f"#{kind}={id_}&run={quote(self.key, errors='replace')}"

    @property
    def description(self) -> str:
        nodes = f"{format_count(self.budget)} nodes"
        proven = sum(each.proven or len(each.held) == len(Side) for each in self.outcomes)
        if isinstance(self.spec, ProveSpec):
            search = "Guided proof search" if self.spec.guided else f"Proof search at {nodes}"
            return f"{search}: {proven:,} of {len(self.outcomes):,} proven"
        if isinstance(self.spec, SolveSpec):
            return f"Exact values: {plural(len(self.outcomes), 'position')}, {proven:,} with a proof"
        if isinstance(self.spec, PuzzlesSpec):
            return f"{plural(len(self.puzzles), 'puzzle')}, to {plural(self.spec.depth, 'ply', 'plies')}"
        names = {"sweep": f"Sweep at {nodes}", "selfplay": "Self-play", "match": "Match", "survey": "Survey"}
        return (
            f"{names.get(self.spec.command, 'Games')}{self.evaluator.by}: {plural(len(self.games), 'game')}"
        )


def of_kind(runs: Iterable[ShownRun[Any]], kind: type[AnySpec]) -> list[ShownRun[AnySpec]]:
    return [run for run in runs if isinstance(run.spec, kind)]
