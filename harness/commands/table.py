"""Value the opening chain by minimax over stored sweeps and proofs, and say what each value rests on.

Each DIR is a run folder or a folder of runs. The default is runs/.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from harness.analysis.chain import walk_chain
from harness.analysis.chain_values import is_valued
from harness.analysis.evidence import load_table, runs_of, solved_lines
from harness.commands.base import StudyContext, variant_fields
from harness.commands.openings import ChainResult, chain_fields, start_fields
from harness.commands.options import argument, source
from harness.commands.shared import WithRules
from harness.errors import UnsupportedError
from harness.game import Game
from harness.proof.claims import expected_rules
from harness.proof.outcomes import UNSOLVED, SolvedValue
from harness.report.text import layout
from harness.report.text.chain import chain_table, conclusion, start_text, verdict_text
from harness.report.text.games import clipped, engine_caveat
from harness.report.text.layout import paragraphs, sentences, wrapped
from harness.rules import Line, SideNames, Variant
from harness.store.folders import RUNS, find_runs
from harness.store.header import read_spec


class TableResult(ChainResult):
    positions: list[dict[str, Any]]
    #: Other positions than the chain's and the start.
    solved: list[dict[str, Any]]


class Table(WithRules[TableResult]):
    paths: tuple[Path, ...] = argument(source("DIR"), required=False, multiple=True)

    def run(self) -> TableResult:
        paths = self.paths or (RUNS,)
        variant = self._variant(paths)
        try:
            chain = walk_chain(variant)
        except UnsupportedError:
            if not (solved := solved_lines(variant, (run for path in paths for run in find_runs(path)))):
                raise
            start = solved.pop(Game(variant).line(), UNSOLVED)
            verdict = start_text(start, variant.sides) if start.value else ""
            return TableResult(
                **variant_fields(variant),
                **start_fields(start),
                positions=[],
                solved=_solved_json(solved),
                text=paragraphs(
                    f"{variant} has no opening chain.", _solved_text(solved, variant.sides), wrapped(verdict)
                ),
                headline=verdict,
            )
        solved = solved_lines(
            variant,
            (run for path in paths for run in find_runs(path)),
            lambda line: not is_valued(chain, line),
        )
        table = load_table(chain, runs_of(variant, paths, any_stall=bool(self.stall)))
        rows = [
            {
                "opening": list(node.opening),
                "endpoint": table.chain.numbers.get(node.opening),
                "value": table.values[node],
                "proven": table.proven[node] is not None,
                "basis": table.basis(node),
            }
            for node in table.chain.nodes
            if not node.mirror
        ]
        caveat = "" if table.evaluator.learned else engine_caveat(variant)
        return TableResult(
            **variant_fields(variant),
            **chain_fields(table),
            positions=rows,
            solved=_solved_json(solved),
            text=paragraphs(
                f"The opening chain of {variant}",
                chain_table(table),
                conclusion(table),
                _solved_text(solved, variant.sides),
                caveat,
            ),
            headline=sentences(verdict_text(table), caveat),
        )

    def _variant(self, paths: tuple[Path, ...]) -> Variant:
        """The runs' own rules, if they all have the same."""
        stored = {read_spec(run).variant for path in paths for run in find_runs(path)}
        meant = (each for each in stored if self.variant in (None, each.name))
        named = {replace(each, stall=self.stall or each.stall) for each in meant}
        return expected_rules(named.pop(), self.choice) if len(named) == 1 else self.rules

    def check(self) -> None:
        walk_chain(self.rules)

    def after(self, study: StudyContext, variant: Variant) -> Self:
        if not (paths := self.paths or study.folders(variant, "sweep", "prove", "solve")):
            raise UnsupportedError("no earlier step has swept or proved this variant")
        return replace(self, paths=paths)


def _solved_json(solved: dict[Line, SolvedValue]) -> list[dict[str, Any]]:
    return [{"start": line.fen, "opening": line.moves, **found._asdict()} for line, found in solved.items()]


def _solved_text(solved: dict[Line, SolvedValue], sides: SideNames) -> str:
    rows = [[clipped(str(line), 70), sides.value(found.value), found.basis] for line, found in solved.items()]
    return layout.table(["Solved position", "Value", "Rests on"], rows) if rows else ""
