"""The claims of a proof to be found at a path, each with the way to check it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from harness.errors import InputError, located
from harness.proof import native, published
from harness.proof.certificate import Certificate
from harness.proof.outcomes import PROVEN, ProofOutcome, stored_outcomes
from harness.proof.puzzles import checked_certificate, stored_puzzles
from harness.proof.walking import InvalidProofError
from harness.rules import Side, Variant
from harness.rules.catalog import known_as, shipped_or_own
from harness.store.folders import find_runs
from harness.store.header import HEADER_FILE, read_spec, rule_differences
from harness.store.published import published_variant
from harness.store.schema import conform
from harness.store.sources import RuleChoice
from harness.textfile import plain_suffix

#: No letter of another alphabet, and no words of a claim, can hide in such a name.
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_-]+")


@dataclass(frozen=True)
class Claim:
    label: str
    #: Reads the certificate, and raises InvalidProofError if it is for something else than is claimed.
    #: None where the opening is not said to be proven.
    load: Callable[[], Certificate] | None
    #: Roughly how long it takes to check.
    weight: int = 0
    #: The number of its opening, in a published file.
    id: int = 0


def find_claims(path: Path, choice: RuleChoice) -> list[Claim]:
    """`path` is a certificate, a published file, a run folder, or a folder of runs or of certificates."""
    if not path.is_dir():
        return file_claims(path, native.read_proof_file(path), choice)
    files = [] if (path / HEADER_FILE).exists() else sorted(path.glob(f"*{native.SUFFIX}"))
    claims = [Claim(str(file), partial(_loose_file, file, choice), file.stat().st_size) for file in files]
    if not files or any(path.rglob(HEADER_FILE)):
        claims += [claim for run in find_runs(path) for claim in run_claims(run, choice)]
    if not claims:
        raise InputError(f"{path} holds no proof run")
    return claims


def proofs_in(path: Path) -> dict[str, Any] | None:
    """The content of a file of proofs in either format. None for anything else, such as a file of games."""
    if not path.is_file() or (
        path.suffix.lower() not in (".json", ".gz") or plain_suffix(path) not in (".json", "")
    ):
        return None
    data = native.read_proof_file(path)
    return data if "outcomes" in data or data.get("kind") == native.KIND else None


def expected_rules(stored: Variant, choice: RuleChoice) -> Variant:
    """A run's own rules, unless the user names some. A shipped name then means the shipped rules."""
    if choice.name == stored.name:
        return _rules_by_name(stored, choice)
    return choice.variant(lambda: stored)


def _rules_by_name(stored: Variant, choice: RuleChoice) -> Variant:
    """What the name means: in the user's file, or else among the shipped ones, or else in `stored` itself."""
    return replace(choice, name=None).variant(lambda: stored if choice.ini else shipped_or_own(stored))


def run_claims(folder: Path, choice: RuleChoice) -> list[Claim]:
    outcomes, puzzles = stored_outcomes(folder), stored_puzzles(folder)
    variant = read_spec(folder).variant
    if outcomes or puzzles:
        variant = expected_rules(variant, choice)
    claims = [
        Claim(str(each.certificate_path(folder)), partial(checked_certificate, folder, each, variant))
        for each in puzzles
    ]
    for each in outcomes:
        sizes = {None: each.size} | {attempt.attacker: attempt.size for attempt in each.attempts}
        for held in each.certificates():
            load = partial(stored_certificate, folder, each, variant, held)
            claims.append(Claim(str(each.certificate_path(folder, held)), load, sizes[held] or 0))
        if not each.certificates():
            claims.append(Claim(f"{folder}, opening {each.id}", None))
    return claims


def stored_certificate(
    folder: Path, outcome: ProofOutcome, variant: Variant, held: Side | None = None
) -> Certificate:
    """The certificate behind a run's win, or that the side `held` cannot win. It is not yet checked."""
    path = outcome.certificate_path(folder, held)
    if not path.exists():
        raise InvalidProofError("the certificate is missing", [])
    certificate = _under(variant, native.read_certificate(path))
    if (certificate.line, certificate.attacker) != (outcome.line, held or outcome.attacker):
        raise InvalidProofError("it is for another opening or attacker than the run says", [])
    if certificate.wins == bool(held):
        raise InvalidProofError(f"it makes another claim than the run says: {certificate.claim}", [])
    return certificate


def file_claims(path: Path, data: dict[str, Any], choice: RuleChoice) -> list[Claim]:
    """The claims in `data`, which has been read from `path`."""
    with located(path):
        if "outcomes" in data and data.get("kind") == native.KIND:
            raise InputError("it mixes our format with the published one's `outcomes`")
        if "outcomes" not in data:
            return [Claim(str(path), partial(_loose, native.from_json(data), path, choice))]
        variant = choice.variant(lambda: published_variant(data))
        rows = conform(data, published.Outcomes).outcomes
        return [_published_claim(path, index, row, variant) for index, row in enumerate(rows)]


def _published_claim(path: Path, index: int, row: Any, variant: Variant) -> Claim:
    with located(f"outcome {index + 1}"):
        leaf = (outcome := conform(row, published.PublishedOutcome)).leaf
        label = f"{path}, outcome {index + 1}" if leaf is None else f"{path}, leaf {leaf}"
        if outcome.result != PROVEN:
            return Claim(label, None)
        certificate = (proven := conform(row, published.ProvenOutcome)).certificate(variant)
        load = partial(_in_turn, certificate, proven.proof.to_move if proven.proof else None)
        return Claim(label, load, certificate.size, index if leaf is None else leaf)


def _in_turn(certificate: Certificate, stated: str | None) -> Certificate:
    published.check_turn(certificate, stated)
    return certificate


def _loose_file(path: Path, choice: RuleChoice) -> Certificate:
    return _loose(native.read_certificate(path), path, choice)


def _loose(certificate: Certificate, path: Path, choice: RuleChoice) -> Certificate:
    """A certificate on its own may bring new rules, but may not pass them off under a shipped name."""
    run = path.absolute().parent.parent
    if (run / HEADER_FILE).exists():
        return _under(expected_rules(read_spec(run).variant, choice), certificate)
    return _under(rules_of_a_loose_file(certificate.variant, choice), certificate)


def rules_of_a_loose_file(stored: Variant, choice: RuleChoice) -> Variant:
    return expected_rules(stored.as_the_engine_knows_it, replace(choice, name=choice.name or stored.name))


def _under(variant: Variant, certificate: Certificate) -> Certificate:
    require_rules(variant, certificate.variant)
    return certificate


def require_rules(variant: Variant, made_under: Variant) -> None:
    if not _PLAIN_NAME.fullmatch(made_under.name):
        raise InvalidProofError(f"no stanza can be called {made_under.name[:100]!a}", [])
    if made_under == variant:
        return
    why = "; ".join(rule_differences(made_under, variant)) or "its stanza has another parent"
    if made_under.is_redefined:
        why += f". It redefines {known_as(made_under.name)}: if you mean that, give its stanza with --ini"
    raise InvalidProofError(f"it was made under other rules: {why}", [])
