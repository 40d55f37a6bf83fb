"""A user's own code as a party: rules in Python, or a program. Each may spell moves in its own way."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Protocol

from harness.diff.parties import Party
from harness.diff.probe import Probe
from harness.engine.replies import View
from harness.errors import Declined
from harness.game import Game
from harness.rules import Value, Variant
from harness.rules.lines import shift_ranks


class Code(Protocol):
    """What `OwnRules` and `PerftProgram` both answer, in their own spelling. Each may raise Declined."""

    name: str
    #: Those of `outcome`, `make_move`, `fen` and `san` that it has. The last three are for `answer`.
    offers: frozenset[str]
    knows_history: bool
    #: Whether it counts lines of more than one ply by itself.
    goes_deep: bool

    def perft(self, fen: str, depth: int) -> Counter[str]: ...
    def outcome(self, fen: str, history: list[str]) -> Value: ...
    def answer(self, question: str, fen: str, move: str = "") -> str: ...


_NEEDS = {"ending": ["outcome"], "state": ["make_move", "fen"], "notation": ["san"]}


class Outsider(Party):
    def __init__(self, code: Code, variant: Variant, first_rank: int | None) -> None:
        self._code, self._variant, self._first_rank = code, variant, first_rank
        self.title, self.knows_history = code.name, code.knows_history

    def lacks(self, check: str) -> str:
        if check in _NEEDS and self._code.offers.isdisjoint(_NEEDS[check]):
            return f"yours has no {' or '.join(f'`{name}`' for name in _NEEDS[check])}"
        return ""

    @cached_property
    def _shift(self) -> int:
        """What to add to its ranks. Its moves in the start position show how it counts them."""
        if self._first_rank is not None:
            return 1 - self._first_rank
        start, theirs = Game(self._variant), Counter[str]()
        with suppress(Declined):
            theirs = self._code.perft(start.fen(), 1)
        legal = set(start.legal_moves())
        return max((0, 1), key=lambda by: len(legal.intersection(shift_ranks(move, by) for move in theirs)))

    def _in_our_spelling(self, probe: Probe, move: str) -> str:
        """Castling may be written as the king taking its rook, wherever the king and the rook are home."""
        move, state, referee = shift_ranks(move, self._shift), probe.state, probe.referee
        for right in state.castling:
            if move == referee.geometry.names[right.king] + referee.geometry.names[right.rook]:
                return referee.maker.castling.text(state.board, right) if right.side is state.turn else move
        return move

    def _in_their_spelling(self, probe: Probe, move: str) -> str:
        listed = self._code.perft(probe.fen, 1) if probe.state.castling else ()
        same = (each for each in listed if self._in_our_spelling(probe, each) == move)
        return next(same, shift_ranks(move, -self._shift))

    def _counts(self, probe: Probe, depth: int) -> Counter[str]:
        """Code that lists castling in both spellings means one move by them."""
        counts = Counter[str]()
        for move, count in self._code.perft(probe.fen, depth).items():
            counts |= {self._in_our_spelling(probe, move): count}
        return counts

    def views(self, probes: Sequence[Probe]) -> Sequence[View | None]:
        return list(map(self._view, probes))

    def _view(self, probe: Probe) -> View | None:
        with suppress(Declined):
            return View.of(probe.fen, self._counts(probe, 1))
        return None

    def perft(self, probe: Probe, depth: int, children: Sequence[Probe]) -> Mapping[str, int]:
        if self._code.goes_deep:
            return self._counts(probe, depth)
        return {child.last_move: self._lines(child, depth - 1) for child in children}

    def _lines(self, probe: Probe, depth: int) -> int:
        """Our referee makes the moves. One that it cannot make counts as a line, so that it still shows."""
        listed = self._counts(probe, 1)
        if depth == 1:
            return listed.total()
        return sum(self._lines(probe.after(move), depth - 1) if move in probe.moves else 1 for move in listed)

    def fens(self, probes: Sequence[Probe]) -> Sequence[str | None]:
        return list(map(self._fen, probes))

    def _fen(self, probe: Probe) -> str | None:
        with suppress(Declined):
            if probe.before and "make_move" in self._code.offers:
                move = self._in_their_spelling(probe.before, probe.last_move)
                return self._code.answer("make_move", probe.before.fen, move)
            if "fen" in self._code.offers:
                return self._code.answer("fen", probe.fen)
        return None

    def result(self, probe: Probe) -> Value:
        plies = len(probe.history.moves) if self.knows_history else 0
        earlier = [probe.referee.fen(state) for state in islice(probe.state.history(), 1, plies + 1)]
        return self._code.outcome(probe.fen, earlier[::-1])

    def san(self, probe: Probe, move: str) -> str:
        return self._code.answer("san", probe.fen, self._in_their_spelling(probe, move))
