"""A net's shape and its integer weights. This much needs no Numba.

Each piece on each square adds a row to each side's view, in which that side's pieces come first and its own
edge is the first rank. The two views, clipped, with the clock and the mover's colour, feed a hidden layer,
whose first unit is linear. The output is the log odds of the mover's score.
"""

import numpy as np

from harness.search.core.layout import BANK, SQUARES

WIDTH, HIDDEN = 128, 16
#: The net sees each piece as the ordinary one that moves like it, and does not tell the two banks apart.
INPUT_PIECES = BANK
#: Kind 0 is never on the board, so its rows serve the hand: so many for each kind, one for each piece held.
HELD_INPUTS = 7
#: The integers that stand for 1: in the first layer, and in the weights of the others.
ONE, WEIGHT_ONE = 255, 1024
#: The inputs beside the views: a constant, the clock's share of its limit, and whether Black is to move.
EXTRAS = 3

SHAPES = {
    "first": (INPUT_PIECES, SQUARES, WIDTH),
    "bias": (WIDTH,),
    "hidden": (HIDDEN, 2 * WIDTH),
    "extras": (HIDDEN, EXTRAS),
    "output": (HIDDEN,),
}
SCALES = {name: ONE if name in ("first", "bias") else WEIGHT_ONE for name in SHAPES}
WEIGHTS = np.dtype([(name, "<i2", shape) for name, shape in SHAPES.items()])
