"""Whether exactly one move wins within so many plies, and what answers each move along the solution."""

from collections.abc import Iterator
from contextlib import contextmanager

from harness.proof.puzzles import Answer, Turn
from harness.rules import RefereedGame, Side
from harness.rules.epd import without_counters
from harness.search.solver.search import ProofSearch

MEMORY = 64 << 20
#: The most positions in a solution, with all the ways in which the winner may vary it.
MAX_TURNS = 1000
#: Every move gets this share of the budget before any gets the rest, since a second win is often quick.
FIRST_PASS = 1 / 1000


class UndecidedError(Exception):
    """The budget has run out."""


class DepthSearch:
    """Can the side to move in `game` win on the board within `depth` plies? All questions share `budget`."""

    def __init__(self, game: RefereedGame, depth: int, budget: int) -> None:
        self._game, self._depth, self._budget = game, depth, budget
        self._search = ProofSearch(game, Side(game.turn), MEMORY, budget, depth, cut=False, every_ply=True)
        self._text = self._search.encoder.text

    def wins(self) -> bool:
        return self._wins_within(self._depth)

    def shortest(self) -> int:
        """The plies of the quickest win, where there is one."""
        return next(plies for plies in range(1, self._depth + 1) if self._wins_within(plies))

    def has_a_second_win(self) -> bool:
        search, winning = self._search, set[int]()
        for budget in (int(FIRST_PASS * self._budget), None):
            for move in search.moves():
                with self._after(move):
                    if self._verdict(self._depth - 1, budget):
                        winning.add(move)
                if len(winning) > 1:
                    return True
        return False

    def turns(self, plies: int) -> tuple[Turn, ...]:
        """The solution of a position with one winning move, which takes `plies`."""
        turns: dict[str, Turn] = {}
        self._add_turn(turns, plies, self._depth)
        return tuple(turns.values())

    def _add_turn(self, turns: dict[str, Turn], plies: int, allowed: int) -> int:
        """The quickest win here takes `plies`, and a move fails unless it wins in those `allowed`."""
        position = without_counters(self._game.fen())
        if position in turns:
            return list(turns).index(position)
        if (number := len(turns)) == MAX_TURNS:
            raise UndecidedError
        turns[position], answers = Turn(position, ()), []
        for move in sorted(self._search.moves(), key=self._text):
            with self._after(move):
                if self._wins_within(allowed - 1):
                    answers.append(self._best_defence(turns, move, plies - 1))
                else:
                    can_reply = allowed > 1 and self._search.moves() and not self._is_drawn_after(move)
                    reply = self._text(self._search.best_move) if can_reply else None
                    answers.append(Answer(self._text(move), False, reply))
        turns[position] = Turn(position, tuple(answers))
        return number

    def _is_drawn_after(self, move: int) -> bool:
        """The search plays on with too little material to win, where the referee ends the game."""
        self._game.push(self._text(move))
        outcome = self._game.outcome()
        self._game.pop()
        return bool(outcome)

    def _best_defence(self, turns: dict[str, Turn], move: int, plies: int) -> Answer:
        """After `move` the game lasts `plies`. The best reply is the one that refutes a quicker win."""
        search, game, text = self._search, self._game, self._text(move)
        if plies == 0:
            return Answer(text, True)
        if plies == 1:
            return Answer(text, True, min(map(self._text, search.moves())))
        is_quicker = self._wins_within(plies - 1)
        assert not is_quicker
        reply = self._text(search.best_move)
        with self._after(search.best_move):
            game.push(text)
            game.push(reply)
            turn = self._add_turn(turns, plies - 1, plies - 1)
            game.pop()
            game.pop()
        return Answer(text, True, reply, turn)

    @contextmanager
    def _after(self, move: int) -> Iterator[None]:
        undo, _ = self._search.push(move, 0)
        yield
        self._search.pop(move, undo)

    def _wins_within(self, plies: int) -> bool:
        return bool(self._verdict(plies, None))

    def _verdict(self, plies: int, nodes: int | None) -> bool | None:
        """None if so many `nodes` do not tell. With no such limit, that is an error."""
        search = self._search
        if not search.moves():
            return search.has_won
        if plies == 0:
            return False
        if (left := self._budget - search.nodes) <= 0:
            raise UndecidedError
        won = search.solve(search.clock_limit - plies, left if nodes is None else min(nodes, left))
        if won is None and nodes is None:
            raise UndecidedError
        return won
