"""Check certificates, ours or published, or every position of endgame tables.

PATH is a file, a run folder, or a folder of runs or of tables. With --variant, they must be for those rules.
A puzzle's certificate must prove the puzzle's own move.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness.commands.base import Result
from harness.commands.options import SECONDS, argument, choice, option, source
from harness.commands.shared import WithEngine, WithJobs, WithRules
from harness.counts import plural
from harness.engine.spec import EngineSpec
from harness.errors import HarnessError, OptionError, located
from harness.experiments.setup import Setup
from harness.players.processes import running_engine
from harness.proof.checker import check
from harness.proof.claims import Claim, find_claims, require_rules, rules_of_a_loose_file
from harness.proof.walking import InvalidProofError
from harness.proof.witness import check_with_engine
from harness.report.text.layout import paragraphs, table
from harness.store.tables import read_header, table_files
from harness.textfile import printable
from harness.workers.local import LocalWorkers, Workers
from harness.workers.progress import tracked

VALID, INVALID, SKIPPED = STATUSES = ("valid", "invalid", "skipped")
#: Fewer moves than this are checked sooner than workers can be started.
WORTH_WORKERS = 100_000


@dataclass(frozen=True)
class Verification:
    label: str
    status: str
    #: What is proven, what is wrong, or why it was skipped.
    detail: str
    size: int | None = None
    #: The moves from the end of the opening to a fault.
    path: Sequence[str] = ()


class VerifyResult(Result):
    valid: int
    invalid: int
    skipped: int
    #: How many different things the valid certificates prove. A copy proves nothing more.
    distinct: int
    results: list[Verification]


class Verify(WithRules[VerifyResult], WithEngine[VerifyResult], WithJobs[VerifyResult]):
    has_rules = False

    path: Path = argument(source("PATH"))
    with_: str = option(
        choice("checker", "referee", "engine"),
        "With `engine`, its move generator must agree with the referee's throughout.",
        "referee",
    )
    time_limit: float | None = option(SECONDS, "Go smallest first, and skip those not begun by then.")

    def run(self) -> VerifyResult:
        witness = self.engine_spec if self.with_ == "engine" else None
        if tables := table_files(self.path):
            results = self._verify_tables(tables)
        else:
            results = _verify_all(
                find_claims(self.path, self.choice), self.local_workers, witness, self.time_limit
            )
        noun = "table" if tables else "certificate"
        counts = Counter(result.status for result in results)
        distinct = len({result.detail for result in results if result.status == VALID})
        return VerifyResult(
            valid=counts[VALID],
            invalid=counts[INVALID],
            skipped=counts[SKIPPED],
            distinct=distinct,
            results=results,
            text=_text(results, distinct, noun, with_engine=bool(witness)),
            error=HarnessError(f"{plural(counts[INVALID], noun)} did not hold.") if counts[INVALID] else None,
        )

    def _verify_tables(self, paths: list[Path]) -> list[Verification]:
        from harness.experiments.table_audit import audit_table  # It brings Numba with it.
        from harness.search.exact.audit import WrongTableError

        if self.with_ == "engine":
            raise OptionError("{with_} engine is for certificates. Tables are checked by the referee.")
        deadline, results = time.monotonic() + (math.inf if self.time_limit is None else self.time_limit), []
        for path in sorted(paths, key=lambda path: read_header(path).entries):
            with located(path):
                variant = (header := read_header(path)).variant.load()
            try:
                require_rules(rules_of_a_loose_file(variant, self.choice), variant)
                positions = audit_table(path, variant, self.local_workers, deadline)
            except (InvalidProofError, WrongTableError) as error:
                results.append(Verification(str(path), INVALID, error.args[0]))
                continue
            holds = f"each value of {header.material} in {variant} follows from its successors"
            verdict = (SKIPPED, "out of time") if positions is None else (VALID, holds)
            results.append(Verification(str(path), *verdict, positions))
        return results


def _verify_all(
    claims: Sequence[Claim], workers: Workers, witness: EngineSpec | None = None, seconds: float | None = None
) -> list[Verification]:
    """In the order of `claims`. They are started smallest first, and none once `seconds` have passed."""
    results = [
        Verification(claim.label, SKIPPED, "out of time" if claim.load else "no proof is claimed")
        for claim in claims
    ]
    order = [index for index, claim in enumerate(claims) if claim.load]
    order.sort(key=lambda index: claims[index].weight)
    deadline = None if seconds is None else time.monotonic() + seconds

    def in_time() -> Iterator[Claim]:
        yield from (claims[index] for index in order if deadline is None or time.monotonic() < deadline)

    if sum(claim.weight for claim in claims) < WORTH_WORKERS:
        workers = LocalWorkers(1)
    verified = tracked("verify", "proof", workers, partial(_verify, witness), in_time(), len(order))
    for index, result in zip(order, verified, strict=False):
        results[index] = result
    return results


def _verify(witness: EngineSpec | None, claim: Claim) -> Verification:
    assert claim.load
    try:
        certificate = claim.load()
        with located(claim.label):
            if witness:
                Setup(witness).vetted_engine(certificate.variant)
                check_with_engine(certificate, running_engine(witness, certificate.variant))
            else:
                check(certificate)
    except InvalidProofError as error:
        return Verification(claim.label, INVALID, str(error), path=error.args[1])
    return Verification(claim.label, VALID, certificate.claim, certificate.size)


def _text(results: Sequence[Verification], distinct: int, noun: str, *, with_engine: bool) -> str:
    counts = Counter(result.status for result in results)
    valid = [[result.label, result.size or 0, result.detail] for result in results if result.status == VALID]
    skipped = Counter(result.detail for result in results if result.status == SKIPPED)
    reasons = "; ".join(f"{count}: {reason}" for reason, count in skipped.items())
    checkers = "the referee, with the engine as a second witness" if with_engine else "the referee"
    repeats = counts[VALID] - distinct
    return paragraphs(
        table(
            ["Table", "Positions", "Holds"] if noun == "table" else ["Certificate", "Moves", "Proves"], valid
        )
        if valid
        else "",
        "\n".join(
            printable(f"INVALID {each.label}: {each.detail}") for each in results if each.status == INVALID
        ),
        f"{plural(counts[VALID] + counts[INVALID], noun)} checked by {checkers}.\n"
        + ", ".join(f"{counts[status]} {status}" for status in STATUSES)
        + (f" ({reasons})." if reasons else ".")
        + (f"\nOf the valid ones, {repeats:,} only repeated another's claim." if repeats else ""),
    )
