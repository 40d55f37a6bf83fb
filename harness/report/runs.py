"""A run as a report reads it: its games are refereed again, and its certificates checked."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from harness.analysis.evidence import load_run
from harness.analysis.scoring import match_summary
from harness.counts import format_count, plural
from harness.errors import HarnessError
from harness.proof.outcomes import ProofOutcome
from harness.report.games import GameIndex, index_games
from harness.report.strategy import Strategy, strategy
from harness.rules.variant import Variant
from harness.store.records import GameRecord

#: A run with more moves than this takes long enough to be announced.
MANY_MOVES = 100_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    #: Its name in links and lists: its folder below the report's, or else its command.
    key: str
    variant: Variant
    command: str
    games: list[GameRecord]
    index: GameIndex
    #: The nodes for each move of a sweep, or for each proof search.
    budget: int = 0
    engines: tuple[str, ...] = ()
    outcomes: list[ProofOutcome] = field(default_factory=list)
    #: By the id of each proven outcome.
    strategies: dict[int, Strategy] = field(default_factory=dict)
    match: dict[str, Any] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    #: For each engine, what tells it from others.
    builds: tuple[tuple[str, str | None], ...] = ()

    @property
    def unit(self) -> str:
        """What the lengths of its games are counted in."""
        return self.variant.family.unit

    def link(self, kind: str, id_: int) -> str:
        """The address within the page of a `game` or a `proof`."""
        return f"#{kind}={id_}&run={quote(self.key, errors='replace')}"

    @property
    def description(self) -> str:
        nodes = f"{format_count(self.budget)} nodes"
        if self.command == "prove":
            return f"Proof search at {nodes}: {len(self.strategies):,} of {len(self.outcomes):,} proven"
        names = {"sweep": f"Sweep at {nodes}", "selfplay": "Self-play", "match": "Match", "survey": "Survey"}
        return f"{names.get(self.command, 'Games')}: {plural(len(self.games), 'game')}"


def read_run(folder: Path, key: str) -> Run:
    stored = load_run(folder)
    header, games, outcomes, budget = stored.header, stored.games, stored.outcomes, stored.budget
    moves = sum(len(game.moves) for game in games) + sum(outcome.size or 0 for outcome in outcomes)
    if moves > MANY_MOVES:
        log.info("Checking the %s of %s", plural(moves, "move"), folder)
    try:
        index = index_games(header.variant, games)
    except HarnessError as error:
        raise error.within(folder) from None
    return Run(
        key,
        header.variant,
        header.command,
        games,
        index,
        budget,
        tuple(dict.fromkeys(engine.name for engine in header.engines)),
        outcomes,
        {outcome.id: strategy(certificate) for outcome, certificate in stored.proofs()},
        match_summary(header, games) if header.command == "match" and games else None,
        header.settings,
        tuple((engine.fingerprint, engine.build) for engine in header.engines),
    )
