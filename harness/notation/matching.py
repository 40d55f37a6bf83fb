"""What every reader does last: find the one legal move that a text describes."""

from collections.abc import Sequence

from harness.errors import IllegalMoveError, InputError, quoted


class AmbiguousMoveError(InputError):
    """Text that describes more than one legal move."""


def only(text: str, fitting: Sequence[str]) -> str:
    """The move that `text` means, given all the legal moves that fit it."""
    if not fitting:
        raise IllegalMoveError(f"{quoted(text)} is illegal")
    if len(fitting) > 1:
        raise AmbiguousMoveError(f"{quoted(text)} is ambiguous between {' and '.join(sorted(fitting))}")
    return fitting[0]
