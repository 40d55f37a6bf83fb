"""A position that a net learns from, and how a kind of net sees it. This much needs no Numba."""

from dataclasses import dataclass

import numpy as np

from harness.search.core.layout import PIECES, SQUARES
from harness.search.records import Array, record

#: The numbers of its pieces and squares mean what a `Design` says, but piece 0 is none. `target` is the
#: mover's expected score: first by its own search, or UNSEARCHED, and then as `set_targets` leaves it.
SAMPLE = record(
    board=(np.uint8, (SQUARES,)),
    hand=(np.uint8, (PIECES,)),
    turn=np.uint8,
    lateness=np.uint8,
    is_quiet=np.bool_,
    was_random=np.bool_,
    moves=np.uint16,
    target=np.float32,
)
UNSEARCHED = -1
#: In place of a row, for what a net does not see.
UNSEEN = -1
#: A net's weights in floating point: `first`, `direct`, `bias`, `hidden`, `extras` and `output`.
Parameters = dict[str, Array]


@dataclass(frozen=True)
class Design:
    """What sets one kind of net apart in fitting. Each of its inputs has a row in the first layer."""

    #: The row, by the side whose view it is, whether the board is mirrored, the piece and its square.
    on_board: Array
    #: The row, by the side whose view it is, the piece, and how many such are in the hand before it.
    in_hand: Array
    #: By row: its group, such as the rows of one piece. What one of them learns, all of them share.
    groups: Array
    #: By hidden unit: the least and the most that it puts out.
    floors: Array
    ceilings: Array
    #: No weight leaves this range, so that no integer overflows.
    limit: float
    #: How often each sample is learned from, on average.
    reuse: int
    #: How hard an input's own weights are drawn to those of its group. Where samples are few, that stops a
    #: net from learning its games by heart.
    input_decay: float
    #: Whether it sees the clock and the mover's colour.
    has_extras: bool
    #: Whether each input also adds to the output by a weight of its own, as a piece-square table does.
    has_direct: bool
