"""Reading a certificate's nodes out of a search that has succeeded."""

from harness.proof.certificate import MAX_MOVES, Link
from harness.search.core.encoder import Encoder
from harness.search.solver.dfpn import MAX_DEPTH
from harness.search.solver.search import ProofSearch

#: By position key: the highest clock at which its proof holds, and its moves with the keys that they lead to.
Proofs = dict[int, tuple[int, list[tuple[int, int]]]]
Nodes = list[list[Link]]


class ExtractionError(Exception):
    """The search found a proof, but it cannot be written down."""


class Extractor:
    """Follows a proof through the table, and proves again whatever that has dropped.

    A position keeps one proof: the one that holds to the highest clock. Each quiet move then leads to a
    proof that holds to a higher clock still, so the result has no cycle, and fits the clock on every path.
    """

    def __init__(self, search: ProofSearch, budget: int, proofs: Proofs) -> None:
        self._search, self._budget, self.proofs = search, budget, proofs
        # Only a table can make a proof larger than the search that found it.
        self._size, self._most_moves = 0, min(max(budget, 100_000), MAX_MOVES)

    def extract(self, clock: int) -> None:
        """Record the proof of the present position."""
        self._size = 0
        self._prove(clock, 0)

    def _prove(self, clock: int, depth: int) -> None:
        search = self._search
        if self.holds_to(search.key) >= clock or not (moves := search.moves()):
            return
        if search.attacking and (move := search.table_move(clock)):
            moves = [move]
        elif search.attacking:
            if not search.solve(clock, self._budget):
                raise ExtractionError("part of it had left the table, and could not be found again")
            moves = [search.best_move]
        self._size += len(moves)
        if self._size > self._most_moves or depth > MAX_DEPTH:
            raise ExtractionError(
                f"it passes the limit of {self._most_moves:,} moves, or of {MAX_DEPTH} plies"
            )
        links = []
        for move in moves:
            undo, later = search.push(move, clock)
            try:
                self._prove(later, depth + 1)
                links.append((move, search.key, later))
            finally:
                search.pop(move, undo)
        self.record(links)

    def record(self, links: list[tuple[int, int, int]]) -> None:
        """The present position is won by these moves, each with the key and the clock after it."""
        below = (self.proofs[after][0] - 1 for _, after, later in links if later and after in self.proofs)
        holds_to, key = min(below, default=self._search.clock_limit - 1), self._search.key
        if holds_to > self.holds_to(key):
            self.proofs[key] = holds_to, [(move, after) for move, after, _ in links]

    def holds_to(self, key: int) -> int:
        return self.proofs[key][0] if key in self.proofs else -1


def certificate_nodes(proofs: Proofs, root: int, encoder: Encoder) -> Nodes:
    """Depth-first order keeps a node's number near its parent's, which compresses well."""
    numbers: dict[int, int] = {}
    stack = [root]
    while stack:
        if (key := stack.pop()) in proofs and key not in numbers:
            numbers[key] = len(numbers)
            stack.extend(after for _, after in reversed(proofs[key][1]))
    if sum(len(proofs[key][1]) for key in numbers) > MAX_MOVES:
        raise ExtractionError(f"it passes the limit of {MAX_MOVES:,} moves")
    return [[(encoder.text(move), numbers.get(after)) for move, after in proofs[key][1]] for key in numbers]
