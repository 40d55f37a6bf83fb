"""Make an opening book of different positions that are level, or tilted by a stated amount.

The same command resumes, and with a larger --count makes the book longer.
"""

import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.arena.books import SCREEN_NODES
from harness.commands import estimates, options
from harness.commands.base import VariantResult, variant_fields
from harness.commands.options import Type, option, target
from harness.commands.searchers import WithPlayer
from harness.commands.shared import Playing
from harness.counts import format_count, plural
from harness.errors import InputError, OptionError, quoted
from harness.experiments.book import PATIENCE, make_book
from harness.experiments.setup import Setup
from harness.report.text.layout import sentences
from harness.rules import refuse_chance
from harness.store.book_runs import BOOK_FILE
from harness.store.disk import write_whole
from harness.store.exported import as_epd, as_pgn_book
from harness.store.protection import require_expendable
from harness.store.specs import BookSpec

MAX_OPENINGS, MAX_PLIES, MAX_CENTIPAWNS = 1_000_000, 200, 10_000
#: About how many full searches an opening costs.
SEARCHES_FOR_AN_OPENING = 6


def _parse_tilt(text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,5}", text) or abs(int(text)) > MAX_CENTIPAWNS:
        raise InputError(f"{quoted(text)} is not a whole number of centipawns, up to {MAX_CENTIPAWNS:,}")
    return int(text)


class BookResult(VariantResult):
    plies: int
    nodes: int
    eval_file: str | None
    tilt: int
    margin: int
    #: Each has `fen`, `start`, `moves`, and `score` in centipawns for Red.
    openings: list[dict[str, Any]]
    file: Path


class Book(WithPlayer[BookResult], Playing[BookResult]):
    needs_gate = True

    count: int = option(options.count(1, MAX_OPENINGS), "Different positions.", "100")
    plies: int = option(options.count(1, MAX_PLIES), "The length of each opening.", "8")
    tilt: int = option(
        Type("CP", _parse_tilt), "The first player's lead in centipawns. Below 0, the second player's.", "0"
    )
    margin: int = option(options.count(0, MAX_CENTIPAWNS), "How far a score may be from the tilt.", "50")
    nodes: int | None = option(
        options.count(), f"The search that judges each position.  [default: {format_count(SCREEN_NODES)}]"
    )
    out: Path | None = option(
        target("FILE"), "The book, ending in .epd or .pgn.  [default: book.epd in the run folder]"
    )

    @cached_property
    def setup(self) -> Setup:
        """`out` names the book, so the run folder has its usual place."""
        setup = super().setup
        return replace(setup, destination=replace(setup.destination, exact=None))

    @property
    def _nodes(self) -> int:
        return self.move_budget(self.nodes, SCREEN_NODES)

    @property
    def _depth(self) -> str:
        return plural(self.plies, "ply", "plies")

    def check(self) -> None:
        refuse_chance(self.rules, "Fairy-Stockfish")
        self.check_player(self.rules)
        self.move_budget(self.nodes, SCREEN_NODES)
        if self.out:
            if self.out.suffix.lower() not in (".epd", ".pgn"):
                raise OptionError("{out} must end in .epd or .pgn, and {0} does not", self.out)
            require_expendable(self.out, "--out", [self.ini, self.eval_file])

    def run(self) -> BookResult:
        self.check()
        searcher = self.setup.searcher_fields(self.rules)
        spec = BookSpec(self.plies, self._nodes, self.tilt, self.margin, self.seed or 0, **searcher)
        book = make_book(spec, self.setup, self.count)
        if not (games := [game for _, game in book.openings]):
            raise self._too_few(0)
        write_whole(file := book.folder / BOOK_FILE, epd := as_epd(game.fen() for game in games))
        if self.out:
            write_whole(file := self.out, as_pgn_book(games) if self.out.suffix.lower() == ".pgn" else epd)
        summary = self._summary(spec, len(games))
        return BookResult(
            **variant_fields(self.rules),
            plies=spec.plies,
            nodes=spec.nodes,
            eval_file=spec.eval_file,
            tilt=spec.tilt,
            margin=spec.margin,
            openings=[
                {"fen": game.fen(), "start": entry.start, "moves": entry.moves, "score": entry.score}
                for entry, game in book.openings
            ],
            file=file,
            folder=book.folder,
            text=f"{summary}\nWrote {file}",
            headline=summary,
            error=self._too_few(len(games)) if len(games) < self.count else None,
        )

    def _summary(self, spec: BookSpec, found: int) -> str:
        sides = self.rules.sides
        aim = f"a lead of {abs(spec.tilt)} for {sides.red if spec.tilt > 0 else sides.black}"
        return sentences(
            f"{plural(found, 'different position')} of {self.rules}, {self._depth} deep.",
            f"At {format_count(spec.nodes)} nodes, the {spec.evaluator} scores each within {spec.margin} "
            f"centipawns of {aim if spec.tilt else 'level'}.",
            self.caveat(self.rules),
        )

    def _too_few(self, found: int) -> InputError:
        return OptionError(
            "found {0} of {1}: {2} walks in a row ended in no new position within the margin. "
            "Choose other {plies} or another {tilt}, or a wider {margin}.",
            *(f"{found:,}", plural(self.count, "opening"), PATIENCE),
        )

    def outline(self, jobs: int) -> tuple[str, float]:
        seconds = estimates.searching(
            self.count * SEARCHES_FOR_AN_OPENING, self._nodes, learned=self.is_learned
        )
        return f"{plural(self.count, 'opening')} of {self._depth}", seconds / jobs
