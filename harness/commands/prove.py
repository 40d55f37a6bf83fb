"""Search for a forced win from each endpoint or position, and store its certificate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from harness import defaults
from harness.analysis.evidence import runs_of
from harness.analysis.run import Run
from harness.commands import estimates
from harness.commands.base import variant_fields
from harness.commands.openings import (
    ChainResult,
    Openings,
    OverOpenings,
    chain_fields,
    given_position,
    start_fields,
)
from harness.commands.options import MINUTES, POSITION, Type, count, option, source, target, text
from harness.commands.searchers import GUIDE
from harness.counts import format_count, parse_size, plural
from harness.errors import OptionError, quoted
from harness.experiments.prove import Guide, prove
from harness.game import Game
from harness.players.learned import LearnedPlayer
from harness.players.spec import PlayerSpec
from harness.proof.certificate import require_short_opening
from harness.proof.outcomes import (
    PROVEN,
    REFUTED,
    RESULTS,
    UNSOLVED,
    ProofOutcome,
    SolvedValue,
    solutions,
)
from harness.proof.published import export_text, rules_list
from harness.proof.support import require_provable
from harness.report.text.chain import chain_table, conclusion, start_text
from harness.report.text.games import clipped, line_text, opening_text
from harness.report.text.layout import paragraphs, sentences, table, wrapped
from harness.rules import DRAW, Line, Side, SideNames, Variant
from harness.search.core.support import core_referee
from harness.store.disk import write_whole
from harness.store.protection import require_expendable
from harness.store.specs import ProveSpec
from harness.textfile import printable

#: With more proofs than this, only the first moves of each are printed.
LINES_IN_FULL = 10
GUIDE_NODES, GUIDED_MINUTES = 20_000, 10


class ProveResult(ChainResult):
    budget: int
    results: dict[str, int]
    outcomes: list[dict[str, Any]]


class Prove(OverOpenings[ProveResult]):
    fen: str | None = option(POSITION, "Just this position.")
    attacker: str | None = option(
        text("SIDE"),
        "Try this side alone, such as white or black.  [default: the side to move, then the other]",
    )
    budget: int = option(count(), "Nodes for each search.", format_count(defaults.PROOF_BUDGET))
    memory: int = option(
        Type("SIZE", parse_size), "The table of each search, in M or G.", f"{defaults.PROOF_MEMORY >> 20}M"
    )
    sweep: tuple[Path, ...] = option(
        source("DIR"), "Let these runs' games fill the gaps in the table.", multiple=True
    )
    guide: PlayerSpec | None = option(
        GUIDE, "Let this player choose the attacker's moves, in a search that saves its state."
    )
    minutes: float | None = option(
        MINUTES,
        f"With --guide, the time for each opening, counting earlier runs.  [default: {GUIDED_MINUTES}]",
    )
    export: Path | None = option(target("FILE"), "Also write the proofs in the published format.")

    def run(self) -> ProveResult:
        openings = self._checked_openings()
        attacker, memory = self._attacker, None if self.guide else self.memory
        spec = ProveSpec(self.budget, attacker, openings.book, memory, bool(self.guide), variant=self.rules)
        run = prove(spec, self.setup, openings.lines, openings.selected(self.only), self._guide())
        values = openings.table(run.folder, self.sweep)
        # A resumed run's certificates have lain on the disk, where anyone could have changed them.
        lines = {outcome.id: certificate.main_line() for outcome, certificate in run.proofs()}
        results = Counter(outcome.result for outcome in run.outcomes)
        whole = values if self.sweep or self.only is None else None
        for outcome in run.outcomes:
            for side in outcome.held:
                run.certificate(outcome, side)
        solved = dict.fromkeys((outcome.line for outcome in run.outcomes), UNSOLVED) | solutions(run.outcomes)
        start = solved.get(Game(self.rules).line(), UNSOLVED)
        result = ProveResult(
            **variant_fields(self.rules),
            **(chain_fields(values) if values else start_fields(start)),
            budget=self.budget,
            results={result: results[result] for result in RESULTS},
            outcomes=[
                to_builtins(outcome)
                | {"value": solved[outcome.line].value, "basis": solved[outcome.line].basis}
                | _winning(self.rules, outcome, lines.get(outcome.id))
                for outcome in run.outcomes
            ],
            folder=run.folder,
            text=paragraphs(
                chain_table(whole) if whole and self.prints_chain else "",
                _text(run, lines, solved),
                conclusion(whole) if whole else "",
                wrapped(start_text(start, self.rules.sides)) if start.value else "",
            ),
            headline=sentences(
                f"{results[PROVEN]} of {len(run.outcomes)} openings are proven wins.",
                _draws_text(run.outcomes, solved),
            ),
        ).saved()
        if self.export:
            require_expendable(self.export, "--export")  # It may lie in the folder that has just been made.
            write_whole(self.export, _exported(run))
        return result

    @property
    def _attacker(self) -> Side | None:
        sides = self.rules.sides
        if self.attacker and not sides.side(self.attacker):
            problem = f"{quoted(self.attacker)} is not a side. Write {sides.red} or {sides.black}."
            raise OptionError.about("attacker", problem)
        return sides.side(self.attacker or "")

    def _checked_openings(self) -> Openings:
        require_provable(self.rules)
        core_referee(self.rules)
        if self.guide:
            self.guide.check(self.rules)
        elif self.minutes is not None:
            raise OptionError("{minutes} needs {guide}. Without one, {budget} limits the search.")
        if self.fen is not None and self.openings:
            raise OptionError("give either {fen} or {openings}, not both")
        given = [] if self.fen is None else [given_position(self.fen, self.rules)]
        openings = Openings(given) if given else self.read_openings()
        for line in openings.selected(self.only).values():
            require_short_opening(line)
        runs_of(self.rules, self.sweep)
        if self.export:
            rules_list(self.rules, openings.lines)
            require_expendable(self.export, "--export", [self.openings, self.choice.ini])
        return openings

    @property
    def _seconds(self) -> float:
        """Of the guided search of each opening."""
        return 60 * (GUIDED_MINUTES if self.minutes is None else self.minutes) if self.guide else 0

    def _guide(self) -> Guide | None:
        if not self.guide:
            return None
        nodes = self.guide.limits.nodes or GUIDE_NODES
        player = replace(self.setup, searching=self.guide).searcher(self.rules, nodes)
        assert isinstance(player, LearnedPlayer)
        return Guide(player, self._seconds, self.memory)

    def check(self) -> None:
        _ = self._checked_openings(), self._attacker

    def outline(self, jobs: int) -> tuple[str, float]:
        openings = len(self._checked_openings().selected(self.only))
        nodes = 2 * openings * estimates.UNSOLVED_SHARE * self.budget
        words = f"{plural(openings, 'opening')}, {format_count(self.budget)} nodes a search"
        return words, nodes / estimates.SOLVER_NODES_PER_SECOND / jobs + openings * self._seconds


def _exported(run: Run[ProveSpec]) -> str:
    variant, certificates = run.variant, {outcome.id: each for outcome, each in run.proofs()}
    head = {"rules": rules_list(variant, [each.line for each in run.outcomes]), "budget": run.budget}
    outcomes = []
    for each in run.outcomes:
        leaf = {"leaf": each.id, "exitPly": len(each.opening), "opening": " ".join(each.opening)}
        search = {"attacker": each.attacker, "result": each.result, "nodes": each.nodes}
        outcomes.append((leaf | search, certificates.get(each.id)))
    return export_text(head, outcomes)


def _winning(variant: Variant, outcome: ProofOutcome, line: list[str] | None) -> dict[str, Any]:
    """`move` is the winning move, if it is the winner's turn."""
    to_move = line and Game.from_line(variant, outcome.line).turn is outcome.attacker
    return {"move": line[0] if line and to_move else None, "line": line}


def _main_line(variant: Variant, outcome: ProofOutcome, line: list[str], *, whole: bool) -> str:
    game = Game.from_line(variant, outcome.line)
    if not whole:
        return line_text(game, line, 2)
    first = f"wins by {game.san(line[0])}" if game.turn is outcome.attacker else "wins against every move"
    winner = variant.sides[outcome.attacker]
    return wrapped(f"{outcome.id}: {winner} {first}. The main line: {line_text(game, line)}")


def _draws_text(outcomes: Sequence[ProofOutcome], solved: dict[Line, SolvedValue]) -> str:
    draws = [solved[each.line].is_proven for each in outcomes if solved[each.line].value == DRAW]
    proven, others = plural(sum(draws), "draw"), plural(len(draws) - sum(draws), "draw")
    return sentences(
        f"{proven} proven, by a certificate for each side that it cannot win." if any(draws) else "",
        "" if all(draws) else f"The solver finds {others}, where both sides are refuted.",
    )


def _text(run: Run[ProveSpec], lines: dict[int, list[str]], solved: dict[Line, SolvedValue]) -> str:
    variant, outcomes = run.variant, run.outcomes
    rows = (
        [
            each.id,
            _outcome_words(each, solved[each.line], variant.sides),
            each.nodes,
            sum(attempt.size or 0 for attempt in each.attempts) or "" if each.size is None else each.size,
            _main_line(variant, each, lines[each.id], whole=False) if lines.get(each.id) else "",
            clipped(opening_text(variant, each.line), 36),
        ]
        for each in outcomes
    )
    results = Counter(outcome.result for outcome in outcomes)
    attempts = [attempt for outcome in outcomes if not outcome.proven for attempt in outcome.attempts]
    reasons = dict.fromkeys(attempt.why for attempt in attempts if attempt.result != REFUTED)
    # A guided search has a long account of each opening.
    accounts = [f"{why[:1].upper()}{why[1:]}." for why in reasons if run.spec.guided]
    notes = [f"{', '.join(f'{results[result]} {result}' for result in RESULTS)}."]
    if results[PROVEN]:
        notes.append("Each proof has a certificate that passed the checker.")
    notes.append(_draws_text(outcomes, solved))
    if any(attempt.result == REFUTED and not attempt.is_held for attempt in attempts):
        notes.append(
            "`refuted` means that the side has no win. That is the solver's word, with no certificate."
        )
    if reasons:
        why = "" if accounts else f": {'; or '.join(reasons)}"
        notes.append(f"`unknown` is no verdict{why}.")
    return paragraphs(
        f"Proof search in {variant}, with {format_count(run.budget)} nodes for each side",
        table(["Id", "Result", "Nodes", "Proof moves", "Main line", "Opening"], rows),
        *(
            _main_line(variant, each, lines[each.id], whole=True)
            for each in outcomes
            if lines.get(each.id) and len(lines) <= LINES_IN_FULL
        ),
        *(wrapped(printable(note)) for note in (sentences(*notes), *accounts)),
    )


def _outcome_words(outcome: ProofOutcome, solution: SolvedValue, sides: SideNames) -> str:
    if solution.value == DRAW:
        return "proven: draw" if solution.is_proven else "draw: both refuted"
    if outcome.proven:
        return f"proven: {sides[outcome.attacker]} wins"
    return ", ".join(
        f"{sides[attempt.attacker]} {'cannot win' if attempt.is_held else attempt.result}"
        for attempt in outcome.attempts
    )
