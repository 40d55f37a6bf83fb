"""Naming the line of a plan that an error is about."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from harness.errors import IllegalMoveError, InputError

_OPTION = re.compile(r"(?<!\S)--([a-z-]+)")


@contextmanager
def blaming(settings: Mapping[str, str], otherwise: str) -> Iterator[None]:
    """Report bad input met in the block at a line of the plan. `settings` says where each one stands.

    Steps speak of their settings as a command's options. Those that the plan gives are spelled as its keys,
    and the last of them takes the blame.

    >>> with blaming({"opening_plies": "line 4"}, "line 2"):
    ...     raise InputError("lower --opening-plies, or add --seed")
    Traceback (most recent call last):
    harness.errors.InputError: line 4: lower `opening_plies`, or add --seed
    """
    try:
        yield
    except (InputError, IllegalMoveError) as error:
        places = [otherwise]

        def as_key(option: re.Match[str]) -> str:
            if (key := option[1].replace("-", "_")) not in settings:
                return option[0]
            places.append(settings[key])
            return f"`{key}`"

        message = _OPTION.sub(as_key, str(error))
        raise InputError(f"{places[-1]}: {message}") from None
