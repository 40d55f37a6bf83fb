"""The verdicts that differ between two runs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError
from harness.proof.checker import InvalidProofError, check
from harness.proof.claims import Claim, checked_outcomes, file_claims, proofs_in
from harness.proof.outcomes import stored_outcomes
from harness.rules.lines import Line
from harness.rules.protocol import Side
from harness.rules.variant import FEWER_PIECES, Variant
from harness.store.header import read_header
from harness.store.records import UNFINISHED
from harness.store.sources import Collection, RuleChoice, read_collections
from harness.store.spreadsheet import is_spreadsheet, read_results

#: The reason given for a verdict that a certificate bears out.
BY_PROOF = "proof"

#: An opening, and how many games from it came before this one in the run.
Key = tuple[Line, int]


@dataclass(frozen=True)
class Verdict:
    id: int
    winner: Side | None
    reason: str
    plies: int | None


@dataclass(frozen=True)
class Verdicts:
    variant: Variant
    by_opening: dict[Key, Verdict]
    #: Whether each game was refereed again, and each certificate checked.
    checked: bool = True


@dataclass(frozen=True)
class Comparison:
    a: Verdicts
    b: Verdicts

    @property
    def common(self) -> list[tuple[Line, Verdict, Verdict]]:
        theirs = self.b.by_opening
        return [(key[0], verdict, theirs[key]) for key, verdict in self.a.by_opening.items() if key in theirs]

    @property
    def changed(self) -> list[tuple[Line, Verdict, Verdict]]:
        return [(line, a, b) for line, a, b in self.common if a.winner != b.winner]


def compare(a: Path, b: Path, choice: RuleChoice) -> Comparison:
    """A spreadsheet names no rules, so it is read under those of the other side."""
    checked = {path: _checked(path, choice) for path in (a, b) if not is_spreadsheet(path)}
    variant = next(iter(checked.values())).variant if checked else choice.variant()
    return Comparison(*(checked.get(path) or _stated(path, variant) for path in (a, b)))


def _checked(path: Path, choice: RuleChoice) -> Verdicts:
    """Those of one run's finished games or checked proofs."""
    if data := proofs_in(path):
        _refuse_stall_rule(path, choice)
        return _proof_file(path, file_claims(path, data, choice))
    collection, *others = read_collections(path, choice)
    if others:
        raise InputError(f"{path} holds several runs. Name one, such as {collection.path}.")
    folder, variant = collection.path, collection.variant
    verdicts = _keyed(_games(collection))
    if folder.is_dir() and stored_outcomes(folder):
        _refuse_stall_rule(path, choice)
        if read_header(folder).variant != variant:
            raise InputError(f"the proofs in {path} are for other rules. Leave out --variant and --ini.")
        for outcome in checked_outcomes(folder, variant):
            verdicts[outcome.line, 0] = Verdict(outcome.id, outcome.headline.attacker, BY_PROOF, None)
    return Verdicts(variant, verdicts)


def _games(collection: Collection) -> Iterator[tuple[Line, Verdict]]:
    for record in collection.games:
        game = collection.replay(record)
        opening = Line(game.start_fen, game.moves[: len(record.opening)])
        yield opening, Verdict(record.id, record.winner, record.reason, len(record.moves))


def _proof_file(path: Path, claims: list[Claim]) -> Verdicts:
    verdicts, variant = {}, None
    for claim in claims:
        if claim.load:
            try:
                check(certificate := claim.load())
            except InvalidProofError as error:
                raise error.within(claim.label) from None
            verdicts[certificate.line, 0] = Verdict(claim.id, certificate.attacker, BY_PROOF, None)
            variant = certificate.variant
    if not variant:
        raise InputError(f"{path} proves no opening")
    return Verdicts(variant, verdicts)


def _stated(path: Path, variant: Variant) -> Verdicts:
    rows = read_results(path, variant)
    verdicts = ((row.line, Verdict(row.id, row.winner, row.reason, row.plies)) for row in rows)
    return Verdicts(variant, _keyed(verdicts), checked=False)


def _keyed(verdicts: Iterable[tuple[Line, Verdict]]) -> dict[Key, Verdict]:
    keyed, seen = {}, Counter[Line]()
    for line, verdict in verdicts:
        if verdict.reason != UNFINISHED:
            keyed[line, seen[line]] = verdict
        seen[line] += 1
    return keyed


def _refuse_stall_rule(path: Path, choice: RuleChoice) -> None:
    if choice.stall == FEWER_PIECES:
        raise InputError(f"{path} holds proofs, which cannot be scored again. Leave out --stall.")
