"""Checking many claims side by side."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from harness.arena.engines import running_engine
from harness.arena.progress import progress
from harness.arena.setup import Setup
from harness.arena.workers import LocalWorkers, Workers, in_order
from harness.engine.spec import EngineSpec
from harness.errors import located
from harness.proof.checker import InvalidProofError, check
from harness.proof.claims import Claim
from harness.proof.witness import check_with_engine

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


def distinct_claims(results: Sequence[Verification]) -> int:
    """How many different things the valid certificates prove. A copy proves nothing more."""
    return len({result.detail for result in results if result.status == VALID})


def verify_claims(
    claims: Sequence[Claim], workers: Workers, witness: EngineSpec | None = None, seconds: float | None = None
) -> list[Verification]:
    """In the order of `claims`. They are started smallest first, and none once `seconds` have passed."""
    results = [
        Verification(claim.label, SKIPPED, "out of time" if claim.load else "no proof is claimed")
        for claim in claims
    ]
    order = sorted(
        (index for index, claim in enumerate(claims) if claim.load), key=lambda index: claims[index].weight
    )
    deadline = None if seconds is None else time.monotonic() + seconds

    def in_time() -> Iterator[Claim]:
        yield from (claims[index] for index in order if deadline is None or time.monotonic() < deadline)

    small = sum(claim.weight for claim in claims) < WORTH_WORKERS
    with (
        progress("verify", "proof", len(order), done=len(order) * small) as advance,
        closing(
            in_order(LocalWorkers(1) if small else workers.local(), partial(_verify, witness), in_time())
        ) as verified,
    ):
        for index, result in zip(order, verified, strict=False):
            results[index] = result
            advance(1)
    return results


def _verify(witness: EngineSpec | None, claim: Claim) -> Verification:
    assert claim.load
    try:
        certificate = claim.load()
        with located(claim.label):
            if witness:
                Setup(certificate.variant, witness).vetted_engine()
                check_with_engine(certificate, running_engine(witness, certificate.variant))
            else:
                check(certificate)
    except InvalidProofError as error:
        return Verification(claim.label, INVALID, str(error), path=error.args[1])
    return Verification(claim.label, VALID, certificate.claim, certificate.size)
