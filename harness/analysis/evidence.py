"""The one loader of stored evidence. Nothing that it hands on is taken on trust."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from harness.analysis.chain import Chain
from harness.analysis.chain_values import ChainValues, build_table, is_valued
from harness.errors import HarnessError, InputError
from harness.game import Game
from harness.proof.certificate import Certificate
from harness.proof.checker import check
from harness.proof.claims import stored_certificate
from harness.proof.outcomes import ProofOutcome, solved_values, stored_outcomes
from harness.rules.lines import Line
from harness.rules.protocol import Value
from harness.rules.variant import STALL_RULES, Variant
from harness.store.folders import find_runs, stored_games
from harness.store.header import RunHeader, read_header
from harness.store.records import GameRecord, replay
from harness.store.rescore import rescored

log = logging.getLogger(__name__)

_BUDGETS = {"sweep": "nodes", "survey": "nodes", "prove": "budget"}


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    header: RunHeader
    #: The nodes for each move of a sweep or a survey, or for each proof search.
    budget: int

    @property
    def is_learned(self) -> bool:
        """Whether the learned player took the engine's place."""
        return "net" in self.header.settings

    @cached_property
    def games(self) -> list[GameRecord]:
        """Whoever uses them referees them."""
        return stored_games(self.folder)

    @cached_property
    def outcomes(self) -> list[ProofOutcome]:
        return stored_outcomes(self.folder)

    def proofs(self, wanted: Callable[[Line], bool] = bool) -> Iterator[tuple[ProofOutcome, Certificate]]:
        """Each proven outcome, once its certificate has passed the checker."""
        for outcome in (each for each in self.outcomes if each.proven and wanted(each.line)):
            try:
                check(certificate := stored_certificate(self.folder, outcome, self.header.variant))
            except HarnessError as error:
                path = outcome.certificate_path(self.folder)
                remedy = (
                    "Delete this file, and run the same prove command again to search for the proof anew."
                )
                raise error.saying(str(error).removeprefix(f"{path}: ")).within(path, remedy) from None
            yield outcome, certificate

    def checked_outcomes(self, wanted: Callable[[Line], bool]) -> Iterator[ProofOutcome]:
        """Those with a proof, once it has passed the checker, and then the others."""
        yield from (outcome for outcome, _ in self.proofs(wanted))
        yield from (outcome for outcome in self.outcomes if not outcome.proven and wanted(outcome.line))

    def swept(self, variant: Variant, wanted: Callable[[Line], bool]) -> Iterator[GameRecord]:
        """A sweep's games, refereed again. Those from under the other stall rule are scored again."""
        for stored in self.games if self.header.command == "sweep" else ():
            game = stored if self.header.variant == variant else rescored(stored, variant)
            if wanted(game.opening_line):
                try:
                    replay(game, variant)
                except HarnessError as error:
                    raise error.within(self.folder) from None
                yield game


def load_run(folder: Path) -> StoredRun:
    header = read_header(folder)
    key = _BUDGETS.get(header.command)
    budget = header.settings.get(key) if key else 0
    if type(budget) is not int or (key and budget < 1):
        raise InputError(f"{folder}: `{key}` is {budget}, which is no budget")
    return StoredRun(folder, header, budget)


def runs_of(variant: Variant, paths: Iterable[Path], *, any_stall: bool = False) -> list[Path]:
    """The runs at these paths that were made under these rules. Each path must have one."""
    wanted = [replace(variant, stall=rule) for rule in STALL_RULES] if any_stall else [variant]
    runs = []
    for path in paths:
        if not (found := [run for run in find_runs(path) if read_header(run).variant in wanted]):
            raise InputError(
                f"{path} holds no run under the rules of {variant}. Check --variant, --ini and --stall."
            )
        runs += found
    return runs


def solved_start(variant: Variant, folders: Iterable[Path]) -> Value:
    """The value that proof searches from the start position itself have given it, if any."""
    start, runs = Game(variant).line(), map(load_run, folders)
    own = (run for run in runs if run.header.variant == variant)
    return solved_values(each for run in own for each in run.checked_outcomes(start.__eq__)).get(start)


def load_table(chain: Chain, folders: Iterable[Path], *, learned: bool | None = False) -> ChainValues:
    """From the engine's games or from the learned player's, which with None count only if they are all.

    Runs under the other stall rule come last, and their proofs do not carry over.
    """
    runs = [load_run(folder) for folder in sorted(folders, key=Path.resolve)]
    runs.sort(key=lambda run: run.header.variant != chain.variant)
    sweeps = [run for run in runs if run.header.command == "sweep"]
    if learned is None:
        learned = bool(sweeps) and all(run.is_learned for run in sweeps)
        if not learned and any(run.is_learned for run in sweeps):
            log.info("The learned player's sweeps are left out. Name them alone to see their table.")
    is_endpoint = set(chain.openings()).__contains__
    return build_table(
        chain,
        (
            (run.budget, game)
            for run in sweeps
            if run.is_learned == learned
            for game in run.swept(chain.variant, is_endpoint)
        ),
        (
            outcome
            for run in runs
            if run.header.variant == chain.variant
            for outcome in run.checked_outcomes(partial(is_valued, chain))
        ),
        learned=learned,
    )
