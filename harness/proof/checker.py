"""Checking a certificate of either kind."""

from collections.abc import Iterator

from harness.proof.certificate import Certificate
from harness.proof.hold_checker import HoldChecker
from harness.proof.walking import Step
from harness.proof.win_checker import WinChecker


def walk(certificate: Certificate) -> Iterator[Step]:
    """Check everything, and yield each move on the way."""
    return (WinChecker if certificate.wins else HoldChecker)(certificate).walk()


def check(certificate: Certificate) -> None:
    """Raise InvalidProofError unless the certificate proves its claim."""
    for _ in walk(certificate):
        pass
