"""What a guided search has proven so far, as bytes. The checker has the last word on it."""

import gzip
from itertools import groupby
from operator import itemgetter

import numpy as np

from harness.search.solver.extract import Proofs

#: One row for each move. A position's moves stand together.
_ROW = np.dtype([("key", "<i8"), ("holds_to", "<i2"), ("move", "<i4"), ("after", "<i8")])


def to_bytes(proofs: Proofs) -> bytes:
    rows = ((key, holds_to, *link) for key, (holds_to, links) in proofs.items() for link in links)
    return gzip.compress(np.fromiter(rows, _ROW).tobytes(), 1, mtime=0)


def merge(proofs: Proofs, rows: bytes) -> None:
    """Add the unpacked rows. Of two proofs of one position, the one that holds to the higher clock stays."""
    table = np.frombuffer(rows, _ROW, len(rows) // _ROW.itemsize).tolist()
    for (key, holds_to), moves in groupby(table, itemgetter(0, 1)):
        if key not in proofs or proofs[key][0] < holds_to:
            proofs[key] = holds_to, [(move, after) for _, _, move, after in moves]
