"""A run as a report reads it: its games are refereed again, and its certificates checked."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from harness.analysis.scoring import match_summary
from harness.counts import format_count, plural
from harness.errors import HarnessError, InputError, located
from harness.proof.checker import check
from harness.proof.claims import damaged, stored_certificate
from harness.proof.outcomes import ProofOutcome, stored_outcomes
from harness.report.games import Shelf, shelve
from harness.report.strategy import Strategy, strategy
from harness.rules.variant import Variant
from harness.store.folders import stored_games
from harness.store.header import RunHeader
from harness.store.records import GameRecord
from harness.store.shapes import required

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
    shelf: Shelf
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
        names = {"sweep": f"Sweep at {nodes}", "selfplay": "Self-play", "match": "Match"}
        return f"{names.get(self.command, 'Games')}: {plural(len(self.games), 'game')}"


def read_run(folder: Path, header: RunHeader, key: str) -> Run:
    games, outcomes = stored_games(folder), stored_outcomes(folder)
    budget_key = {"sweep": "nodes", "prove": "budget"}.get(header.command)
    with located(folder):
        budget = required(header.settings, budget_key, int) if budget_key else 0
        if budget_key and budget < 1:
            raise InputError(f"`{budget_key}` is {budget}, which is no budget")
    moves = sum(len(game.moves) for game in games) + sum(outcome.size or 0 for outcome in outcomes)
    if moves > MANY_MOVES:
        log.info("Checking the %s of %s", plural(moves, "move"), folder)
    try:
        shelf = shelve(header.variant, games)
    except HarnessError as error:
        raise error.within(folder) from None
    return Run(
        key,
        header.variant,
        header.command,
        games,
        shelf,
        budget,
        tuple(dict.fromkeys(engine.name for engine in header.engines)),
        outcomes,
        {each.id: _checked_strategy(folder, each, header.variant) for each in outcomes if each.proven},
        match_summary(header, games) if header.command == "match" and games else None,
        header.settings,
        tuple((engine.fingerprint, engine.build) for engine in header.engines),
    )


def _checked_strategy(folder: Path, outcome: ProofOutcome, variant: Variant) -> Strategy:
    try:
        certificate = stored_certificate(folder, outcome, variant)
        check(certificate)
    except HarnessError as error:
        raise damaged(error, outcome.certificate_path(folder)) from None
    return strategy(certificate)
