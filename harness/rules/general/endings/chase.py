"""Perpetual chase, by the Asian rules of xiangqi. Every threat is judged by playing the capture out.

1. A threat is a capture that would be legal if the chaser could move again, and that wins a piece.
2. It wins a piece if there is no legal recapture, or if the piece is dearer than the one that takes it.
3. To attack a like piece that could capture first is to offer an exchange, and no threat.
4. Generals and soldiers may threaten as they please. A soldier that has not crossed the river is fair game.
5. A move chases a piece if it makes a threat: by a new attack, or by pinning a defender against an old one.
6. A chase is perpetual if every move of the repetition chases one and the same piece.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from harness.rules.general.geometry import WALL, put
from harness.rules.general.legality import Legality
from harness.rules.general.making import MoveMaker
from harness.rules.general.position import Position
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import CANNON, ELEPHANT, FERS, HORSE, KING, ROOK, SOLDIER

#: For each attacker, the pieces that it may not chase even if they are protected.
DEARER = {HORSE: {ROOK}, CANNON: {ROOK}, FERS: {ROOK, HORSE, CANNON}, ELEPHANT: {ROOK, HORSE, CANNON}}


class Capture(NamedTuple):
    attacker: int
    victim: int


class Chase:
    def __init__(self, maker: MoveMaker, legality: Legality) -> None:
        self._maker, self._legality, self._movement = maker, legality, maker.movement

    def is_perpetual(self, cycle: list[Position], side: Side) -> bool:
        """Whether one of `side`'s pieces is chased all through the cycle."""
        hunted = always_among(cycle, side, self.chased)
        return bool(hunted)

    def chased(self, after: Position) -> set[int]:
        """The squares of the pieces that the last move chases."""
        return {threat.victim for threat in self.new_threats(after)}

    def new_threats(self, after: Position) -> set[Capture]:
        """Those that the last move made, by a new attack or by pinning a defender against an old one."""
        assert after.earlier
        before, threats = after.earlier, set()
        old = self.captures(before, before.turn)
        for capture in self.captures(after, before.turn):
            if self.is_restricted(after, capture) and self.wins(after, capture):
                earlier = self.as_before(after, capture)
                if earlier not in old or (
                    not self.wins(before, earlier) and self._has_pinned(after, capture)
                ):
                    threats.add(capture)
        return threats

    def as_before(self, after: Position, capture: Capture) -> Capture:
        """The attack as it was a move ago. To close in along the line of an attack makes no new one."""
        assert after.move
        origin, target, *_ = after.move
        line = self._movement.geometry.between(origin, capture.victim)
        closed_in = capture.attacker == target and target in line
        return Capture(origin, capture.victim) if closed_in else capture

    def _has_pinned(self, after: Position, capture: Capture) -> bool:
        """Whether a defender that was free a move ago still reaches its square, but may not go there."""
        assert after.earlier
        earlier = self.as_before(after, capture)
        if self.offers_exchange(after.earlier, earlier):
            return capture.victim in self._movement.attackers(after.board, after.turn, capture.attacker)
        reaching = self._movement.attackers(self.played(after, capture).board, after.turn, capture.victim)
        return not self.protectors(after.earlier, earlier).isdisjoint(reaching)

    def wins(self, state: Position, capture: Capture) -> bool:
        if self.offers_exchange(state, capture):
            return False
        return self.takes_dearer(state, capture) or not self.protectors(state, capture)

    def is_restricted(self, state: Position, capture: Capture) -> bool:
        """Whether the rule concerns these two pieces at all."""
        attacker, victim = (self._movement.pieces[state.board[square]] for square in capture)
        at_home = capture.victim in self._movement.geometry.own_half(victim.side)
        is_fair_game = victim.kind == KING or (victim.kind == SOLDIER and at_home)
        return attacker.kind not in (KING, SOLDIER) and not is_fair_game

    def offers_exchange(self, state: Position, capture: Capture) -> bool:
        attacker, victim = (self._movement.pieces[state.board[square]] for square in capture)
        reply = Capture(capture.victim, capture.attacker)
        return attacker.kind == victim.kind and reply in self.captures(state, victim.side)

    def takes_dearer(self, state: Position, capture: Capture) -> bool:
        attacker, victim = (self._movement.pieces[state.board[square]] for square in capture)
        return victim.kind in DEARER.get(attacker.kind, ())

    def protectors(self, state: Position, capture: Capture) -> set[int]:
        """The squares of the pieces that could legally take back."""
        defender = self._movement.pieces[state.board[capture.victim]].side
        standing = set(self._maker.kings.checkers(state.board, defender)) - {capture.attacker}
        replies = self._captures_despite(self.played(state, capture), standing)
        return {reply.attacker for reply in replies if reply.victim == capture.victim}

    def played(self, state: Position, capture: Capture) -> Position:
        text = "".join(self._movement.geometry.names[square] for square in capture)
        attacker = self._movement.pieces[state.board[capture.attacker]]
        return self._maker.play(_with_turn(state, attacker.side), text)

    def captures(self, state: Position, side: Side) -> set[Capture]:
        """Those that `side` could make if it were to move."""
        return self._captures_despite(_with_turn(state, side), self._maker.kings.checkers(state.board, side))

    def _captures_despite(self, state: Position, checkers: Collection[int]) -> set[Capture]:
        """A check that is already on the board is a matter of its own, and disarms no other piece."""
        captures, board = self._legal_captures(state), state.board
        if checkers:
            general = board.find(self._maker.kings.codes[state.turn])
            for square in checkers:
                board = put(board, square, WALL)
            unchecked = self._legal_captures(replace(state, board=board))
            captures |= {capture for capture in unchecked if capture.attacker != general}
        return captures

    def _legal_captures(self, state: Position) -> set[Capture]:
        moves = map(self._movement.spellings.__getitem__, self._legality.moves(state))
        enemy = self._movement.pieces.army[state.turn.other]
        return {Capture(move.origin, move.target) for move in moves if state.board[move.target] in enemy}


def always_among(cycle: list[Position], side: Side, marked: Callable[[Position], set[int]]) -> set[int]:
    """Follow `side`'s pieces through the cycle, and keep those that are `marked` after every enemy move."""
    hunted = set(range(len(cycle[0].board)))
    for before, after in pairwise(cycle):
        assert after.move
        if before.turn is side:
            origin, target, *_ = after.move
            hunted = {target if square == origin else square for square in hunted}
        elif not (hunted := hunted & marked(after)):
            break
    return hunted


def _with_turn(state: Position, side: Side) -> Position:
    return state if state.turn is side else replace(state, turn=side, en_passant=())
