"""Building a proof that is too large for df-pn alone.

The learned player chooses the attacker's moves. Df-pn tries to close each position, and retrograde analysis
the small endings. Whatever is proven goes into df-pn's table, and helps it to close the positions nearby.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random

from harness.rules.game import Game
from harness.rules.protocol import Side
from harness.search.core.layout import SIDES
from harness.search.learned.searcher import Searcher
from harness.search.solver.extract import ExtractionError, Extractor, Proofs
from harness.search.solver.prover import HORIZONS
from harness.search.solver.retrograde import solve_ending
from harness.search.solver.search import Search
from harness.search.solver.table import settle

#: A position is given up if the learned player scores it lower than this for the attacker.
HOPE = 30
#: The attacker's moves that are tried in one position.
TRIES = 3
#: The longest line, which keeps within Python's stack.
MAX_PLIES = 240
MAX_STUCK, MAX_WALKS = 200, 200


class OutOfTime(Exception):
    pass


class Builder:
    """`nodes` is the budget of each search, by the learned player or by df-pn. It adds to `proofs`."""

    def __init__(
        self,
        game: Game,
        attacker: Side,
        searcher: Searcher,
        nodes: int,
        memory: int,
        proofs: Proofs,
        rng: Random,
    ) -> None:
        self.search = search = Search(game, attacker, memory, memory, HORIZONS[0], cut=True)
        self._searcher, self._nodes, self._rng, self._attacker = searcher, nodes, rng, SIDES.index(attacker)
        self._extractor = Extractor(search, 100 * nodes, proofs)
        for key, (holds_to, _) in proofs.items():
            settle(search.table, key, holds_to, True)
        #: The line from the root, and the key and clock of each position on it.
        self._moves: list[int] = []
        self._path = [(search.key, search.root_clock)]
        #: By key and clock: the player's move and its score for the attacker, or a verdict in place of both.
        self._known: dict[tuple[int, int], tuple[int, int] | bool] = {}
        self._deadline = 0.0
        #: Lines to the positions in which the player hoped for a win, and none was found.
        self.stuck: list[tuple[str, ...]] = []
        self.spent = 0

    def build(self, seconds: float) -> bool | None:
        """True for a proof. False is no refutation, and None means that time ran out."""
        self._deadline = time.monotonic() + seconds
        with suppress(OutOfTime):
            return self._wins()
        return None

    def remaining(self, seconds: float) -> list[tuple[float, bool]]:
        """Random walks, each with Knuth's estimate of the open positions, and whether it ended in a win."""
        self._deadline, walks = time.monotonic() + seconds, list[tuple[float, bool]]()
        with suppress(OutOfTime):
            while len(walks) < MAX_WALKS:
                walks.append(self._walk())
        return walks

    def _walk(self) -> tuple[float, bool]:
        if isinstance(verdict := self._look(), bool) or verdict[1] < HOPE:
            return float(verdict is not True), verdict is True
        moves = [verdict[0]] if self.search.attacking else self.search.moves()
        # The defences are tried in a random order until one is open, which shows about how many are.
        for tried, move in enumerate(self._rng.sample(moves, len(moves)), 1):
            with self._after(move):
                if self._look() is not True:
                    below, won = self._walk()
                    return 1 + len(moves) / tried * below, won
        return 1, True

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

    def _look(self) -> tuple[int, int] | bool:
        """A verdict on the present position, or else the player's move and score."""
        search, (key, clock) = self.search, self._path[-1]
        if self._extractor.holds_to(key) >= clock:
            return True
        if not search.moves():
            return search.has_won
        if (
            clock >= search.clock_limit
            or len(self._moves) > MAX_PLIES
            or any(key == each for each, _ in self._path[:-1])
        ):
            return False
        if (key, clock) not in self._known:
            if time.monotonic() > self._deadline:
                raise OutOfTime
            closed = self._close(clock)
            self._known[key, clock] = self._think(self._nodes) if closed is None else closed
        return self._known[key, clock]

    def _close(self, clock: int) -> bool | None:
        search, before = self.search, self.search.nodes
        won = search.solve(clock, self._nodes)
        if won is None and (
            valued := solve_ending(
                search.tables, search.position, self._attacker, search.clock_limit, search.table
            )
        ):
            self.spent += valued
            won = search.solve(clock, self._nodes)
        try:
            if won:
                self._extractor.extract(clock)
        except ExtractionError:
            won = None
        self.spent += search.nodes - before
        return won

    def _think(self, nodes: int) -> tuple[int, int]:
        keys, clock = [key for key, _ in self._path[:-1]], self._path[-1][1]
        move, score = self._searcher.best_move(self.search.position, keys, clock, nodes)
        self.spent += nodes
        return move, score if self.search.attacking else -score

    def _wins(self) -> bool:
        if isinstance(verdict := self._look(), bool):
            return verdict
        links = self._attack(*verdict) if self.search.attacking else self._defend()
        if links:
            self._extractor.record(links)
            settle(self.search.table, self.search.key, self._extractor.holds_to(self.search.key), True)
        elif self.search.attacking and len(self.stuck) < MAX_STUCK:
            self.stuck.append(tuple(map(self.search.tables.text, self._moves)))
        self._known[self._path[-1]] = bool(links)
        return bool(links)

    def _attack(self, first: int, score: int) -> list[tuple[int, int, int]]:
        for move in self._candidates(first) if score >= HOPE else ():
            with self._after(move) as link:
                if self._wins():
                    return [link]
        return []

    def _candidates(self, first: int) -> Iterator[int]:
        """The others are ranked only if the first fails."""
        yield first
        scores = {}
        for move in set(self.search.moves()) - {first}:
            with self._after(move):
                verdict = self._look()
            scores[move] = verdict[1] if isinstance(verdict, tuple) else verdict << 20
        yield from sorted((move for move in scores if scores[move] >= HOPE), key=lambda move: -scores[move])[
            : TRIES - 1
        ]

    def _open_defences(self) -> tuple[list[int], bool]:
        """Those that are not closed at once, and whether one looks good enough to hold."""
        scores = {}
        for move in self.search.moves():
            with self._after(move):
                if (verdict := self._look()) is not True:
                    scores[move] = verdict[1] if verdict else 0
        # The hardest come first, so that a failure comes soon. The noise sends workers different ways.
        ordered = sorted(scores, key=lambda move: scores[move] + self._rng.gauss(0, 50))
        return ordered, min(scores.values(), default=HOPE) < HOPE

    def _defend(self) -> list[tuple[int, int, int]]:
        hardest, holds = self._open_defences()
        links = {}
        for move in () if holds else dict.fromkeys([*hardest, *self.search.moves()]):
            with self._after(move) as links[move]:
                if not self._wins():
                    return []
        return [links[move] for move in self.search.moves() if links]
