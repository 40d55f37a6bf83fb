"""A checked certificate for the proof explorer: whole, or past a limit its first plies and its main line."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from harness.proof.certificate import Certificate
from harness.report.frames import Frames, packed
from harness.report.games import first_move_number
from harness.rules.game import Game

#: A proof of up to this many moves is shown whole.
WHOLE_MOVES = 20_000
#: Of a larger one, about this many moves are shown besides the main line.
EXCERPT_MOVES = 3_000


@dataclass(frozen=True)
class Strategy:
    size: int
    #: The plies of the longest defence.
    plies: int
    whole: bool
    #: `nodes` has, by the certificate's numbers, [frame, next node or None, plies left] for each move.
    bundle: str


def strategy(certificate: Certificate) -> Strategy:
    heights, size = certificate.heights(), certificate.size
    excerpt = _Excerpt(certificate, heights)
    if certificate.nodes:
        excerpt.add_main_line()
        excerpt.add_first_plies(None if size <= WHOLE_MOVES else EXCERPT_MOVES)
    bundle = {
        "frames": excerpt.frames.columns(),
        "number": first_move_number(excerpt.opening.states[0]),
        "given": len(certificate.line.moves),
        "nodes": excerpt.shown,
    }
    return Strategy(size, heights[0] if heights else 0, size <= WHOLE_MOVES, packed(bundle))


class _Excerpt:
    def __init__(self, certificate: Certificate, heights: list[int]) -> None:
        self._nodes, self._attacker, self._heights = certificate.nodes, certificate.attacker, heights
        self.opening = Game.from_line(certificate.variant, certificate.line)
        self.frames = Frames(certificate.variant)
        self.frames.add_game(self.opening, over=not self._nodes)
        self.shown: dict[int, list[tuple[int, int | None, int]]] = {}
        self._states: dict[int, Any] = {0: self.opening.state}

    def add_main_line(self) -> None:
        node: int | None = 0
        while node is not None:
            self._show(node)
            node = max(self.shown[node], key=lambda link: link[2])[1]

    def add_first_plies(self, moves: int | None) -> None:
        limit = None if moves is None else len(self.frames) + moves
        queue, seen = deque([0]), {0}
        while queue and (limit is None or len(self.frames) < limit):
            self._show(node := queue.popleft())
            for _, child in self._nodes[node]:
                if child is not None and child not in seen:
                    seen.add(child)
                    queue.append(child)

    def _show(self, node: int) -> None:
        """A defence is never shown without its answer."""
        if node in self.shown:
            return
        state, referee = self._states[node], self.frames.referee
        links = self.shown[node] = []
        for move, child in self._nodes[node]:
            after = referee.play(state, move)
            links.append((len(self.frames), child, 0 if child is None else self._heights[child]))
            self.frames.add_move(state, move, after, over=child is None)
            if child is not None:
                self._states.setdefault(child, after)
                if referee.turn(after) is self._attacker:
                    self._show(child)
