"""Building a proof that is too large for df-pn alone.

It is a proof-number search too, but its leaves start from the learned player's score, and the attacker has
only the player's move until that disappoints. Df-pn tries to close each leaf, and tables the
small endings. Whatever is proven goes into df-pn's table, and helps to close the positions nearby.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from random import Random

from harness.rules import RefereedGame, Side
from harness.search.exact.retrograde import build_in_memory
from harness.search.exact.shelf import Shelf
from harness.search.learned.net import POINTS
from harness.search.learned.searcher import NetSearcher
from harness.search.solver.extract import ExtractionError, Extractor, Proofs
from harness.search.solver.prover import HORIZONS
from harness.search.solver.search import ProofSearch
from harness.search.solver.transpositions import settle

#: A position is given up if the learned player scores it lower than this for the attacker.
HOPE = 30
#: A leaf's cost is the attacker's lead, from 0 to 1, to this power. So many quiet plies double it.
STEEPNESS, DOUBLING_PLIES = -25, 6
#: The attacker leaves a move once it costs this many times as much as the next best.
PATIENCE = 3
#: Until they are searched, the attacker's other moves count as this many times the cost of the player's.
OTHERS = 4
#: The longest line, which keeps within Python's stack.
MAX_PLIES = 240
#: The most entries of the tables that are built for one ending, and that are kept in all.
ENDING_ENTRIES, MOST_ENTRIES = 4_000_000, 200_000_000
MAX_STUCK, MAX_WALKS = 200, 200


@dataclass(eq=False, slots=True)
class _Node:
    """A position with its clock."""

    #: The open positions that its proof is expected to take: 0 if it is proven, and infinite if given up.
    cost: float
    #: The player's choice, and the cost that its score implies.
    move: int = 0
    first_cost: float = 0
    children: list["_Child"] = field(default_factory=list)
    has_all_moves: bool = False


#: A move with the key and the clock after it, and the node that it leads to.
_Child = tuple[tuple[int, int, int], _Node]


def leaf_cost(score: int, clock: int) -> float:
    """A whole number, so that sums are exact."""
    if score < HOPE:
        return math.inf
    return math.ceil(math.tanh(score / POINTS / 2) ** STEEPNESS * 2 ** (clock / DOUBLING_PLIES))


class Builder:
    """`nodes` is the budget of each search, by the learned player or by df-pn. It adds to `proofs`."""

    def __init__(
        self,
        game: RefereedGame,
        attacker: Side,
        searcher: NetSearcher,
        nodes: int,
        memory: int,
        proofs: Proofs,
        rng: Random,
        shelf: Shelf,
    ) -> None:
        self.search = search = ProofSearch(game, attacker, memory, memory, HORIZONS[0], cut=True, shelf=shelf)
        self._shelf = shelf
        self._searcher, self._nodes, self._rng = searcher, nodes, rng
        self._extractor = Extractor(search, 100 * nodes, proofs)
        for key, (holds_to, _) in proofs.items():
            settle(search.table, key, holds_to, True)
        #: The line from the root, and the key and clock of each position on it.
        self._moves: list[int] = []
        self._path = [(search.key, search.root_clock)]
        self._known: dict[tuple[int, int], _Node] = {}
        self._deadline = 0.0
        #: Lines to the positions in which the player's move cost far more than its score implied.
        self.stuck: list[tuple[str, ...]] = []
        self.spent = 0

    def build(self, seconds: float) -> bool | None:
        """True for a proof. False is no refutation, and None means that time ran out."""
        self._deadline = time.monotonic() + seconds
        with suppress(TimeoutError):
            root = self._node()
            self._grow(root, math.inf)
            return root.cost == 0
        return None

    def remaining(self, seconds: float) -> list[tuple[float, bool]]:
        """Random walks, each with Knuth's estimate of the positions yet to prove, and whether it won."""
        self._deadline, walks = time.monotonic() + seconds, list[tuple[float, bool]]()
        with suppress(TimeoutError):
            while len(walks) < MAX_WALKS:
                walks.append(self._walk())
        return walks

    def _walk(self) -> tuple[float, bool]:
        proofs, before = self._extractor.proofs, len(self._extractor.proofs)
        if (node := self._node()).cost in (0, math.inf):
            return len(proofs) - before, node.cost == 0
        moves = [node.move] if self.search.attacking else self.search.moves()
        # The defences are tried in a random order until one is open, which shows about how many are.
        for tried, move in enumerate(self._rng.sample(moves, len(moves)), 1):
            with self._after(move):
                if self._node().cost:
                    closed, (below, won) = len(proofs) - before, self._walk()
                    return 1 + len(moves) / tried * (closed + below), won
        return 1 + len(proofs) - before, True

    @contextmanager
    def _after(self, move: int) -> Iterator[tuple[int, int, int]]:
        undo, clock = self.search.push(move, self._path[-1][1])
        self._moves.append(move)
        self._path.append((self.search.key, clock))
        try:
            yield move, *self._path[-1]
        finally:
            del self._moves[-1], self._path[-1]
            self.search.pop(move, undo)

    def _node(self) -> _Node:
        """That of the present position, which is searched if it is new."""
        search, (key, clock) = self.search, self._path[-1]
        if time.monotonic() > self._deadline:
            raise TimeoutError
        if self._extractor.holds_to(key) >= clock:
            return _Node(0)
        if not search.moves():
            return _Node(0 if search.has_won else math.inf)
        is_repeated = any(key == earlier for earlier, _ in self._path[:-1])
        if is_repeated or clock >= search.clock_limit or len(self._moves) > MAX_PLIES:
            return _Node(math.inf)
        if (key, clock) not in self._known:
            if won := self._close(clock):
                return _Node(0)
            self._known[key, clock] = self._think(clock) if won is None else _Node(math.inf)
        return self._known[key, clock]

    def _close(self, clock: int) -> bool | None:
        search, before = self.search, self.search.nodes
        won = search.solve(clock, self._nodes)
        if won is None and (valued := self._build_tables()):
            self.spent += valued
            won = search.solve(clock, self._nodes)
        try:
            if won:
                self._extractor.extract(clock)
        except ExtractionError:
            won = None
        self.spent += search.nodes - before
        return won

    def _build_tables(self) -> int:
        """Those of the present position, if they are small. Returns the number of new entries."""
        shelf, materials = self._shelf, self._shelf.materials
        material = materials.of(self.search.encoder.state(self.search.position))
        if material is None or materials.size(material) > ENDING_ENTRIES:
            return 0
        missing = [each for each in materials.needed(material) if each not in shelf.values]
        entries, kept = sum(map(materials.size, missing)), sum(map(len, shelf.values.values()))
        if entries > ENDING_ENTRIES or kept + entries > MOST_ENTRIES:
            return 0
        build_in_memory(shelf, missing)
        return entries

    def _think(self, clock: int) -> _Node:
        keys = [key for key, _ in self._path[:-1]]
        move, score = self._searcher.best_move(self.search.position, keys, clock, self._nodes)
        self.spent += self._nodes
        cost = leaf_cost(score if self.search.attacking else -score, clock)
        return _Node(cost, move, cost)

    def _grow(self, node: _Node, limit: float) -> None:
        """Work on the present position until it is settled, or its cost passes the limit."""
        key, clock = self._path[-1]
        if self._extractor.holds_to(key) >= clock:
            node.cost = 0
        while 0 < node.cost < math.inf:
            if time.monotonic() > self._deadline:
                raise TimeoutError
            (link, child), room = (self._attack if self.search.attacking else self._defend)(node, limit)
            if node.cost == 0:
                links = [link] if self.search.attacking else [each for each, _ in node.children]
                self._extractor.record(links)
                settle(self.search.table, key, self._extractor.holds_to(key), True)
            elif node.cost > limit or node.cost == math.inf:
                return
            else:
                with self._after(link[0]):
                    self._grow(child, room)

    def _expand(self, node: _Node, moves: list[int]) -> None:
        children = []
        for move in moves:
            with self._after(move) as link:
                children.append((link, self._node()))
        node.children = children

    def _attack(self, node: _Node, limit: float) -> tuple[_Child, float]:
        """Bring the node's cost up to date. Returns the child to work on, and the limit for it."""
        if not node.children:
            self._expand(node, [node.move])
        rival = OTHERS * node.first_cost
        if not node.has_all_moves and node.children[0][1].cost > PATIENCE * rival:
            self._expand(node, self.search.moves())
            node.has_all_moves = True
            if len(node.children) > 1 and len(self.stuck) < MAX_STUCK:
                self.stuck.append(tuple(map(self.search.encoder.text, self._moves)))
        best, *others = sorted(node.children, key=lambda each: each[1].cost)
        if node.has_all_moves:
            rival = others[0][1].cost if others else math.inf
        node.move, node.cost = best[0][0], best[1].cost
        return best, min(limit, PATIENCE * rival)

    def _defend(self, node: _Node, limit: float) -> tuple[_Child, float]:
        """The hardest defence comes first, so that a failure comes soon."""
        if not node.children:
            self._expand(node, self.search.moves())
            # The noise sends workers different ways.
            node.children.sort(key=lambda each: -each[1].cost * self._rng.lognormvariate(0, 1))
        costs = [child.cost for _, child in node.children]
        node.cost = math.inf if math.inf in costs else sum(costs)
        hardest = next((each for each in node.children if each[1].cost), node.children[0])
        return hardest, limit - node.cost + hardest[1].cost
