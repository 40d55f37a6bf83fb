"""Work out who wins with best play, in how many plies, and what each move is worth.

It builds endgame tables, solves a small game whole, or calls the prover, whichever suits the position.
"""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from harness import defaults
from harness.commands import estimates
from harness.commands.base import VariantResult, omissible, variant_fields
from harness.commands.openings import given_position
from harness.commands.options import POSITION, Type, count, flag, option, source, text
from harness.commands.shared import Running
from harness.counts import format_count, format_size, parse_size, plural
from harness.errors import InputError, OptionError, UnsupportedError
from harness.game import Game
from harness.proof.certificate import MAX_MOVES, require_short_opening
from harness.proof.outcomes import COMPUTED
from harness.proof.support import require_provable
from harness.report.text.endings import endings_text
from harness.report.text.layout import paragraphs, sentences, wrapped
from harness.report.text.solutions import position_text, positions_text, rule_text, verdict_text
from harness.rules import Line, SideNames
from harness.search.exact.materials import MAX_MATERIALS, Material, materials_of
from harness.search.exact.methods import Job, Method, Workload, choose, table_job
from harness.search.exact.summaries import summary
from harness.store.linefile import read_lines
from harness.store.specs import Book, SolveSpec
from harness.store.tables import Ending, StoredTables, find_tables

if TYPE_CHECKING:
    from harness.experiments.solution import Solution
    from harness.search.exact.history import ExactValue

#: Without --certify, one position gets a certificate of up to so many moves.
SMALL_CERTIFICATE = 20_000
QUICK_POSITIONS = 3_000_000
_WHY_UNCERTIFIED = "it would be too large, or the value turns on the history."
#: On one core.
ENTRIES_PER_SECOND = 500_000


class SolveResult(VariantResult):
    #: Those of a single position.
    name: str | None = omissible()
    fen: str | None = omissible()
    value: str | None = omissible()
    plies: int | None = None
    basis: str = ""
    method: str | None = omissible()
    rule: str | None = None
    note: str = ""
    line: Sequence[str] = ()
    moves: Sequence[dict[str, Any]] = ()
    graph_positions: int | None = omissible()
    positions: list[dict[str, Any]] | None = omissible()
    endings: Sequence[Ending] = ()
    tables: Path | None = omissible()


class Solve(Running[SolveResult]):
    fen: str | None = option(POSITION, "This position.  [default: the start]")
    positions: Path | None = option(source("FILE"), "Each position of this file.")
    ending: tuple[str, ...] = option(
        text("KQvKR"), "Build the tables of these pieces, and sum them up.", multiple=True
    )
    memory: int | None = option(
        Type("SIZE", parse_size), "Refuse a job that needs more, in M or G.  [default: half of the machine's]"
    )
    budget: int = option(count(), "Nodes for each search of the prover.", format_count(defaults.PROOF_BUDGET))
    certify: bool = flag("Write a certificate for each position that can have one, however large.")
    quick: bool = flag("Refuse a job that takes more than seconds.")

    def run(self) -> SolveResult:
        self.check()
        if forecast := self._forecast():
            self.console.remark(wrapped(forecast))
        return self._sum_up_endings() if self.ending else self._solve_positions()

    def _sum_up_endings(self) -> SolveResult:
        from harness.experiments.tables import provide_tables  # It brings Numba with it.
        from harness.search.exact.shelf import Shelf

        materials, needed = materials_of(self.rules), self._workload.tables.tables
        stored = provide_tables(Shelf(self.rules), needed, self.setup.workers)
        own = set(map(materials.canonical, self._materials))
        asked = [summary(materials, stored, each) for each in self._materials]
        others = [summary(materials, stored, each) for each in reversed(needed) if each not in own]
        return SolveResult(
            **variant_fields(self.rules),
            basis=COMPUTED,
            endings=[*asked, *others],
            tables=stored.folder,
            text=paragraphs(
                f"Endings in {self.rules}",
                endings_text(self.rules.sides, asked, others),
                _tables_note(stored),
            ),
            headline=f"{plural(len(needed), 'table')} in {os.path.relpath(stored.folder)}.",
        )

    def _solve_positions(self) -> SolveResult:
        from harness.experiments.solve import Allowance, solve  # It brings Numba with it.

        lines, games, materials = self._lines, self._games, materials_of(self.rules)
        moves = MAX_MOVES if self.certify else 0 if self.positions else SMALL_CERTIFICATE
        allowance = Allowance(self._memory, bool(self.memory), self.budget, moves)
        folder, found = solve(
            SolveSpec(Book.of(lines), variant=self.rules), self.setup, lines, self._jobs, allowance
        )
        rows = list(map(_position_json, lines, games, found))
        stored, tabled = (
            find_tables(self.rules),
            (game for game, job in zip(games, self._jobs, strict=True) if job.tables),
        )
        asked = dict.fromkeys(materials.on_the_board(game.state) for game in tabled)
        endings = [
            summary(materials, stored, each)
            for each in asked
            if materials.name(materials.canonical(each)) in stored.materials
        ]
        unproven = sum(each.basis == COMPUTED for each in found) if self.certify else 0
        return SolveResult(
            **variant_fields(self.rules),
            **({"positions": rows} if self.positions else rows[0]),
            endings=endings,
            tables=stored.folder if endings else None,
            folder=folder,
            text=paragraphs(
                positions_text(lines, games, found) if self.positions else position_text(games[0], found[0]),
                f"No certificate for {plural(unproven, 'position')}: {_WHY_UNCERTIFIED}" if unproven else "",
                *([endings_text(self.rules.sides, endings), _tables_note(stored)] if endings else []),
            ),
            headline=f"{plural(len(found), 'position')}."
            if self.positions
            else verdict_text(found[0], self.rules.sides),
        ).saved()

    @cached_property
    def _memory(self) -> int:
        machine = psutil.virtual_memory()
        return int(self.memory or min(machine.total // 2, machine.available))

    @cached_property
    def _lines(self) -> list[Line]:
        if self.positions:
            lines = read_lines(self.positions, self.rules)
        else:
            lines = [Game(self.rules).line() if self.fen is None else given_position(self.fen, self.rules)]
        for line in lines:
            require_short_opening(line)
        return lines

    @cached_property
    def _games(self) -> list[Game]:
        return [Game.from_line(self.rules, line) for line in self._lines]

    @cached_property
    def _materials(self) -> list[Material]:
        """Those of --ending, in the colours given."""
        materials = materials_of(self.rules)
        if materials.obstacle:
            raise UnsupportedError(f"{self.rules} has no endgame tables, since {materials.obstacle}")
        found = list(dict.fromkeys(map(materials.parse, self.ending)))
        for material in found:
            name, canonical = materials.name(material), materials.canonical(material)
            if materials.is_over(material):
                raise InputError(f"{name} has no table, since the game is over")
            if canonical not in materials.needed(canonical):
                raise InputError(
                    f"{name} has too many pieces, or leads to over {MAX_MATERIALS:,} other endings"
                )
        return found

    @cached_property
    def _jobs(self) -> list[Job]:
        """One for each position or ending."""
        materials = materials_of(self.rules)
        if self.ending:
            return [
                table_job(materials, materials.needed(materials.canonical(each))) for each in self._materials
            ]
        jobs = (
            Job(Method.RULES) if game.outcome() else choose(materials, game.state) for game in self._games
        )
        return [
            job if self.memory or job.memory <= self._memory else Job(Method.PROVER, memory=job.memory)
            for job in jobs
        ]

    @cached_property
    def _workload(self) -> Workload:
        return Workload.of(materials_of(self.rules), self._jobs, find_tables(self.rules).materials)

    def _needs(self) -> str:
        tables, graph = self._workload.tables, self._workload.graph
        parts = {
            f"{plural(len(tables.tables), 'table')} of {tables.positions:,.0f} positions": tables,
            f"a graph of at most about {graph.positions:,.0f} positions": graph,
        }
        what = " and ".join(words for words, job in parts.items() if job.positions)
        return (
            what
            and f"needs {what}, in {'about ' if graph.positions else ''}{format_size(self._workload.memory)}"
        )

    def _forecast(self) -> str:
        new, searches = self._workload.new_tables, self._workload.searches
        time = estimates.duration_text(new.positions / ENTRIES_PER_SECOND / self.local_workers.jobs)
        too_much = max((job.memory for job in searches), default=0)
        prover = f"The prover gets {plural(len(searches), 'position')} and {format_count(self.budget)} nodes."
        return sentences(
            f"This {self._needs()} of memory." if self._needs() else "",
            f"Building {plural(len(new.tables), 'table')} takes roughly {time}." if new.tables else "",
            f"An exact method would need {format_size(too_much)} of memory." if too_much else "",
            prover if searches else "",
        )

    def check(self) -> None:
        if sum(map(bool, (self.fen is not None, self.positions, self.ending))) > 1:
            raise OptionError("give only one of {fen}, {positions} and {ending}")
        if self.ending and (self.out or self.certify):
            raise OptionError("{ending} makes only tables, so {out} and {certify} do not go with it")
        require_provable(self.rules)
        work = self._workload
        if self.quick and (
            work.searches or work.new_tables.positions + work.graph.positions > QUICK_POSITIONS
        ):
            raise UnsupportedError("it is too large to be solved in seconds", "Try it without --quick.")
        if work.memory > self._memory:
            limit = f"--memory is {format_size(self._memory)}"
            raise InputError(f"this {self._needs()}, and {limit}. Raise that, or try `harness prove`.")

    def outline(self, jobs: int) -> tuple[str, float]:
        methods = " and ".join(dict.fromkeys(job.method for job in self._jobs))
        return f"by {methods}", sum(job.positions for job in self._jobs) / ENTRIES_PER_SECOND / jobs


def _tables_note(stored: StoredTables) -> str:
    return (
        "Tables are computed, not proven. The referee has checked a sample of each.\n"
        f"`harness verify {os.path.relpath(stored.folder)}` checks them all."
    )


def _value_json(exact: "ExactValue", sides: SideNames) -> dict[str, Any]:
    return {
        "value": exact.value or "unknown",
        "plies": exact.plies,
        "rule": exact.rule,
        "note": rule_text(exact, sides),
    }


def _position_json(line: Line, game: Game, solution: "Solution") -> dict[str, Any]:
    sides = game.variant.sides
    return {
        "name": line.name,
        "fen": game.fen(),
        **_value_json(solution.own, sides),
        "basis": solution.basis,
        "method": solution.method,
        "line": solution.line,
        "moves": [{"move": move, **_value_json(exact, sides)} for move, exact in solution.moves.items()],
        "graph_positions": solution.positions,
    }
