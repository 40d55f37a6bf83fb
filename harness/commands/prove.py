"""Search for a forced win from each endpoint or position, and store its certificate."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from harness import defaults
from harness.analysis.evidence import StoredRun, load_run, runs_of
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
from harness.commands.options import MINUTES, POSITION, Type, choice, count, option, source, target
from harness.commands.searchers import GUIDE, Searcher
from harness.counts import format_count, parse_size, plural
from harness.errors import InputError, OptionError
from harness.experiments.guided_proof import solve_guided
from harness.experiments.partial_proofs import PartialFiles
from harness.experiments.prove import Problem, SearchLimits, solve
from harness.game import Game
from harness.players.learned import LearnedPlayer
from harness.players.spec import PlayerSpec
from harness.proof.certificate import require_short_opening
from harness.proof.outcomes import (
    OUTCOMES_FILE,
    PROVEN,
    REFUTED,
    RESULTS,
    UNKNOWN,
    ProofOutcome,
    basis_of,
    solved_values,
    stored_outcomes,
)
from harness.proof.published import export_text, rules_list
from harness.proof.support import require_provable
from harness.report.text.chain import chain_table, conclusion, start_text
from harness.report.text.games import clipped, line_text, opening_text, wrapped
from harness.report.text.layout import paragraphs, sentences, table
from harness.rules.lines import Line
from harness.rules.protocol import DRAW, Side, Value
from harness.rules.variant import Variant
from harness.search.core.support import core_referee
from harness.store.disk import write_whole
from harness.store.folders import claimed
from harness.store.header import RunHeader
from harness.store.protection import require_expendable
from harness.textfile import printable
from harness.workers.compiling import compile_solver
from harness.workers.local import LocalWorkers, is_remote
from harness.workers.resume import complete_journal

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
        choice("side", *Side), "Try this side alone.  [default: the side to move, then the other]"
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
        run = load_run(self._search(openings))
        values = openings.table(run.folder, self.sweep, learned=None)
        # A resumed run's certificates have lain on the disk, where anyone could have changed them.
        lines = {outcome.id: certificate.main_line() for outcome, certificate in run.proofs()}
        results = Counter(outcome.headline.result for outcome in run.outcomes)
        whole = values if self.sweep or self.only is None else None
        solved = solved_values(run.outcomes)
        start = solved.get(Game(self.rules).line())
        result = ProveResult(
            **variant_fields(self.rules),
            **(chain_fields(values) if values else start_fields(start)),
            budget=self.budget,
            results={result: results[result] for result in RESULTS},
            outcomes=[
                outcome.to_json()
                | {"value": solved.get(outcome.line), "basis": basis_of(solved.get(outcome.line))}
                | _winning(self.rules, outcome, lines.get(outcome.id))
                for outcome in run.outcomes
            ],
            folder=run.folder,
            text=paragraphs(
                chain_table(whole) if whole and self.prints_chain else "",
                _text(run, lines, solved),
                conclusion(whole) if whole else "",
                wrapped(start_text(start)) if start else "",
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

    def _checked_openings(self) -> Openings:
        require_provable(self.rules)
        core_referee(self.rules)
        if self.guide:
            self.guide.check(self.rules)
        elif self.minutes is not None:
            raise OptionError("{minutes} needs {guide}. Without one, {budget} limits the search.")
        if self.fen is not None and self.openings:
            raise OptionError("give either {fen} or {openings}, not both")
        openings = (
            self.read_openings() if self.fen is None else Openings([given_position(self.fen, self.rules)])
        )
        for line in openings.selected(self.only).values():
            require_short_opening(line)
        runs_of(self.rules, self.sweep)
        if self.export:
            rules_list(self.rules, openings.lines)
            require_expendable(self.export, "--export", [self.openings, self.choice.ini])
        return openings

    def _search(self, openings: Openings) -> Path:
        limits = SearchLimits(self.budget, self.memory, Side(self.attacker) if self.attacker else None)
        problems = [
            Problem(number, self.rules, line, limits) for number, line in openings.selected(self.only).items()
        ]
        settings = {**vars(limits), "openings": openings.setting}
        if guide := self._guide():
            # What is proven holds under any guide and table, so a better net or machine may take it over.
            settings["guided"] = True
            del settings["memory"]
        header, detail = (
            RunHeader("prove", self.rules, settings),
            "guided" if self.guide else format_count(self.budget),
        )
        folder = self.setup.destination.folder(header, detail + openings.folder_suffix)

        def keep(result: tuple[ProofOutcome, bytes]) -> ProofOutcome:
            outcome, content = result
            if content:
                write_whole(outcome.certificate_path(folder), content)
            return outcome

        with claimed(folder, header):
            stored = [each for each in stored_outcomes(folder) if _still_stands(each, folder, openings.lines)]
            if self.guide:
                asked = {problem.id for problem in problems}
                stored = [each for each in stored if each.headline.result != UNKNOWN or each.id not in asked]
            unsolved = {problem.id for problem in problems} - {outcome.id for outcome in stored}
            if unsolved and not is_remote(self.setup.workers):
                compile_solver()
            work: Callable[[Problem], tuple[ProofOutcome, bytes]] = solve
            workers = self.setup.workers
            if guide:
                work = partial(solve_guided, guide, folder, self._seconds, workers, self.local_workers.jobs)
                workers = LocalWorkers(1)
            outcomes = complete_journal(
                folder / OUTCOMES_FILE, stored, problems, work, keep, workers, "opening"
            )
            # Only now are both the certificate and the outcome that names it on the disk.
            for outcome in outcomes:
                if outcome.proven:
                    PartialFiles(folder, outcome.id).delete()
        return folder

    @property
    def _seconds(self) -> float:
        """Of the guided search of each opening."""
        return 60 * (GUIDED_MINUTES if self.minutes is None else self.minutes) * bool(self.guide)

    def _guide(self) -> LearnedPlayer | None:
        player = self.guide and Searcher(self.setup, self.guide).at(self.guide.limits.nodes or GUIDE_NODES)
        return player if isinstance(player, LearnedPlayer) else None

    def check(self) -> None:
        self._checked_openings()

    def outline(self, jobs: int) -> tuple[str, float]:
        openings = len(self._checked_openings().selected(self.only))
        nodes = 2 * openings * estimates.UNSOLVED_SHARE * self.budget
        words = f"{plural(openings, 'opening')}, {format_count(self.budget)} nodes a search"
        return words, nodes / estimates.SOLVER_NODES_PER_SECOND / jobs + openings * self._seconds


def _still_stands(outcome: ProofOutcome, folder: Path, lines: Sequence[Line]) -> bool:
    """A proof whose certificate has been deleted is searched for again."""
    if not 0 <= outcome.id < len(lines) or lines[outcome.id] != outcome.line:
        raise InputError(
            f"{folder / OUTCOMES_FILE}: outcome {outcome.id} is not for this run's opening {outcome.id}"
        )
    return not outcome.proven or outcome.certificate_path(folder).exists()


def _exported(run: StoredRun) -> str:
    variant, certificates = run.header.variant, {outcome.id: each for outcome, each in run.proofs()}
    head = {
        "rules": rules_list(variant, [each.line for each in run.outcomes]),
        "budget": run.header.settings["budget"],
    }
    outcomes = [
        (
            {
                "leaf": outcome.id,
                "exitPly": len(outcome.line.moves),
                "opening": " ".join(outcome.line.moves),
                "attacker": outcome.headline.attacker,
                "result": outcome.headline.result,
                "nodes": outcome.nodes,
            },
            certificates.get(outcome.id),
        )
        for outcome in run.outcomes
    ]
    return export_text(head, outcomes)


def _winning(variant: Variant, outcome: ProofOutcome, line: list[str] | None) -> dict[str, Any]:
    """`move` is the winning move, if it is the winner's turn."""
    to_move = line and Game.from_line(variant, outcome.line).turn is outcome.headline.attacker
    return {"move": line[0] if line and to_move else None, "line": line}


def _main_line(variant: Variant, outcome: ProofOutcome, line: list[str], *, whole: bool) -> str:
    game = Game.from_line(variant, outcome.line)
    if not whole:
        return line_text(game, line, 2)
    first = (
        f"wins by {game.san(line[0])}"
        if game.turn is outcome.headline.attacker
        else "wins against every move"
    )
    return wrapped(
        f"{outcome.id}: {outcome.headline.attacker.title()} {first}. The main line: {line_text(game, line)}"
    )


def _draws_text(outcomes: Sequence[ProofOutcome], solved: dict[Line, Value]) -> str:
    draws = sum(solved.get(outcome.line) == DRAW for outcome in outcomes)
    return f"The solver finds {plural(draws, 'draw')}, where both sides are refuted." if draws else ""


def _text(run: StoredRun, lines: dict[int, list[str]], solved: dict[Line, Value]) -> str:
    variant, outcomes = run.header.variant, run.outcomes
    rows = (
        [
            each.id,
            "draw: both refuted" if solved.get(each.line) == DRAW else _outcome_words(each),
            each.nodes,
            "" if each.size is None else each.size,
            _main_line(variant, each, lines[each.id], whole=False) if lines.get(each.id) else "",
            clipped(opening_text(variant, each.line), 36),
        ]
        for each in outcomes
    )
    results = Counter(outcome.headline.result for outcome in outcomes)
    attempts = [attempt for outcome in outcomes if not outcome.proven for attempt in outcome.attempts]
    reasons = dict.fromkeys(attempt.why for attempt in attempts if attempt.result != REFUTED)
    # A guided search has a long account of each opening.
    accounts = [f"{why[:1].upper()}{why[1:]}." for why in reasons if "guided" in run.header.settings]
    notes = [
        f"{', '.join(f'{results[result]} {result}' for result in RESULTS)}.",
        "Each proof has a certificate that passed the checker." * bool(results[PROVEN]),
        _draws_text(outcomes, solved),
        "`refuted` means that the side has no win. That is the solver's word, with no certificate."
        * any(attempt.result == REFUTED for attempt in attempts),
        ("`unknown` is no verdict." if accounts else f"`unknown` is no verdict: {'; or '.join(reasons)}.")
        * bool(reasons),
    ]
    return paragraphs(
        f"Proof search in {variant}, with {format_count(run.header.settings['budget'])} nodes for each side",
        table(["Id", "Result", "Nodes", "Proof moves", "Main line", "Opening"], rows),
        *(
            _main_line(variant, each, lines[each.id], whole=True)
            for each in outcomes
            if lines.get(each.id) and len(lines) <= LINES_IN_FULL
        ),
        *(wrapped(printable(text)) for text in (sentences(*notes), *accounts)),
    )


def _outcome_words(outcome: ProofOutcome) -> str:
    if outcome.proven:
        return f"proven: {outcome.headline.attacker.title()} wins"
    return ", ".join(f"{attempt.attacker.title()} {attempt.result}" for attempt in outcome.attempts)
