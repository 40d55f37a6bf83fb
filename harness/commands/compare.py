"""List the openings whose winner differs between two runs.

Each is a run folder of games or proofs, a published file of either, or a CSV or TSV table with the columns
opening and winner. With --stall, games are scored under that rule.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from harness.analysis.run import load_runs
from harness.commands.base import Result
from harness.commands.options import argument, source
from harness.commands.shared import WithRules
from harness.counts import plural
from harness.errors import InputError
from harness.proof.checker import check
from harness.proof.claims import Claim, file_claims, proofs_in
from harness.proof.outcomes import BY_PROOF, BY_SOLVER, solutions
from harness.proof.walking import InvalidProofError
from harness.report.text.games import clipped, opening_text
from harness.report.text.layout import paragraphs, table, wrapped
from harness.rules import Line, Side, Variant
from harness.rules.variant import FEWER_PIECES
from harness.store.header import HEADER_FILE
from harness.store.records import UNFINISHED
from harness.store.sources import Collection, RuleChoice, read_collections
from harness.store.specs import SolvingSpec
from harness.store.spreadsheet import is_spreadsheet, read_results

#: An opening, and how many games from it came before this one in the run.
Key = tuple[Line, int]


@dataclass(frozen=True)
class OpeningResult:
    id: int
    winner: Side | None
    reason: str
    plies: int | None

    def words(self, variant: Variant) -> str:
        return variant.sides.result(self.winner, self.reason)


@dataclass(frozen=True)
class RunResults:
    variant: Variant
    by_opening: dict[Key, OpeningResult]
    #: Whether each game was refereed again, and each certificate checked.
    checked: bool = True


class CompareResult(Result):
    compared: int
    only_a: int
    only_b: int
    checked: dict[str, bool]
    changed: list[dict[str, Any]]


class Compare(WithRules[CompareResult]):
    has_rules = False

    a: Path = argument(source("PATH"))
    b: Path = argument(source("PATH"))

    def run(self) -> CompareResult:
        """A spreadsheet names no rules, so it is read under those of the other side."""
        checked = {path: _checked(path, self.choice) for path in (self.a, self.b) if not is_spreadsheet(path)}
        variant = next(iter(checked.values())).variant if checked else self.rules
        a, b = (checked.get(path) or _stated(path, variant) for path in (self.a, self.b))
        keys = (key for key in a.by_opening if key in b.by_opening)
        common = [(key[0], a.by_opening[key], b.by_opening[key]) for key in keys]
        if not common:
            raise InputError(f"{self.a} and {self.b} have no opening with a verdict in both")
        changed = [(line, one, other) for line, one, other in common if one.winner != other.winner]
        only_a, only_b = (len(side.by_opening) - len(common) for side in (a, b))
        rows = (
            [one.id, one.words(a.variant), other.words(b.variant), clipped(opening_text(a.variant, line), 40)]
            for line, one, other in changed
        )
        both = f"{plural(len(common), 'opening')} with a verdict in both"
        verdict = f"The winner differs in {len(changed)} of the {both}."
        alone = f" {only_a} have one in A alone, and {only_b} in B alone." if only_a or only_b else ""
        return CompareResult(
            compared=len(common),
            only_a=only_a,
            only_b=only_b,
            checked={"a": a.checked, "b": b.checked},
            changed=[
                {"id": a.id, "start": line.fen, "opening": list(line.moves), "a": asdict(a), "b": asdict(b)}
                for line, a, b in changed
            ],
            text=paragraphs(
                f"A: {_source(self.a, a)}\nB: {_source(self.b, b)}",
                table(["Id", "A", "B", "Opening"], rows) if changed else "",
                wrapped(verdict + alone),
            ),
            headline=verdict,
        )


def _source(path: Path, results: RunResults) -> str:
    how = f"under {results.variant}" if results.checked else "as it stands: no game was refereed"
    return f"{path}, {how}"


def _checked(path: Path, choice: RuleChoice) -> RunResults:
    """Those of one run's finished games or checked proofs."""
    if data := proofs_in(path):
        _refuse_stall_rule(path, choice)
        return _proof_file(path, file_claims(path, data, choice))
    collection, *others = read_collections(path, choice)
    if others:
        raise InputError(f"{path} holds several runs. Name one, such as {collection.path}.")
    folder, variant = collection.path, collection.variant
    verdicts = _keyed(_games(collection))
    runs = load_runs([folder], SolvingSpec) if (folder / HEADER_FILE).exists() else []
    for run in (each for each in runs if each.outcomes):
        _refuse_stall_rule(path, choice)
        if run.variant != variant:
            raise InputError(f"the proofs in {path} are for other rules. Leave out --variant and --ini.")
        numbers = {outcome.line: outcome.id for outcome in run.outcomes}
        for line, (value, basis) in solutions(run.checked_outcomes()).items():
            if basis != BY_SOLVER:
                verdicts[line, 0] = OpeningResult(
                    numbers[line], value if isinstance(value, Side) else None, basis, None
                )
    return RunResults(variant, verdicts)


def _games(collection: Collection) -> Iterator[tuple[Line, OpeningResult]]:
    for record in collection.games:
        game = collection.replay(record)
        opening = Line(game.start_fen, game.moves[: len(record.opening)])
        yield opening, OpeningResult(record.id, record.winner, record.reason, len(record.moves))


def _proof_file(path: Path, claims: list[Claim]) -> RunResults:
    verdicts, variant = {}, None
    for claim in claims:
        if claim.load:
            try:
                check(certificate := claim.load())
            except InvalidProofError as error:
                raise error.within(claim.label) from None
            if certificate.wins:
                verdicts[certificate.line, 0] = OpeningResult(claim.id, certificate.attacker, BY_PROOF, None)
                variant = certificate.variant
    if not variant:
        raise InputError(f"{path} proves no opening")
    return RunResults(variant, verdicts)


def _stated(path: Path, variant: Variant) -> RunResults:
    rows = read_results(path, variant)
    verdicts = ((row.line, OpeningResult(row.id, row.winner, row.reason, row.plies)) for row in rows)
    return RunResults(variant, _keyed(verdicts), checked=False)


def _keyed(verdicts: Iterable[tuple[Line, OpeningResult]]) -> dict[Key, OpeningResult]:
    keyed, seen = {}, Counter[Line]()
    for line, verdict in verdicts:
        if verdict.reason != UNFINISHED:
            keyed[line, seen[line]] = verdict
        seen[line] += 1
    return keyed


def _refuse_stall_rule(path: Path, choice: RuleChoice) -> None:
    if choice.stall == FEWER_PIECES:
        raise InputError(f"{path} holds proofs, which cannot be scored again. Leave out --stall.")
