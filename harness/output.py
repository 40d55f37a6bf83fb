"""Writing to stdout, which may be a full disk or a closed pipe."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from harness.errors import InputError
from harness.textfile import printable_lines

#: As a shell reports a program that SIGPIPE has ended.
CLOSED_PIPE = 141
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def show(text: str, *, err: bool = False) -> None:
    """Print text that may quote a file or a user's code, with no control character left in it."""
    if err:
        click.echo(printable_lines(text), err=True)
    else:
        write(f"{printable_lines(text)}\n".encode(sys.stdout.encoding, errors="replace"))


def write(data: bytes) -> None:
    """An unbuffered stream takes what fits, and fails only on the next attempt."""
    sys.stdout.flush()
    rest = memoryview(data)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) or 0 :]
    sys.stdout.buffer.flush()


@contextmanager
def output_guarded() -> Iterator[None]:
    """Neither failure may pass for success, or for a disagreement."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EPIPE, *_NO_ROOM):
            raise
        with suppress(OSError):
            if error.errno != errno.EPIPE:
                click.echo(f"Error: cannot write the output: {error.strerror}.", err=True)
        # Python would try to flush both streams again as it exits.
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(CLOSED_PIPE if error.errno == errno.EPIPE else InputError.exit_code)
