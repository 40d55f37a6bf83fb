"""What a guided search has proven so far, as bytes. The checker has the last word on it."""

import gzip

import numpy as np

from harness.search.solver.extract import Proofs

#: One row for each move. A position's moves stand together.
_ROW = np.dtype([("key", "<i8"), ("holds_to", "<i2"), ("move", "<i4"), ("after", "<i8")])


def to_bytes(proofs: Proofs) -> bytes:
    rows = ((key, holds_to, *link) for key, (holds_to, links) in proofs.items() for link in links)
    return gzip.compress(np.fromiter(rows, _ROW).tobytes(), 1, mtime=0)


def merge(proofs: Proofs, rows: bytes) -> None:
    """Add the unpacked rows. Of two proofs of one position, the one that holds to the higher clock stays."""
    found: Proofs = {}
    for key, holds_to, move, after in np.frombuffer(rows, _ROW, len(rows) // _ROW.itemsize).tolist():
        found.setdefault(key, (holds_to, []))[1].append((move, after))
    proofs.update({key: each for key, each in found.items() if key not in proofs or proofs[key][0] < each[0]})
