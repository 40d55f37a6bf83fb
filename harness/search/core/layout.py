"""The records on which compiled code works, and the tables that are the same for every rule set.

Every board lies in the corner of one of 12 files and 10 ranks, with a1 = 0 and a2 = 12. A set of squares is
two 60-bit integers, for the lower and the upper five ranks. A side is 0 (Red) or 1 (Black). A piece is
`16 * side + kind`, and 0 is an empty square. A move is `origin << 7 | target`, with the piece that a pawn
becomes at bit 14. Above that may stand EN_PASSANT, or CASTLING and the number of its right in `KQkq`.
"""

from itertools import product
from random import Random

import numpy as np

from harness.rules import Side
from harness.rules.stanza.values import FILE_LETTERS
from harness.search.records import record

FILES, RANKS = 12, 10
SQUARES, HALF = FILES * RANKS, FILES * RANKS // 2
#: A square off the board that is always empty. It stands in for a gate or a king that does not exist.
NOWHERE = SQUARES
NAMES = [f"{letter}{rank + 1}" for rank in range(RANKS) for letter in FILE_LETTERS[:FILES]]
SIDES = (Side.RED, Side.BLACK)

#: Kind 0 stands for the whole army wherever pieces are counted.
ARMY, KINDS, PIECES = 0, 16, 32
EN_PASSANT, CASTLING, RIGHT_SHIFT = 1 << 19, 1 << 20, 21

#: Results, for the side to move.
LOSS, DRAW, WIN = -1, 0, 1

#: Room for the moves of any position that is taken.
MAX_MOVES = 2048

#: The ways in which a piece gets about. The first five go along lines: CANNON slides to an empty square and
#: hops to a capture. LEAPS may be blocked on up to four gates, and ODD_PATHS are whatever fits no other.
SLIDES, HOPS, CANNON, SLIDES_DIAGONALLY, HOPS_DIAGONALLY, LEAPS, ODD_PATHS = range(7)
GATES, MAX_ODD_PATHS = 4, 48

#: Where a piece may go: the set for empty squares, and how the set for occupied ones differs from it.
TARGETS = record(empty=(np.int64, (2,)), change=(np.int64, (2,)))
ODD_PATH = record(
    between=(np.int64, (2,)),
    target=np.uint8,
    # How many of the squares between must be occupied, and one that must be if it is not NOWHERE.
    screens=np.uint8,
    hurdle=np.uint8,
    moves=np.bool_,
    captures=np.bool_,
)
#: What one piece can do from one square.
REACH = record(
    gates=(np.uint8, (GATES,)),
    odd_count=np.int32,
    # The squares on which it could ever capture, and those to which a move resets the clock.
    attacks=(np.int64, (2,)),
    progress=(np.int64, (2,)),
    lines=(TARGETS, (LEAPS,)),
    # By which of the gates are blocked.
    leaps=(TARGETS, (1 << GATES,)),
)

RULES = np.dtype(
    [
        # Whether a move may do more than move one piece and take another.
        ("has_specials", np.bool_),
        *((name, np.bool_) for name in ("royal", "flying_general", "must_capture", "has_flags", "chess960")),
        *((name, np.bool_) for name in ("extinction_claim", "blocked_flag_wins", "must_promote")),
        *((f"{name}_result", np.int64) for name in ("extinction", "checkmate", "stalemate")),
        # The pieces that the other side needs for an extinction to count, and the runners that a flag needs.
        ("extinction_needs", np.int64),
        ("flag_needs", np.int64),
        # By piece: a bit for each of its ways.
        ("ways", np.uint8, (PIECES,)),
        *((name, np.uint8, (PIECES,)) for name in ("is_king", "is_pawn", "promotes", "is_runner")),
        # Whether the piece can leave its own half, or the rules have none that cannot.
        ("roams", np.uint8, (PIECES,)),
        # By piece: the count at which its side is extinct, or -1; and below which a pawn may become it.
        ("floor", np.int64, (PIECES,)),
        ("ceiling", np.int64, (PIECES,)),
        # By side.
        *((name, np.int64, (2, 2)) for name in ("promotion_zone", "en_passant_zone", "flag")),
        # By attacking side and a king's square: from where it could be attacked, and where that is blocked.
        ("origins", np.int64, (2, SQUARES, 2)),
        ("shields", np.int64, (2, SQUARES, 2)),
        # It is the same for all rules, but as a constant it would slow the compiler down.
        ("lines", np.uint16, (CANNON + 1, FILES, 1 << FILES)),
        ("reach", REACH, (PIECES, SQUARES)),
        ("odd_paths", ODD_PATH, (PIECES, SQUARES, MAX_ODD_PATHS)),
    ],
    align=True,
)

POSITION = np.dtype(
    [
        ("key", np.int64),
        ("turn", np.int64),
        # The square on which a pawn can capture en passant, or 0.
        ("en_passant", np.int64),
        # A bit for each right to castle. For each, where its king and rook stand, and where they land.
        ("rights", np.int64),
        ("castlers", np.uint8, (4, 4)),
        # By side and half of the board.
        ("occupied", np.int64, (2, 2)),
        # By side: how many of its counts are at or below their floor, its pieces that roam, and its king.
        ("extinct", np.int64, (2,)),
        ("roamers", np.int64, (2,)),
        ("king", np.int64, (2,)),
        # By piece: how many are left.
        ("count", np.int32, (PIECES,)),
        ("board", np.uint8, (SQUARES + 1,)),
    ],
    align=True,
)

_rng = Random(0)
#: Zobrist keys, by piece and square, by en passant square, and by rights to castle. Those of 0 are 0.
KEYS = np.array([[piece and _rng.getrandbits(63) for _ in NAMES] for piece in range(PIECES)], np.int64)
EN_PASSANT_KEYS = np.array([square and _rng.getrandbits(63) for square in range(SQUARES)], np.int64)
RIGHTS_KEYS = np.array([rights and _rng.getrandbits(63) for rights in range(16)], np.int64)
BLACK_TO_MOVE = _rng.getrandbits(63)


def halves(squares: set[int] | frozenset[int]) -> tuple[int, int]:
    bits = sum(1 << square for square in squares)
    return bits & ((1 << HALF) - 1), bits >> HALF


def _line_targets() -> np.ndarray:
    """By (way, place on a line, the line's occupancy): the places reached, whoever stands on them."""
    occupancy = np.arange(1 << FILES)
    table = np.zeros((CANNON + 1, FILES, 1 << FILES), np.uint16)
    for place, step in product(range(FILES), (1, -1)):
        passed = np.zeros_like(occupancy)
        for at in range(place + step, FILES if step > 0 else -1, step):
            taken = occupancy >> at & 1
            for way, screens in ((SLIDES, 0), (HOPS, 1), (CANNON, taken)):
                table[way, place] |= (passed == screens).astype(np.uint16) << at
            passed += taken
    return table


def _diagonal(square: int, slope: int) -> tuple[int, int]:
    rank, file = divmod(square, FILES)
    return halves({at for at in range(SQUARES) if at // FILES - rank == slope * (at % FILES - file)})


LINES = _line_targets()
#: Five bits laid out along the a file.
SPREAD = np.array([sum((bits >> n & 1) << FILES * n for n in range(5)) for bits in range(32)], np.int64)
#: By square: the two diagonals through it.
DIAGONALS = np.array([[_diagonal(square, slope) for slope in (1, -1)] for square in range(SQUARES)], np.int64)
