"""Everything that a report's runs say about one rule set."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.analysis.chain import Chain, walk_chain
from harness.analysis.chain_values import ChainValues, build_table
from harness.errors import UnsupportedError
from harness.report.openings import Openings, tabulate
from harness.report.runs import Run
from harness.report.surveys import Surveyed, surveyed
from harness.report.tournaments import Tournament, tournaments
from harness.rules.variant import Variant


@dataclass(frozen=True)
class VariantEvidence:
    #: Tells it from the report's other rule sets, which may have the same variant's name.
    name: str
    variant: Variant
    runs: list[Run]
    #: None unless some sweep or proof search began from an endpoint.
    table: ChainValues | None
    openings: Openings
    tournaments: list[Tournament]
    #: The same as `table` by the learned player's games, if that is by the engine's.
    learned_table: ChainValues | None = None

    @cached_property
    def surveyed(self) -> Surveyed | None:
        return surveyed(self.name, self.runs)

    def of(self, command: str) -> list[Run]:
        return [run for run in self.runs if run.command == command]

    @property
    def matches(self) -> list[Run]:
        return [run for run in self.runs if run.match]

    @property
    def lone_matches(self) -> list[Run]:
        """Those that no crosstable shows."""
        shown = {run.key for tournament in self.tournaments for run in tournament.runs}
        return [run for run in self.matches if run.key not in shown]


def rule_set(name: str, variant: Variant, runs: list[Run]) -> VariantEvidence:
    chain = _chain(variant, runs)
    players = sorted({run.is_learned for run in runs if run.command == "sweep"}) or [False]
    table, *others = (_table(chain, runs, learned) if chain else None for learned in players)
    # One opening that does not settle the start is the subject itself, and the chain is not.
    openings = tabulate(variant, runs, chain)
    table = None if table and not table.value and len(openings.rows) == 1 else table
    return VariantEvidence(name, variant, runs, table, openings, tournaments(runs), *others)


def _chain(variant: Variant, runs: Sequence[Run]) -> Chain | None:
    lines = {game.opening_line for run in runs if run.command == "sweep" for game in run.games}
    lines |= {outcome.line for run in runs for outcome in run.outcomes}
    try:
        chain = walk_chain(variant) if lines else None
    except UnsupportedError:
        return None
    return chain if chain and lines.intersection(chain.openings()) else None


def _table(chain: Chain, runs: Sequence[Run], learned: bool) -> ChainValues:
    own = [run for run in runs if run.command == "sweep" and run.is_learned == learned]
    sweeps = ((run.budget, game) for run in own for game in run.games)
    return build_table(chain, sweeps, (outcome for run in runs for outcome in run.outcomes), learned=learned)
