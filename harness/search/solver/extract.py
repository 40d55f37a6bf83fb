"""Reading a certificate's nodes out of a search that has succeeded."""

from harness.proof.certificate import MAX_MOVES, Link
from harness.search.solver.dfpn import MAX_DEPTH
from harness.search.solver.search import Search


class ExtractionError(Exception):
    """The search found a proof, but it cannot be written down."""


class Extractor:
    """Follows the proof from the root, and proves again whatever the table has dropped.

    A position keeps one proof: the one that holds to the highest clock. Each quiet move then leads to a
    proof that holds to a higher clock still, so the result has no cycle, and fits the clock on every path.
    """

    def __init__(self, search: Search, budget: int) -> None:
        self._search, self._budget = search, budget
        #: By position key: the highest clock at which its proof holds, and its moves with their keys.
        self._proofs: dict[int, tuple[int, list[tuple[int, int]]]] = {}
        self._size = 0

    def nodes(self, clock: int) -> list[list[Link]]:
        self._prove(clock, 0)
        # Depth-first order keeps a node's number near its parent's, which compresses well.
        numbers: dict[int, int] = {}
        stack = [self._search.key]
        while stack:
            if (key := stack.pop()) in self._proofs and key not in numbers:
                numbers[key] = len(numbers)
                stack.extend(after for _, after in reversed(self._proofs[key][1]))
        return [
            [(self._search.tables.text(move), numbers.get(after)) for move, after in self._proofs[key][1]]
            for key in numbers
        ]

    def _prove(self, clock: int, depth: int) -> int | None:
        """Record the present position's proof. Returns the clock that it holds to; None at a game's end."""
        search, key = self._search, self._search.key
        if self._holds_to(key) >= clock:
            return self._holds_to(key)
        if not (moves := search.moves()):
            return None
        if search.attacking:
            if not search.solve(clock, self._budget):
                raise ExtractionError("part of it had left the table, and could not be found again")
            moves = [search.best_move]
        self._size += len(moves)
        if self._size > MAX_MOVES or depth > MAX_DEPTH:
            raise ExtractionError(f"it passes the limit of {MAX_MOVES:,} moves, or of {MAX_DEPTH} plies")
        holds_to, links = search.clock_limit - 1, []
        for move in moves:
            undo, later = search.push(move, clock)
            below = self._prove(later, depth + 1)
            links.append((move, search.key))
            search.pop(move, undo)
            if below is not None and later:
                holds_to = min(holds_to, below - 1)
        if holds_to > self._holds_to(key):
            self._proofs[key] = holds_to, links
        return self._holds_to(key)

    def _holds_to(self, key: int) -> int:
        return self._proofs[key][0] if key in self._proofs else -1
