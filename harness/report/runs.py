"""A run as a report reads it: its games are refereed again, and its certificates checked."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from harness.analysis.entrants import Entrant, both_search, distinct_names, entrants
from harness.analysis.evidence import StoredRun, load_run
from harness.analysis.scoring import match_summary
from harness.counts import format_count, plural
from harness.errors import HarnessError
from harness.proof.outcomes import ProofOutcome
from harness.report.games import GameIndex, index_games
from harness.report.strategy import Strategy, strategy
from harness.rules.protocol import Side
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
    #: Whether it is a match in which neither player draws on chance.
    both_search: bool = False

    @property
    def unit(self) -> str:
        """What the lengths of its games are counted in."""
        return self.variant.family.unit

    @property
    def is_learned(self) -> bool:
        """Whether the learned player took the engine's place."""
        return "net" in self.settings

    def link(self, kind: str, id_: int) -> str:
        """The address within the page of a `game` or a `proof`."""
        return f"#{kind}={id_}&run={quote(self.key, errors='replace')}"

    @property
    def description(self) -> str:
        nodes = f"{format_count(self.budget)} nodes"
        if self.command == "prove":
            search = "Guided proof search" if "guided" in self.settings else f"Proof search at {nodes}"
            return f"{search}: {len(self.strategies):,} of {len(self.outcomes):,} proven"
        names = {"sweep": f"Sweep at {nodes}", "selfplay": "Self-play", "match": "Match", "survey": "Survey"}
        by = " by the learned player" * self.is_learned
        return f"{names.get(self.command, 'Games')}{by}: {plural(len(self.games), 'game')}"


def read_runs(folders: Mapping[str, Path]) -> list[Run]:
    """By key. Where one name stands for different builds in them, each gets a mark."""
    stored = {key: load_run(folder) for key, folder in folders.items()}
    players = {key: _players(run) for key, run in stored.items()}
    names: dict[str, dict[str, str]] = {key: {} for key in stored}
    # A fingerprint depends on the rules, so players are compared only under the same.
    for variant in {run.header.variant for run in stored.values()}:
        own = [
            (key, *each)
            for key in stored
            if stored[key].header.variant == variant
            for each in players[key].items()
        ]
        for (key, label, _), name in zip(own, distinct_names([each for *_, each in own]), strict=True):
            names[key][label] = name
    return [_run(folders[key], key, run, names[key]) for key, run in stored.items()]


def _players(run: StoredRun) -> dict[str, Entrant]:
    """By the names that its games have, or in a match, as `a` and `b`."""
    if run.header.command == "match":
        return dict(zip("ab", entrants(run.header), strict=True))
    names = {name for game in run.games for name in game.players.values()}
    if run.is_learned:
        return {name: Entrant(name, nets=(str(run.header.settings["net"]),)) for name in names}
    return {name: Entrant(name, engine=next(iter(run.header.engines), None)) for name in names}


def _renamed(game: GameRecord, names: Mapping[str, str], in_a_match: bool) -> GameRecord:
    labels = ("ba" if game.id % 2 else "ab") if in_a_match else [game.players[side] for side in Side]
    return replace(game, players={side: names[label] for side, label in zip(Side, labels, strict=True)})


def _run(folder: Path, key: str, stored: StoredRun, names: dict[str, str]) -> Run:
    header, outcomes, budget = stored.header, stored.outcomes, stored.budget
    games = [_renamed(game, names, header.command == "match") for game in stored.games]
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
        match_summary(header, games) | names if header.command == "match" and games else None,
        header.settings,
        tuple((engine.fingerprint, engine.build) for engine in header.engines),
        header.command == "match" and both_search(header),
    )
