"""Check certificates, ours or published.

PATH is a file, a run folder or a folder of runs. With --variant, they must be for those rules.
"""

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
from harness.errors import HarnessError, located
from harness.experiments.setup import Setup
from harness.players.processes import running_engine
from harness.proof.checker import InvalidProofError, check
from harness.proof.claims import Claim, find_claims
from harness.proof.witness import check_with_engine
from harness.report.text.layout import paragraphs, table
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
        claims = find_claims(self.path, self.choice)
        results = _verify_all(claims, self.local_workers, witness, self.time_limit)
        counts = Counter(result.status for result in results)
        distinct = len({result.detail for result in results if result.status == VALID})
        return VerifyResult(
            valid=counts[VALID],
            invalid=counts[INVALID],
            skipped=counts[SKIPPED],
            distinct=distinct,
            results=results,
            text=_text(results, distinct, with_engine=bool(witness)),
            error=HarnessError(f"{plural(counts[INVALID], 'certificate')} did not hold.")
            if counts[INVALID]
            else None,
        )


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


def _text(results: Sequence[Verification], distinct: int, *, with_engine: bool) -> str:
    counts = Counter(result.status for result in results)
    valid = [[result.label, result.size or 0, result.detail] for result in results if result.status == VALID]
    skipped = Counter(result.detail for result in results if result.status == SKIPPED)
    reasons = "; ".join(f"{count}: {reason}" for reason, count in skipped.items())
    checkers = "the referee, with the engine as a second witness" if with_engine else "the referee"
    repeats = counts[VALID] - distinct
    return paragraphs(
        table(["Certificate", "Moves", "Proves"], valid) if valid else "",
        "\n".join(
            printable(f"INVALID {each.label}: {each.detail}") for each in results if each.status == INVALID
        ),
        f"{plural(counts[VALID] + counts[INVALID], 'certificate')} checked by {checkers}.\n"
        + ", ".join(f"{counts[status]} {status}" for status in STATUSES)
        + (f" ({reasons})." if reasons else ".")
        + (f"\nOf the valid ones, {repeats:,} only repeated another's claim." if repeats else ""),
    )
