"""Find positions in games where exactly one move wins by force, and write them as EPD or PGN.

PATH is anything that replay reads. The move gets a checked proof, and the solver refutes every other within
--depth plies. `harness report` then lets a reader try them.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from harness import defaults
from harness.commands import options
from harness.commands.base import Result, StudyContext, variant_fields
from harness.commands.games import fault_fields
from harness.commands.options import argument, option, source, target
from harness.commands.shared import Running
from harness.counts import format_count, plural
from harness.errors import InputError, OptionError, UnsupportedError
from harness.experiments.puzzle_search import Finding, SourceGame, first_look
from harness.experiments.puzzles import PuzzleRun, find_puzzles
from harness.experiments.setup import Setup
from harness.game import Game
from harness.notation.moves import written
from harness.proof.puzzles import MAX_DEPTH, Puzzle
from harness.proof.support import require_provable
from harness.report.text.games import line_text
from harness.report.text.layout import paragraphs, sentences, table, wrapped
from harness.report.text.puzzles import as_epd, as_pgn, is_ours, meaning, moment, plies_text, solved, task
from harness.rules import Variant
from harness.search.core.support import core_referee
from harness.store.disk import write_whole
from harness.store.folders import DEEPER, runs_below, write_summary
from harness.store.header import HEADER_FILE
from harness.store.imported import game_files
from harness.store.protection import require_expendable
from harness.store.refereed import StoredGames
from harness.store.specs import PuzzlesSpec, short_hash
from harness.textfile import printable, printable_lines

log = logging.getLogger(__name__)

MAX_PUZZLES, MAX_LISTED, PLIES_LISTED = 10_000, 50, 5
#: The default depths. Compulsory captures leave so few moves that a search sees much further.
DEPTH, DEPTH_WITH_FORCED_CAPTURES = 5, 9
SECONDS_FOR_A_PUZZLE = 2
EPD, PGN = ".epd", ".pgn"


class PuzzlesResult(Result):
    puzzles: list[dict[str, Any]]
    #: One for each rule set among the games.
    runs: list[dict[str, Any]]
    files: list[Path]
    errors: list[dict[str, Any]]


class Puzzles(Running[PuzzlesResult]):
    has_rules = False

    path: Path = argument(source("PATH"), from_study=True)
    count: int = option(options.count(1, MAX_PUZZLES), "Stop at so many puzzles.", "20")
    depth: int | None = option(
        options.count(1, MAX_DEPTH),
        "One move wins within so many plies, and no other does.  "
        f"[default: {DEPTH}, or {DEPTH_WITH_FORCED_CAPTURES} where captures are compulsory]",
    )
    min_plies: int = option(options.count(1, MAX_DEPTH), "Leave out shorter wins: 3 for no mate in one.", "1")
    budget: int = option(options.count(), "Nodes for each position.", format_count(defaults.PROOF_BUDGET))
    out: Path | None = option(
        target("FILE"), "The puzzles, ending in .epd or .pgn.  [default: puzzles.epd in their run folder]"
    )
    folder: Path | None = option(
        target("DIR"), "Keep their run folder in this one.  [default: in PATH if it holds runs, or in runs/]"
    )

    def run(self) -> PuzzlesResult:
        self.check()
        stored = StoredGames(self.path, self.choice)
        searches = self._searches(stored)
        if self.out and self.out.suffix.lower() == EPD and len(searches) > 1:
            raise OptionError(
                "{0} holds games of {1} rule sets, which EPD cannot tell apart. "
                "Name one run, or end {out} in .pgn.",
                *(self.path, len(searches)),
            )
        runs = [find_puzzles(spec, self._setup, games, self.count) for spec, games in searches]
        files, texts = self._write(runs), [_text(run) for run in runs]
        for run, text in zip(runs, texts, strict=True):
            write_summary(run.folder, f"{printable_lines(text)}\n")
        return PuzzlesResult(
            puzzles=[_puzzle_json(run, *each) for run in runs for each in enumerate(run.puzzles, 1)],
            runs=list(map(_run_json, runs)),
            files=files,
            folder=runs[0].folder if len(runs) == 1 else None,
            text=paragraphs(*texts, self._next_steps(runs, files)),
            headline=sentences(*(f"{_heading(run)}. {meaning(run.spec)}" for run in runs)),
            **fault_fields(stored.faults),
        )

    def check(self) -> None:
        if self.min_plies > (self.depth or self.min_plies):
            raise OptionError("{min_plies} cannot be more than {depth}")
        if not self.out:
            return
        if self.out.suffix.lower() not in (EPD, PGN):
            raise OptionError("{out} must end in .epd or .pgn, and {0} does not", self.out)
        is_of_files = self.path and self.path.is_dir() and not runs_below(self.path)
        require_expendable(self.out, "--out", game_files(self.path) if is_of_files else [self.path])
        _require_ours(self.out)

    def _searches(self, stored: StoredGames) -> list[tuple[PuzzlesSpec, list[SourceGame]]]:
        """One for each rule set that the solver takes."""
        refusals = {}
        for variant in dict.fromkeys(collection.variant for collection, _ in stored.listed):
            try:
                _require_solvable(variant)
            except UnsupportedError as error:
                refusals[variant] = error
        stored.listed = [pair for pair in stored.listed if pair[0].variant not in refusals]
        if refusals and not stored.listed:
            raise next(iter(refusals.values()))
        for refusal in refusals.values():
            log.warning("Note: some games are passed over, since %s", refusal)
        games: defaultdict[Variant, list[SourceGame]] = defaultdict(list)
        for record, game in stored.sound():
            place = record.source[0] if record.source else stored.listed[-1][0].path
            name = place.relative_to(self.path).as_posix() if self.path in place.parents else ""
            games[game.variant].append(SourceGame(len(games[game.variant]), name, record.id, game.line()))
        if not games:
            stored.require_sound()
        return [(self._spec(variant, own), own) for variant, own in games.items()]

    def _spec(self, variant: Variant, games: list[SourceGame]) -> PuzzlesSpec:
        usual = DEPTH_WITH_FORCED_CAPTURES if variant.rules.must_capture else DEPTH
        digest = short_hash("\n".join(f"{each.source} {each.game} {each.line}" for each in games))
        depth = self.depth or max(usual, self.min_plies)
        return PuzzlesSpec(digest, depth, self.budget, self.min_plies, variant=variant)

    @property
    def _home(self) -> Path | None:
        """The folder of runs whose report will show the puzzles, if that is where they are kept."""
        is_free = not (self.folder or self.destination.is_a_studys)
        return self.path if is_free and self.path.is_dir() and runs_below(self.path) else None

    @property
    def _setup(self) -> Setup:
        """`out` names a file, so it has no say in where the run folder goes."""
        parent = self.folder or self._home or self.destination.parent
        parent = parent / DEEPER if (parent / HEADER_FILE).exists() else parent
        return replace(self.setup, destination=replace(self.setup.destination, exact=None, parent=parent))

    def _write(self, runs: list[PuzzleRun]) -> list[Path]:
        runs = [run for run in runs if run.puzzles]
        if self.out and self.out.suffix.lower() == PGN and runs:
            texts = {self.out: "\n".join(as_pgn(run.spec, run.puzzles) for run in runs)}
        else:
            texts = {self.out or run.folder / f"puzzles{EPD}": as_epd(run.spec, run.puzzles) for run in runs}
        for file, text in texts.items():
            _require_ours(file)
            write_whole(file, text)
        return list(texts)

    def _next_steps(self, runs: list[PuzzleRun], files: list[Path]) -> str:
        if not files:
            return wrapped(
                "Nothing was written. Weaker players leave more wins on the board, and a greater --depth "
                "finds longer ones."
            )
        folder = self._home or (runs[0].folder if len(runs) == 1 else runs[0].folder.parent)
        return "\n".join([*(f"Wrote {file}" for file in files), f"To try them: harness report {folder}"])

    def after(self, study: StudyContext, variant: Variant) -> Self:
        if self.path:
            return self
        _, rules, folder = study.last_games(self)
        _require_solvable(rules)
        return replace(self, path=folder)

    def outline(self, jobs: int) -> tuple[str, float]:
        return f"up to {plural(self.count, 'puzzle')}", self.count * SECONDS_FOR_A_PUZZLE / jobs


def _require_solvable(variant: Variant) -> None:
    try:
        core_referee(variant)
        require_provable(variant)
    except UnsupportedError as error:
        raise UnsupportedError(f"puzzles need a proof, but {error.reason}", error.remedy) from None


def _require_ours(file: Path) -> None:
    """Books and games have the same endings as puzzles."""
    if file.exists() and not is_ours(file.read_bytes()):
        raise InputError(f"{file} holds more than our puzzles, and would be lost. Choose another --out.")


def _puzzle_json(run: PuzzleRun, number: int, puzzle: Puzzle) -> dict[str, Any]:
    game = solved(run.spec.variant, puzzle)
    san = written(game)
    return {
        "id": number,
        "variant": run.spec.variant.name,
        "fen": puzzle.fen,
        "winner": game.states[0].turn,
        "move": puzzle.move,
        "san": san[0],
        "line": game.moves,
        "line_san": san,
        "plies": puzzle.plies,
        "depth": run.spec.depth,
        "refuted": len(puzzle.turns[0].answers) - 1,
        **{key: getattr(puzzle, key) for key in ("source", "game", "ply", "played")},
        "certificate": puzzle.certificate_path(run.folder),
    }


def _run_json(run: PuzzleRun) -> dict[str, Any]:
    return {
        **variant_fields(run.spec.variant),
        "folder": run.folder,
        "depth": run.spec.depth,
        "budget": run.spec.budget,
        "claim": meaning(run.spec),
        "games": run.games,
        "searched": run.searched,
        "positions": {finding: run.findings[finding] for finding in Finding},
    }


def _heading(run: PuzzleRun) -> str:
    games = plural(run.games, "game")
    searched = games if run.searched == run.games else f"the first {run.searched:,} of {games}"
    return f"{plural(len(run.puzzles), 'puzzle')} in {run.spec.variant}, from {searched}"


def _text(run: PuzzleRun) -> str:
    more = len(run.puzzles) - MAX_LISTED
    return paragraphs(
        _heading(run),
        *_tables(run.spec.variant, run.puzzles[:MAX_LISTED]),
        f"... and {more:,} more, which --json lists" if more > 0 else "",
        wrapped(meaning(run.spec)) if run.puzzles else "",
        wrapped(_passed_over(run)),
    )


def _tables(variant: Variant, puzzles: Sequence[Puzzle]) -> Iterator[str]:
    """One for each run or file, under its name, which would make every row too long."""
    for name, own in groupby(enumerate(puzzles, 1), lambda numbered: numbered[1].source):
        rows = (
            [number, task(variant, each), moment(each), _played(variant, each), _solution(variant, each)]
            for number, each in own
        )
        listing = table(["Id", "Puzzle", "From", "Played", "Solution"], rows)
        yield f"In {printable(name)}:\n{listing}" if name else listing


def _solution(variant: Variant, puzzle: Puzzle) -> str:
    return line_text(Game(variant, puzzle.fen), puzzle.solution(), PLIES_LISTED)


def _played(variant: Variant, puzzle: Puzzle) -> str:
    return Game(variant, puzzle.fen).san(puzzle.played) if puzzle.played else ""


def _passed_over(run: PuzzleRun) -> str:
    spec = run.spec
    reasons = {
        Finding.NO_WIN: f"showed no win within {plies_text(spec.depth)} to a first look of "
        f"{plural(first_look(spec), 'node')}",
        Finding.ONE_MOVE: "had one legal move",
        Finding.NEAR_LIMIT: "came too near a draw by the clock or the count",
        Finding.SEVERAL_WINS: "had several winning moves",
        Finding.TOO_SHORT: f"had a win in under {plies_text(spec.min_plies)}",
        Finding.REPEATED: "repeated or continued a puzzle",
        Finding.UNDECIDED: f"could not be decided with a --budget of {format_count(spec.budget)}",
    }
    counts = ", ".join(
        f"{run.findings[key]:,} {words}" for key, words in reasons.items() if run.findings[key]
    )
    is_cut = run.searched < run.games or run.findings[Finding.PUZZLE] > len(run.puzzles)
    return sentences(
        f"Of {plural(run.findings.total(), 'position')}, {counts}." if counts else "",
        "A larger --count goes on from here." if is_cut else "",
    )
