"""Which engine process plays for whom.

Two processes of one binary differ in speed, each for as long as it lives. On a clock that is a difference
in strength, so no process may stay with one player for a whole match.
"""

from dataclasses import replace
from random import Random

from harness.players.engine import EnginePlayer
from harness.players.player import Player


def seated(a: Player, b: Player, number: int) -> tuple[Player, Player]:
    """Red and Black in game `number` of a match. A has Red in the even-numbered games."""
    red, black = (b, a) if number % 2 else (a, b)
    if not _can_swap(a, b):
        return _in_seat(red, 1 + number % 2, stays=True), _in_seat(black, 2 - number % 2, stays=True)
    # Within a pair a process keeps its colour, and so plays once for each player. The colour is drawn, since
    # a worker that gets every nth game could fall in step with any fixed pattern.
    first, second = Random(f"seats {number // 2}").sample((1, 2), 2)
    return _in_seat(red, first, stays=False), _in_seat(black, second, stays=False)


def _can_swap(a: Player, b: Player) -> bool:
    """Whether each has a process of its own, with the same binary and options as the other's."""
    if not (isinstance(a, EnginePlayer) and isinstance(b, EnginePlayer)):
        return False
    return a.keep_hash and b.keep_hash and a.engine == b.engine


def _in_seat(player: Player, seat: int, *, stays: bool) -> Player:
    """Only an engine that keeps its table needs a seat. If it `stays` there on a clock, it starts afresh."""
    if not (isinstance(player, EnginePlayer) and player.keep_hash):
        return player
    return replace(player, seat=seat, fresh_process=stays and player.limits.is_timed)
