"""Everything that a report's runs say about one rule set."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.analysis.chain import Chain, walk_chain
from harness.analysis.chain_values import ChainValues, build_table
from harness.analysis.tournament import Tournament, round_robins
from harness.errors import UnsupportedError
from harness.report.openings import OpeningTable, tabulate
from harness.report.runs import ShownRun, of_kind
from harness.report.surveys import Surveyed, surveyed
from harness.report.trees import ShownTree, opening_trees
from harness.rules import Variant
from harness.store.specs import BUILT_IN, Evaluator, MatchSpec, SelfplaySpec, Spec, SweepSpec


@dataclass(frozen=True)
class VariantEvidence:
    #: Tells it from the report's other rule sets, which may have the same variant's name.
    name: str
    variant: Variant
    runs: list[ShownRun[Spec]]
    #: None unless some sweep or proof search began from an endpoint.
    table: ChainValues | None
    openings: OpeningTable
    #: The same as `table`, by the games of each other evaluator.
    other_tables: Sequence[ChainValues] = ()

    @cached_property
    def surveyed(self) -> Surveyed | None:
        return surveyed(self.name, self.runs)

    @cached_property
    def trees(self) -> list[ShownTree]:
        return opening_trees(self.variant, self.runs, self.table)

    @property
    def selfplay(self) -> list[ShownRun[SelfplaySpec]]:
        return of_kind(self.runs, SelfplaySpec)

    @property
    def matches(self) -> list[ShownRun[MatchSpec]]:
        return [run for run in of_kind(self.runs, MatchSpec) if run.games]

    @property
    def puzzles(self) -> list[ShownRun[Spec]]:
        return [run for run in self.runs if run.puzzles]

    @cached_property
    def tournaments(self) -> list[Tournament]:
        return round_robins(self.matches)

    @property
    def lone_matches(self) -> list[ShownRun[Spec]]:
        """Those that no crosstable shows."""
        shown = {run.key for tournament in self.tournaments for run in tournament.runs}
        return [run for run in self.matches if run.key not in shown]


def rule_set(name: str, variant: Variant, runs: list[ShownRun[Spec]]) -> VariantEvidence:
    chain = _chain(variant, runs)
    evaluators = sorted({run.evaluator for run in of_kind(runs, SweepSpec)}) or [BUILT_IN]
    table, *others = (_table(chain, runs, each) if chain else None for each in evaluators)
    # One opening that does not settle the start is the subject itself, and the chain is not.
    openings = tabulate(variant, runs, chain)
    table = None if table and not table.value and len(openings.rows) == 1 else table
    return VariantEvidence(name, variant, runs, table, openings, list(filter(None, others)))


def _chain(variant: Variant, runs: Sequence[ShownRun[Spec]]) -> Chain | None:
    lines = {game.opening_line for run in of_kind(runs, SweepSpec) for game in run.games}
    lines |= {outcome.line for run in runs for outcome in run.outcomes}
    try:
        chain = walk_chain(variant) if lines else None
    except UnsupportedError:
        return None
    return chain if chain and lines.intersection(chain.openings()) else None


def _table(chain: Chain, runs: Sequence[ShownRun[Spec]], evaluator: Evaluator) -> ChainValues:
    own = [run for run in of_kind(runs, SweepSpec) if run.evaluator == evaluator]
    sweeps = ((run.budget, game) for run in own for game in run.games)
    return build_table(chain, sweeps, (outcome for run in runs for outcome in run.outcomes), evaluator)
