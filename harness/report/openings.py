"""The sweep table: for each opening, its proof and its game at each budget."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from harness.analysis.chain import Chain
from harness.counts import format_count, plural
from harness.proof.outcomes import COMPUTED, solutions
from harness.report.games import game_value
from harness.report.runs import ShownRun, of_kind
from harness.report.text.games import opening_text
from harness.rules import DRAW, Line, Value, Variant
from harness.store.specs import BUILT_IN, Evaluator, Spec, SweepSpec


@dataclass(frozen=True)
class OpeningValue:
    value: Value
    link: str
    detail: str
    nodes: int = 0
    evaluator: Evaluator = BUILT_IN
    is_computed: bool = False


@dataclass
class OpeningRow:
    number: int
    text: str
    proof: OpeningValue | None = None
    #: The solver's value, where it has no certificate. It has no link, since there is nothing to show.
    solvers_word: OpeningValue | None = None
    #: By the key of each sweep that played it, in order of budget.
    games: dict[str, OpeningValue] = field(default_factory=dict)

    @property
    def best(self) -> OpeningValue | None:
        """The proof, or else the solver's word, or else a game by the first evaluator that has one."""
        first = min((cell.evaluator for cell in self.games.values()), default=BUILT_IN)
        return self.proof or self.solvers_word or self.game(first)

    def game(self, evaluator: Evaluator) -> OpeningValue | None:
        """Its first at its highest budget."""
        own = (cell for cell in self.games.values() if cell.evaluator == evaluator)
        return max(own, key=lambda cell: cell.nodes, default=None)

    @property
    def differs(self) -> bool:
        return len({cell.value for cell in (self.proof, self.solvers_word, *self.games.values()) if cell}) > 1


@dataclass(frozen=True)
class Budget:
    """One sweep's column."""

    key: str
    #: As written. The run's key follows, if the evaluator has several sweeps at this budget.
    nodes: str
    values: Counter[Value]
    #: Its games from proven openings, and those of them that ended otherwise than the proof.
    proven: int
    overruled: list[OpeningRow]
    #: The digest of the learned player's.
    net: str | None
    evaluator: Evaluator

    @property
    def label(self) -> str:
        return f"{self.evaluator.label} {self.nodes}".strip()


@dataclass(frozen=True)
class Change:
    """From one budget to the next."""

    low: Budget
    high: Budget
    compared: int
    rows: list[OpeningRow]


@dataclass(frozen=True)
class OpeningTable:
    rows: dict[Line, OpeningRow]
    budgets: list[Budget]

    @property
    def proven(self) -> list[OpeningRow]:
        return [row for row in self.rows.values() if row.proof]

    @property
    def unproven(self) -> list[OpeningRow]:
        return [row for row in self.rows.values() if row.solvers_word]

    @property
    def played(self) -> list[OpeningRow]:
        """Those with only games."""
        return [row for row in self.rows.values() if row.games and not row.proof and not row.solvers_word]

    @property
    def unknown(self) -> list[OpeningRow]:
        return [row for row in self.rows.values() if not row.best]

    @property
    def changes(self) -> list[Change]:
        changes = []
        for low, high in pairwise(self.budgets):
            both = [row for row in self.rows.values() if {low.key, high.key} <= row.games.keys()]
            changed = [row for row in both if row.games[low.key].value != row.games[high.key].value]
            if both and low.evaluator == high.evaluator:
                changes.append(Change(low, high, len(both), changed))
        return changes


def tabulate(variant: Variant, runs: Sequence[ShownRun[Spec]], chain: Chain | None) -> OpeningTable:
    rows: dict[Line, OpeningRow] = {}

    def row_of(line: Line, number: int) -> OpeningRow:
        if line not in rows:
            rows[line] = OpeningRow(number, opening_text(variant, line))
        return rows[line]

    asked = {outcome.line for run in runs for outcome in run.outcomes}
    asked |= {game.opening_line for run in of_kind(runs, SweepSpec) for game in run.games}
    for number, line in enumerate(chain.openings() if chain else ()):
        if line in asked:
            row_of(line, number)
    solved = solutions(outcome for run in runs for outcome in run.outcomes)
    for run in runs:
        for outcome in run.outcomes:
            row, solution = row_of(outcome.line, outcome.id), solved.get(outcome.line)
            names = [outcome.certificate_name(held) for held in outcome.certificates()]
            if (
                solution
                and solution.is_proven
                and not row.proof
                and (outcome.proven or (names and solution.value == DRAW))
            ):
                size = plural(sum(run.strategies[name].size for name in names), "move")
                row.proof = OpeningValue(solution.value, run.link("proof", names[0]), size)
            elif solution and not solution.is_proven:
                is_computed = solution.basis == COMPUTED
                detail = "computed, not proven" if is_computed else "both sides refuted, by the solver's word"
                row.solvers_word = OpeningValue(solution.value, "", detail, is_computed=is_computed)
    sweeps = sorted(of_kind(runs, SweepSpec), key=lambda run: (run.evaluator, run.budget))
    for run in sweeps:
        for game in filter(game_value, run.games):
            detail = f"{game.reason}, {plural(len(game.moves), 'ply', 'plies')}"
            link = run.link("game", game.id)
            cell = OpeningValue(game_value(game), link, detail, run.budget, run.evaluator)
            row_of(game.opening_line, game.id).games[run.key] = cell
    shared = Counter((run.evaluator.label, run.budget) for run in sweeps)
    budgets = [
        _budget(run, list(rows.values()), shared[run.evaluator.label, run.budget] > 1) for run in sweeps
    ]
    return OpeningTable(rows, budgets)


def _budget(run: ShownRun[Spec], rows: list[OpeningRow], ambiguous: bool) -> Budget:
    played = [row for row in rows if run.key in row.games]
    nodes = format_count(run.budget)
    return Budget(
        run.key,
        f"{nodes} ({run.key})" if ambiguous else nodes,
        Counter(row.games[run.key].value for row in played),
        sum(row.proof is not None for row in played),
        [row for row in played if row.proof and row.proof.value != row.games[run.key].value],
        run.spec.net,
        run.evaluator,
    )
