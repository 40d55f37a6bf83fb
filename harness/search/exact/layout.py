"""How a value is written in two bytes, and the record that describes a table. This much needs no Numba.

A value is for the side to move, and knows of no clock. A win in n plies is MATE - n, and a loss its negative.

A draw is a small number that holds two *runs*, the mover's and above it the other side's. A side's run is how
many harassing moves in a row (see `proof.harassment`) it needs to hold the draw. At RUN_LIMIT it may need
them for ever, and so may lose by a rule against perpetual check or chase.
"""

import math

import numpy as np

from harness.search.core.layout import KEYS, PIECES, SQUARES
from harness.search.records import record

MATE, DECISIVE = 32_000, 1024
RUN_LIMIT, RUN_BITS = 15, 4
#: An entry that stands for no possible position, or whose position has another. A position with no entry.
INVALID, MISSING = -1, -2
#: More plies than any value has.
ANY_DISTANCE = MATE

#: The most kinds of piece in a table, with the two sides' counted apart, and the most pieces of one.
MAX_GROUPS = MAX_ALIKE = 12
OUTSIDE = 255
BINOMIALS = np.array([[math.comb(n, k) for k in range(MAX_ALIKE + 1)] for n in range(SQUARES + 1)], np.int64)

#: By piece. A material's key is the sum of its pieces'.
MATERIAL_KEYS = KEYS[:, 0] >> 8

#: An index is the turn, and then for each group of like pieces, the number of their set of squares. Of a
#: position's images under the board's symmetries, the one with the lowest index has the entry.
TABLE = record(
    # Of its material, and of its values in memory.
    key=np.int64,
    address=np.int64,
    walls=(np.int64, (2,)),
    # The most pieces in any table that is loaded.
    most_pieces=np.int64,
    # The entries for one side to move, and whether this record reads them with the colours exchanged.
    half=np.int64,
    flipped=np.int64,
    view_count=np.int64,
    group_count=np.int64,
    # A lone piece that the symmetries keep to a part of the board, or 0. It is group 0.
    leader=np.int64,
    group_of=(np.uint8, (PIECES,)),
    **dict.fromkeys(("pieces", "counts", "strides"), (np.int64, (MAX_GROUPS,))),
    # By group: its squares. By view, group and square: the place among those of the square's image.
    squares=(np.uint8, (MAX_GROUPS, SQUARES)),
    places=(np.uint8, (8, MAX_GROUPS, SQUARES)),
)
