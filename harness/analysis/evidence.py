"""The values that stored sweeps and proofs give to the start and to the opening chain."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.analysis.chain import Chain
from harness.analysis.chain_values import ChainValues, build_table, is_valued
from harness.analysis.run import load_runs
from harness.errors import InputError
from harness.proof.outcomes import SolvedValue, solutions
from harness.rules import Line, Variant
from harness.rules.variant import STALL_RULES
from harness.store.folders import find_runs
from harness.store.header import read_spec
from harness.store.specs import BUILT_IN, Evaluator, SolvingSpec, SweepSpec

log = logging.getLogger(__name__)


def runs_of(variant: Variant, paths: Iterable[Path], *, any_stall: bool = False) -> list[Path]:
    """The runs at these paths that were made under these rules. Each path must have one."""
    wanted = [replace(variant, stall=rule) for rule in STALL_RULES] if any_stall else [variant]
    runs = []
    for path in paths:
        if not (found := [run for run in find_runs(path) if read_spec(run).variant in wanted]):
            raise InputError(
                f"{path} holds no run under the rules of {variant}. Check --variant, --ini and --stall."
            )
        runs += found
    return runs


def solved_lines(
    variant: Variant, folders: Iterable[Path], wanted: Callable[[Line], bool] = bool
) -> dict[Line, SolvedValue]:
    """The values that proof searches and exact solutions have found, with every certificate checked."""
    own = (run for run in load_runs(folders, SolvingSpec) if run.variant == variant)
    return solutions(each for run in own for each in run.checked_outcomes(wanted))


def load_table(chain: Chain, folders: Iterable[Path], evaluator: Evaluator | None = None) -> ChainValues:
    """From one evaluator's games. With None, that is the engine's built-in one, if it has any.

    Runs under the other stall rule come last, and their proofs do not carry over.
    """
    folders = sorted(folders, key=Path.resolve)
    sweeps = sorted(load_runs(folders, SweepSpec), key=lambda run: run.variant != chain.variant)
    if evaluator is None:
        evaluator, *others = sorted({run.evaluator for run in sweeps}) or [BUILT_IN]
        for other in others:
            log.info("The sweeps by the %s are left out. Name them alone to see their table.", other)
    is_endpoint = set(chain.openings()).__contains__
    own = (run for run in sweeps if run.evaluator == evaluator)
    games = ((run.budget, game) for run in own for game in run.checked_games(chain.variant, is_endpoint))
    searches = (run for run in load_runs(folders, SolvingSpec) if run.variant == chain.variant)
    outcomes = (outcome for run in searches for outcome in run.checked_outcomes(partial(is_valued, chain)))
    return build_table(chain, games, outcomes, evaluator)
