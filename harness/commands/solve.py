"""Work out who wins with best play, in how many plies, and what each move is worth.

It builds endgame tables, solves a small game whole, or calls the prover, whichever suits the position.
"""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil  # type: ignore[import-untyped]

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
from harness.proof.outcomes import BY_PROOF, BY_SOLVER
from harness.proof.support import require_provable
from harness.report.text.games import clipped, line_text
from harness.report.text.layout import paragraphs, sentences, table, wrapped
from harness.report.text.solutions import endings_text, exact_text, rule_text
from harness.rules import Line
from harness.search.exact.materials import MAX_MATERIALS, Material, materials_of
from harness.search.exact.methods import Job, Method, choose, table_job
from harness.store.linefile import read_lines
from harness.store.specs import Book, SolveSpec
from harness.store.tables import Ending, find_tables, read_header

if TYPE_CHECKING:
    from harness.experiments.solution import Solution
    from harness.search.exact.history import ExactValue

#: Without --certify, one position gets a certificate of up to so many moves.
SMALL_CERTIFICATE = 20_000
QUICK_POSITIONS = 3_000_000
#: On one core.
ENTRIES_PER_SECOND = 300_000
_BASES = {
    "computed": "This is computed, not proven.",
    BY_PROOF: "The result is proven: its certificate has passed the checker. The rest is the solver's word.",
    BY_SOLVER: "This is the solver's word, and has no certificate.",
}


class SolveResult(VariantResult):
    #: Those of a single position.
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
    certify: bool = flag("Write a certificate for every position, however large.")
    quick: bool = flag("Refuse a job that takes more than seconds.")

    def run(self) -> SolveResult:
        from harness.experiments.solve import Room, solve  # They bring Numba with them.
        from harness.experiments.tables import provide_tables
        from harness.search.exact.shelf import Shelf

        for remark in self._forecast():
            self.console.remark(wrapped(remark))
        if self.ending:
            provide_tables(Shelf(self.rules), self._needed, self.setup.workers)
            endings = self._summaries([*self._materials, *reversed(self._needed)])
            body = paragraphs(f"Endings in {self.rules}", endings_text(endings), self._tables_note())
            folder = find_tables(self.rules).folder
            return SolveResult(
                **variant_fields(self.rules), basis="computed", endings=endings, tables=folder, text=body
            )
        moves = MAX_MOVES if self.certify else 0 if self.positions else SMALL_CERTIFICATE
        spec = SolveSpec(self.budget, None, Book.of(self._lines), defaults.PROOF_MEMORY, variant=self.rules)
        folder, found = solve(
            spec, self.setup, self._lines, self._jobs, Room(self._memory, bool(self.memory), moves)
        )
        games = [Game.from_line(self.rules, line) for line in self._lines]
        rows = [_position_json(game, solution) for game, solution in zip(games, found, strict=True)]
        endings = self._summaries([job.tables[-1] for job in self._jobs if job.tables])
        body = _list_text(self._lines, found) if self.positions else _position_text(games[0], found[0])
        return SolveResult(
            **variant_fields(self.rules),
            **({"positions": rows} if self.positions else rows[0]),
            endings=endings,
            tables=find_tables(self.rules).folder if endings else None,
            folder=folder,
            text=paragraphs(body, *([endings_text(endings), self._tables_note()] if endings else [])),
            headline=f"{plural(len(found), 'position')} solved." if self.positions else _verdict(found[0]),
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
    def _materials(self) -> list[Material]:
        materials = materials_of(self.rules)
        if materials.obstacle:
            raise UnsupportedError(f"{self.rules} has no endgame tables, since {materials.obstacle}")
        found = [materials.canonical(materials.parse(name)) for name in self.ending]
        for material in found:
            if materials.needed(material)[-1:] != [material]:
                why = (
                    "the game is over"
                    if materials.is_over(material)
                    else f"it has too many pieces, or leads to over {MAX_MATERIALS:,} others"
                )
                raise InputError(f"{materials.name(material)} has no table: {why}")
        return found

    @cached_property
    def _jobs(self) -> list[Job]:
        """One for each position or ending. Without --memory, the prover gets what is too large."""
        if sum(map(bool, (self.fen is not None, self.positions, self.ending))) > 1:
            raise OptionError("give only one of {fen}, {positions} and {ending}")
        require_provable(self.rules)
        materials = materials_of(self.rules)
        if self.ending:
            return [table_job(materials, materials.needed(material)) for material in self._materials]
        games = (Game.from_line(self.rules, line) for line in self._lines)
        jobs = [Job(Method.PROVER) if game.outcome() else choose(materials, game.state) for game in games]
        return [
            job if self.memory or job.memory <= self._memory else Job(Method.PROVER, memory=job.memory)
            for job in jobs
        ]

    @cached_property
    def _needed(self) -> list[Material]:
        return list(dict.fromkeys(material for job in self._jobs for material in job.tables))

    def _forecast(self) -> list[str]:
        """What the work will need. It refuses what needs too much."""
        materials, stored = materials_of(self.rules), find_tables(self.rules).materials
        tables, graphs = (
            table_job(materials, self._needed),
            [job for job in self._jobs if job.method is Method.GRAPH],
        )
        graph = max(graphs, key=lambda job: job.positions, default=Job(Method.GRAPH))
        searches = [job for job in self._jobs if job.method is Method.PROVER]
        new = table_job(materials, [each for each in self._needed if materials.name(each) not in stored])
        needs = {
            f"{plural(len(tables.tables), 'table')} of {tables.positions:,.0f} positions": tables,
            f"a graph of at most about {graph.positions:,.0f} positions": graph,
        }
        what = " and ".join(words for words, job in needs.items() if job.positions)
        need = f"needs {what}, in {'about ' if graphs else ''}{format_size(tables.memory + graph.memory)}"
        if self.quick and (searches or new.positions + graph.positions > QUICK_POSITIONS):
            raise UnsupportedError("it is too large to be solved in seconds")
        if tables.memory + graph.memory > self._memory:
            raise InputError(
                f"this {need}, and --memory is {format_size(self._memory)}",
                "Raise that, or try `harness prove`.",
            )
        time = estimates.duration_text(new.positions / ENTRIES_PER_SECOND / self.local_workers.jobs)
        building = f"Building {plural(len(new.tables), 'table')} takes roughly {time}." if new.tables else ""
        largest = max((job.memory for job in searches), default=0)
        remarks = [
            sentences(f"This {need} of memory.", building) if what else "",
            f"An exact method would need {format_size(largest)} of memory." if largest else "",
            f"The prover gets {plural(len(searches), 'position')} and {format_count(self.budget)} nodes."
            if searches
            else "",
        ]
        return list(filter(None, remarks))

    def _summaries(self, wanted: Sequence[Material]) -> list[Ending]:
        stored, name = find_tables(self.rules), materials_of(self.rules).name
        headers = (read_header(stored.path(name(material))) for material in dict.fromkeys(wanted))
        return [header.ending for header in headers if header.ending]

    def _tables_note(self) -> str:
        return (
            "Tables are computed, not proven. The referee has checked a sample of each.\n"
            f"`harness verify {os.path.relpath(find_tables(self.rules).folder)}` checks them all."
        )

    def check(self) -> None:
        self._forecast()

    def outline(self, jobs: int) -> tuple[str, float]:
        methods = " and ".join(dict.fromkeys(job.method for job in self._jobs))
        return f"by {methods}", sum(job.positions for job in self._jobs) / ENTRIES_PER_SECOND / jobs


def _note(exact: "ExactValue") -> str:
    return rule_text(exact.value, exact.rule, exact.otherwise)


def _value_json(exact: "ExactValue") -> dict[str, Any]:
    return {"value": exact.value or "unknown", "plies": exact.plies, "rule": exact.rule, "note": _note(exact)}


def _position_json(game: Game, solution: "Solution") -> dict[str, Any]:
    return {
        "fen": game.fen(),
        **_value_json(solution.own),
        "basis": solution.basis,
        "method": solution.method,
        "line": solution.line,
        "moves": [{"move": move, **_value_json(exact)} for move, exact in solution.moves.items()],
        "graph_positions": solution.positions,
    }


def _verdict(solution: "Solution") -> str:
    own, note = solution.own, _note(solution.own)
    if own.value is None and solution.method is Method.PROVER:
        return "Unknown: the prover has found no proof. A larger --budget may."
    return sentences(
        f"{exact_text(own.value, own.plies)}{note and ': '}{note}.", _BASES.get(solution.basis, "")
    )


def _position_text(game: Game, solution: "Solution") -> str:
    if outcome := game.outcome():
        return paragraphs(game.diagram(), game.fen(), f"The game is over: {outcome}.")
    rows = [
        [game.san(move), exact_text(each.value, each.plies), _note(each)]
        for move, each in solution.moves.items()
    ]
    columns = 3 if any(row[2] for row in rows) else 2
    return paragraphs(
        game.diagram(),
        game.fen(),
        wrapped(_verdict(solution)),
        wrapped(f"Best play: {line_text(game, solution.line)}") if solution.line else "",
        table(["Move", "Value", "Note"][:columns], (row[:columns] for row in rows))
        if any(each.value for each in solution.moves.values())
        else "",
        f"Its graph has {solution.positions:,} positions, with symmetric ones counted once."
        if solution.positions
        else "",
    )


def _list_text(lines: Sequence[Line], found: Sequence["Solution"]) -> str:
    rows = (
        [
            number,
            clipped(str(line), 60),
            exact_text(each.own.value, each.own.plies),
            each.basis,
            next(iter(each.moves), "") if each.own.value else "",
            _note(each.own),
        ]
        for number, (line, each) in enumerate(zip(lines, found, strict=True))
    )
    return table(["No.", "Position", "Value", "Basis", "Best move", "Note"], rows)
