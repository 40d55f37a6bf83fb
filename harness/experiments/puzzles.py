"""Searching games for puzzles, in their order, until there are enough."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count as numbers
from pathlib import Path

from harness.counts import plural
from harness.experiments.puzzle_search import Finding, SearchedGame, SourceGame, search_game
from harness.experiments.setup import Setup
from harness.proof.puzzles import PUZZLES_FILE, Puzzle, checked_puzzles
from harness.store.disk import write_whole
from harness.store.folders import claimed
from harness.store.journal import read_journal, rewrite_journal
from harness.store.schema import conform
from harness.store.specs import PuzzlesSpec
from harness.workers.compiling import compile_solver
from harness.workers.local import is_remote
from harness.workers.resume import complete_journal

SEARCHED_FILE = "searched.jsonl"


@dataclass(frozen=True)
class PuzzleRun:
    folder: Path
    spec: PuzzlesSpec
    #: Each has passed the checker.
    puzzles: list[Puzzle]
    #: The games that it took to find them, and those that there are.
    searched: int
    games: int
    #: Of the positions in the games searched.
    findings: Counter[Finding]


class _Selection:
    """The puzzles of the leading games, less each that is another's position or lies on its solution."""

    def __init__(self, wanted: int) -> None:
        self._wanted, self._covered = wanted, set[str]()
        self.games, self.puzzles = 0, dict[str, Puzzle]()

    def is_enough(self, entries: Mapping[int, SearchedGame]) -> bool:
        """Take in as many more games as are needed, and are there without a gap."""
        while len(self.puzzles) < self._wanted and self.games in entries:
            self._add(entries[self.games].puzzles)
            self.games += 1
        return len(self.puzzles) >= self._wanted

    def _add(self, puzzles: Iterable[Puzzle]) -> None:
        for puzzle in puzzles:
            own, *later = (turn.position for turn in puzzle.turns)
            if own not in self._covered:
                self._covered.update([own, *later])
                self.puzzles[own] = puzzle
                for position in later:
                    self.puzzles.pop(position, None)


def find_puzzles(spec: PuzzlesSpec, setup: Setup, games: Sequence[SourceGame], count: int) -> PuzzleRun:
    """At most `count`. They do not depend on the workers, or on how much had been searched before."""
    folder, selection = setup.destination.folder(spec), _Selection(count)

    def keep(result: tuple[SearchedGame, list[bytes]]) -> SearchedGame:
        for puzzle, certificate in zip(result[0].puzzles, result[1], strict=True):
            write_whole(puzzle.certificate_path(folder), certificate)
        return result[0]

    with claimed(folder, spec):
        stored = _stored(folder, len(games))
        # A smaller count does not throw away what a larger one has found.
        kept = next(id_ for id_ in numbers() if id_ not in stored)
        if kept < len(games) and not selection.is_enough(stored) and not is_remote(setup.workers):
            compile_solver()
        entries = complete_journal(
            folder / SEARCHED_FILE,
            list(stored.values()),
            games,
            partial(search_game, spec),
            keep,
            setup.workers,
            "game",
            lambda entries: max(selection.games, kept) if selection.is_enough(entries) else None,
            lambda entries: plural(len(selection.puzzles), "puzzle"),
        )
        rewrite_journal(folder / PUZZLES_FILE, list(selection.puzzles.values())[:count])
        puzzles = checked_puzzles(folder, spec.variant)
    findings = sum((Counter(each.findings) for each in entries[: selection.games]), Counter[Finding]())
    findings[Finding.REPEATED] += findings[Finding.PUZZLE] - len(selection.puzzles)
    findings[Finding.PUZZLE] = len(selection.puzzles)
    return PuzzleRun(folder, spec, puzzles, selection.games, len(games), findings)


def _stored(folder: Path, games: int) -> dict[int, SearchedGame]:
    """A game is searched again if one of its certificates has been deleted."""
    path = folder / SEARCHED_FILE
    entries = read_journal(path, lambda data: conform(data, SearchedGame)) if path.exists() else []
    whole = (each for each in entries if all(p.certificate_path(folder).exists() for p in each.puzzles))
    return {each.id: each for each in whole if 0 <= each.id < games}
