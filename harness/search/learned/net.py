"""The net's value of a position, in integers, so that it is the same on every machine."""

import numpy as np

from harness.search.core.encoder import Encoder
from harness.search.core.layout import ARMY, CHECKS, FILES, HALF, KINDS, PIECES, RANKS, SQUARES
from harness.search.core.making import HAD_EFFECTS
from harness.search.jit import compiled, inlined, lowest_bit
from harness.search.learned.vectors import activate, combine, dot
from harness.search.learned.weights import (
    EXTRAS,
    HELD_INPUTS,
    HIDDEN,
    INPUT_PIECES,
    ONE,
    WEIGHT_ONE,
    WEIGHTS,
    WIDTH,
)
from harness.search.records import Array, Record, record

#: A score is in Elo: this many points for each unit of log odds, up to a limit.
POINTS, MOST_POINTS = 174, 2000

NET = record(
    # Red's view and then Black's. The rows of kind 0 are for the hands, and the first of them is zeros.
    rows=(np.int16, (PIECES, SQUARES, 2 * WIDTH)),
    bias=(np.int16, (2 * WIDTH,)),
    hidden=(np.int16, (HIDDEN, 2 * WIDTH)),
    extras=(np.int64, (HIDDEN, EXTRAS)),
    output=(np.int64, (HIDDEN,)),
)


def upside_down(ranks: int) -> Array:
    """By square: the one that it is to Black, on a board of so many ranks."""
    rank, file = np.divmod(np.arange(SQUARES), FILES)
    return (ranks - 1 - rank) % RANKS * FILES + file


def inputs_of(rules: Record) -> Array:
    """By piece: the one that the net sees."""
    return rules["like"] % INPUT_PIECES + np.arange(PIECES) % INPUT_PIECES * (
        np.arange(PIECES) % KINDS == ARMY
    )


@inlined
def held_input(piece: int, number: int) -> tuple[int, int]:
    """The piece and the square whose row stands for the nth such piece in a hand, counted from 0."""
    return piece & KINDS, piece % KINDS * HELD_INPUTS + number + 1


def unpacked(weights: bytes, encoder: Encoder) -> Record:
    given, net, seen = np.frombuffer(weights, WEIGHTS)[0], np.zeros(1, NET)[0], inputs_of(encoder.rules)
    net["rows"][..., :WIDTH] = given["first"][seen]
    net["rows"][..., WIDTH:] = given["first"][seen ^ KINDS][:, upside_down(encoder.variant.rules.ranks)]
    net["rows"][[ARMY, KINDS + ARMY], :, WIDTH:] = given["first"][[KINDS + ARMY, ARMY]]
    net["rows"][0, 0], net["bias"] = 0, np.tile(given["bias"], 2)
    for name in ("hidden", "extras", "output"):
        net[name] = given[name]
    return net


@compiled
def refresh(net: Record, position: Record, sums: Array) -> None:
    """Work out the first layer's sums from the whole board."""
    nothing = net.rows[0, 0]
    combine(sums, net.bias, nothing, nothing, nothing)
    for half in range(2):
        pieces = position.occupied[0, half] | position.occupied[1, half]
        while pieces:
            square = HALF * half + lowest_bit(pieces)
            combine(sums, sums, net.rows[position.board[square], square], nothing, nothing)
            pieces &= pieces - 1
    for piece in range(PIECES if position.held[0] | position.held[1] | position.hand[CHECKS] else 0):
        for number in range(min(position.hand[piece], HELD_INPUTS)):
            row, square = held_input(piece, number)
            combine(sums, sums, net.rows[row, square], nothing, nothing)


@inlined
def update(net: Record, position: Record, move: int, undo: int, before: Array, after: Array) -> None:
    """The same from those before the move that has just been made."""
    if move >> 14 or undo & HAD_EFFECTS:
        refresh(net, position, after)
        return
    origin, target = move >> 7 & 127, move & 127
    piece, captured = position.board[target], undo & 63
    taken = net.rows[captured, target if captured else 0]
    combine(after, before, net.rows[piece, target], net.rows[piece, origin], taken)


@compiled
def evaluate(net: Record, sums: Array, scratch: Array, turn: int, lateness: int) -> int:
    """For the side to move. `lateness` is the clock, from 0 to ONE."""
    activate(scratch, sums, turn)
    total = 0
    for unit in range(HIDDEN):
        extras = net.extras[unit]
        value = dot(scratch, net.hidden[unit]) + ONE * (extras[0] + turn * extras[2]) + lateness * extras[1]
        total += net.output[unit] * (max(value, 0) if unit else value)
    return max(min(total * POINTS // (ONE * WEIGHT_ONE * WEIGHT_ONE), MOST_POINTS), -MOST_POINTS)
