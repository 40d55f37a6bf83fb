"""The files in which a guided search keeps what it has proven on the way.

Each worker's share of each round is a piece of its own, so that no file grows with the length of the search.
"""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.rules import Side
from harness.store.disk import writing
from harness.textfile import MEGABYTE, read_bytes

PARTIAL = "partial"
#: That is 97 million moves. In the longest round, a worker proves about a twentieth as many.
MAX_PIECE_BYTES = 2048 * MEGABYTE


@dataclass(frozen=True)
class PartialFiles:
    """Those of one opening, in a run's folder."""

    folder: Path
    id: int

    @property
    def state(self) -> Path:
        return self.folder / PARTIAL / f"{self.id}.json"

    @property
    def stuck(self) -> Path:
        return self.state.with_name(f"{self.id}-stuck.txt")

    def new_piece(self, attacker: Side) -> Path:
        return self.state.with_name(f"{self.id}-{attacker}-{uuid.uuid4().hex[:12]}.gz")

    def pieces(self, attacker: Side) -> Iterator[bytes]:
        """Unpacked."""
        for path in sorted(self.state.parent.glob(f"{self.id}-{attacker}*.gz")):
            yield read_bytes(path, MAX_PIECE_BYTES)

    def delete(self) -> None:
        pieces = [path for side in Side for path in self.state.parent.glob(f"{self.id}-{side}*.gz*")]
        with writing(self.state.parent):
            for path in (self.state, self.stuck, *pieces):
                path.unlink(missing_ok=True)
