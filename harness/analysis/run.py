"""A run: its spec, with its games or its proofs. Nothing that it hands on is taken on trust."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import structs

from harness.analysis.scoring import MatchSummary, match_summary
from harness.errors import HarnessError
from harness.game import Game
from harness.proof.certificate import Certificate
from harness.proof.checker import check
from harness.proof.claims import stored_certificate
from harness.proof.outcomes import ProofOutcome, stored_outcomes
from harness.proof.puzzles import checked_puzzles
from harness.rules import Line, Side, Variant
from harness.store.book_runs import stored_openings
from harness.store.folders import stored_games
from harness.store.header import HEADER_FILE, read_spec
from harness.store.records import GameRecord
from harness.store.replay import replay
from harness.store.rescore import rescored
from harness.store.specs import (
    AnySpec,
    BookSpec,
    Entrant,
    Evaluator,
    MatchSpec,
    PlayerDetails,
    ProveSpec,
    PuzzlesSpec,
    SolvingSpec,
    Spec,
    SurveySpec,
    SweepSpec,
    distinct_names,
)

Kind = TypeVar("Kind", bound=Spec, covariant=True)


@dataclass(frozen=True, eq=False)
class Run(Generic[Kind]):
    folder: Path
    spec: Kind
    #: In order of id. Whoever uses them referees them.
    games: list[GameRecord]
    #: Its name among several.
    key: str = ""

    @property
    def variant(self) -> Variant:
        return self.spec.variant

    @property
    def evaluator(self) -> Evaluator:
        return self.spec.evaluator

    @property
    def budget(self) -> int:
        """The nodes for each move of a sweep or a survey, or for each proof search."""
        match self.spec:
            case SweepSpec(nodes=nodes) | SurveySpec(nodes=nodes) | ProveSpec(budget=nodes):
                return nodes
        return 0

    @property
    def builds(self) -> tuple[tuple[str, str | None], ...]:
        """For each engine, what tells it from others."""
        return tuple((engine.fingerprint, engine.build) for engine in self.spec.engines)

    @cached_property
    def match(self) -> MatchSummary | None:
        spec = self.spec
        return match_summary(spec, self.games) if isinstance(spec, MatchSpec) and self.games else None

    @cached_property
    def outcomes(self) -> list[ProofOutcome]:
        return stored_outcomes(self.folder) if isinstance(self.spec, SolvingSpec) else []

    def certificate(self, outcome: ProofOutcome, held: Side | None = None) -> Certificate:
        """One of the outcome's, once it has passed the checker."""
        try:
            check(certificate := stored_certificate(self.folder, outcome, self.variant, held))
        except HarnessError as error:
            path, command = outcome.certificate_path(self.folder, held), self.spec.command
            remedy = (
                f"Delete this file, and run the same {command} command again to search for the proof anew."
            )
            raise error.saying(str(error).removeprefix(f"{path}: ")).within(path, remedy) from None
        return certificate

    def proofs(self, wanted: Callable[[Line], bool] = bool) -> Iterator[tuple[ProofOutcome, Certificate]]:
        """Each proven win, once its certificate has passed the checker."""
        for outcome in (each for each in self.outcomes if each.proven and wanted(each.line)):
            yield outcome, self.certificate(outcome)

    def checked_outcomes(self, wanted: Callable[[Line], bool] = bool) -> Iterator[ProofOutcome]:
        """Each once its certificates have passed the checker."""
        for outcome in (each for each in self.outcomes if wanted(each.line)):
            for held in outcome.certificates():
                self.certificate(outcome, held)
            yield outcome

    def checked_games(self, variant: Variant, wanted: Callable[[Line], bool]) -> Iterator[GameRecord]:
        """Each refereed again. Those from under the other stall rule are scored again."""
        for stored in self.games:
            game = stored if self.variant == variant else rescored(stored, variant)
            if wanted(game.opening_line):
                try:
                    replay(game, variant)
                except HarnessError as error:
                    raise error.within(self.folder) from None
                yield game


def load_runs(folders: Iterable[Path], kind: type[AnySpec]) -> list[Run[AnySpec]]:
    """Those of that kind."""
    specs = ((folder, read_spec(folder)) for folder in folders)
    return [Run(folder, spec, stored_games(folder)) for folder, spec in specs if isinstance(spec, kind)]


def openings_of(path: Path) -> dict[int, Game]:
    """By id, those of a run that holds openings in place of games: a book, puzzles, or proofs."""
    match spec := read_spec(path) if (path / HEADER_FILE).is_file() else None:
        case BookSpec():
            return {number: game for number, (_, game) in enumerate(stored_openings(path, spec), 1)}
        case PuzzlesSpec():
            puzzles = enumerate(checked_puzzles(path, spec.variant), 1)
            return {number: Game(spec.variant, each.fen) for number, each in puzzles}
        case SolvingSpec():
            return {each.id: Game.from_line(spec.variant, each.line) for each in stored_outcomes(path)}
    return {}


def with_distinct_names(runs: Sequence[Run[AnySpec]]) -> list[Run[AnySpec]]:
    """Where one name stands for different builds in them, each gets a mark."""
    players = {run: _players(run) for run in runs}
    names: dict[Run[Any], dict[str, str]] = {run: {} for run in runs}
    # A fingerprint depends on the rules, so players are compared only under the same.
    for variant in {run.variant for run in runs}:
        own = [(run, *each) for run in runs if run.variant == variant for each in players[run].items()]
        for (run, label, _), name in zip(own, distinct_names([each for *_, each in own]), strict=True):
            names[run][label] = name
    return [_renamed(run, names[run]) for run in runs]


def _players(run: Run[Spec]) -> dict[str, Entrant]:
    """By the names that its games have, or in a match, as `a` and `b`."""
    if isinstance(spec := run.spec, MatchSpec):
        return dict(zip("ab", spec.entrants, strict=True))
    details = PlayerDetails(nets=tuple(filter(None, [spec.net, spec.eval_file])))
    engine = next(iter(spec.engines), None)
    return {name: Entrant(name, details, engine) for game in run.games for name in game.players.values()}


def _renamed(run: Run[AnySpec], names: dict[str, str]) -> Run[AnySpec]:
    is_match = isinstance(run.spec, MatchSpec)

    def renamed(game: GameRecord) -> GameRecord:
        labels = ("ba" if game.id % 2 else "ab") if is_match else [game.players[side] for side in Side]
        players = {side.value: names[label] for side, label in zip(Side, labels, strict=True)}
        return structs.replace(game, players=players)

    spec = structs.replace(run.spec, **names) if is_match else run.spec
    return replace(run, spec=spec, games=list(map(renamed, run.games)))
