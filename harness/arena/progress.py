"""The progress bar, on stderr."""

import sys
from typing import NoReturn

from tqdm import tqdm

#: Seconds between two updates where stderr is a file or a pipe.
LOG_INTERVAL = 30


def progress_bar(label: str, unit: str, total: int, done: int = 0) -> "tqdm[NoReturn]":
    return tqdm(
        desc=label,
        unit=unit,
        total=total,
        initial=done,
        disable=done == total,
        dynamic_ncols=True,
        mininterval=0.1 if sys.stderr.isatty() else LOG_INTERVAL,
        miniters=1,
        smoothing=0,
    )
