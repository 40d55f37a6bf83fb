"""The records on which compiled code works, and the tables that are the same for every rule set.

Every board lies in the corner of one of 12 files and 10 ranks, with a1 = 0 and a2 = 12. A set of squares is
two 60-bit integers, for the lower and the upper five ranks. A side is 0 (Red) or 1 (Black). A piece is
`16 * side + kind`, plus BANK for the kinds beyond the first 15, and 0 is an empty square. A move is
`origin << 7 | target`. Above that may stand the piece that lands, if that is another, and the flags below.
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
ARMY, KINDS, BANK, PIECES = 0, 16, 32, 64
#: Kind 0 of the second bank is no piece. On the board it is a wall, and in a hand the checks still to give.
WALL = CHECKS = BANK
#: The most of one piece in a hand.
MAX_HELD = 127
#: Above CASTLING stands the number of its right in `KQkq`. A drop's origin is its target.
EN_PASSANT, CASTLING, RIGHT_SHIFT = 1 << 19, 1 << 20, 21
DROP, TURN_OVER, TURN_BACK = 1 << 24, 1 << 25, 1 << 26

#: Results, for the side to move.
LOSS, DRAW, WIN = -1, 0, 1

NO_MOVES, CHECKING_MOVES, ATTACKING_MOVES, ALL_MOVES = range(4)

#: Room for the moves of any position that is taken.
MAX_MOVES = 2048

#: The ways in which a piece gets about. The first five go along lines: CANNON slides to an empty square and
#: hops to a capture. LEAPS may be blocked on up to four gates, and ODD_PATHS are whatever fits no other.
SLIDES, HOPS, CANNON, SLIDES_DIAGONALLY, HOPS_DIAGONALLY, LEAPS, ODD_PATHS = range(7)
GATES, MAX_ODD_PATHS = 4, 48

#: The steps to the eight neighbours. A line of pieces runs along one of the first four.
COMPASS = ((1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1))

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

_FLAGS = """
    royal flying_general must_capture chess960 has_flags flag_move flag_must_be_safe blocked_flag_wins
    extinction_claim stalemate_by_count must_promote must_turn turns_on_capture demotes
    recycles drops_promoted drops_on_top no_pawn_drop_mate blasts counts_checks
    pseudo_royal duple_check makpong no_checks no_drop_checks bars_perpetual_check
"""
_PIECE_FLAGS = """
    is_king is_pawn is_shogi_pawn promotes promotes_as_pawn takes_en_passant is_runner is_vital connects
    must_drop is_immune survives_blast
"""
RULES = record(
    # Whether a move may do more than move one piece and take another, and do more than in chess.
    has_specials=np.bool_,
    has_effects=np.bool_,
    # Whether a rule other than a king's safety forbids moves, and one other than extinction ends the game.
    has_bans=np.bool_,
    has_goals=np.bool_,
    **dict.fromkeys(_FLAGS.split(), np.bool_),
    **dict.fromkeys(("extinction_result", "checkmate_result", "stalemate_result", "line_result"), np.int64),
    # Which moves a side may not repeat for ever: NO_MOVES, CHECKING_MOVES, ATTACKING_MOVES or ALL_MOVES.
    harassment=np.int64,
    # For Red: what a drawn game counts as.
    draw_odds=np.int64,
    # The pieces that the other side needs for an extinction to count, and the runners that a flag needs.
    extinction_needs=np.int64,
    flag_needs=np.int64,
    # The most pieces of a vital kind that are all pseudo-royal.
    royal_count=np.int64,
    # The pieces in a row and in a line that win, and a bit for each way of COMPASS that counts.
    row_needs=np.int64,
    line_needs=np.int64,
    line_ways=np.int64,
    # By piece: a bit for each of its ways.
    ways=(np.uint8, (PIECES,)),
    **dict.fromkeys(_PIECE_FLAGS.split(), (np.uint8, (PIECES,))),
    # Whether the piece can leave its own half, or the rules have none that cannot.
    roams=(np.uint8, (PIECES,)),
    # By piece: the ordinary one that moves like it, under which it is counted; what it turns over and back
    # into; what its captor gets in hand; and what leaves the hand when it is dropped.
    **dict.fromkeys(("like", "higher", "lower", "captured_as", "dropped_as"), (np.uint8, (PIECES,))),
    # By piece: the count at which its side is extinct, or -1; below which a piece may become it; and how many
    # on a file forbid a drop there, or 0.
    **dict.fromkeys(("floor", "ceiling", "file_limit"), (np.int64, (PIECES,))),
    # By side, and ended by a 0: what a pawn may become, and what may be in the hand.
    **dict.fromkeys(("choices", "droppable"), (np.uint8, (2, PIECES))),
    # Sets of squares, by side and then by piece.
    **dict.fromkeys(("promotion_zone", "flag"), (np.int64, (2, 2))),
    **dict.fromkeys(("drop_region", "dead_ends"), (np.int64, (PIECES, 2))),
    # By square and way of COMPASS.
    neighbours=(np.uint8, (SQUARES + 1, len(COMPASS))),
    # By attacking side and a square: from where it could be attacked, and where that is blocked.
    **dict.fromkeys(("origins", "shields"), (np.int64, (2, SQUARES, 2))),
    # It is the same for all rules, but as a constant it would slow the compiler down.
    lines=(np.uint16, (CANNON + 1, FILES, 1 << FILES)),
    hand_keys=(np.int64, (PIECES, MAX_HELD + 1)),
    # By piece, origin and target: the square on which it may then be taken en passant, or 0.
    passed=(np.uint8, (PIECES, SQUARES, SQUARES)),
    reach=(REACH, (PIECES, SQUARES)),
    odd_paths=(ODD_PATH, (PIECES, SQUARES, MAX_ODD_PATHS)),
)

POSITION = record(
    key=np.int64,
    turn=np.int64,
    # The square on which a piece can capture en passant, and that of the victim; or 0.
    en_passant=np.int64,
    victim=np.int64,
    # Whether the last move was a drop, where that decides a mate.
    dropped=np.int64,
    # A bit for each right to castle. For each, where its king and rook stand, and where they land.
    rights=np.int64,
    castlers=(np.uint8, (4, 4)),
    # By side and half of the board.
    occupied=(np.int64, (2, 2)),
    walls=(np.int64, (2,)),
    # By side: how many of its counts are at or below their floor, its pieces that roam, its king, and the
    # size of its hand.
    **dict.fromkeys(("extinct", "roamers", "king", "held"), (np.int64, (2,))),
    # By ordinary piece: how many like it are left, with those in hand.
    count=(np.int32, (PIECES,)),
    hand=(np.uint8, (PIECES,)),
    board=(np.uint8, (SQUARES + 1,)),
    # The pieces that blasts have taken, each with its square, for taking the moves back.
    fallen_count=np.int64,
    fallen=(np.uint8, (SQUARES, 2)),
)

_rng = Random(0)


def _keys(count: int) -> list[int]:
    return [0, *(_rng.getrandbits(63) for _ in range(count - 1))]


# Zobrist keys, of which those of 0 are 0. Guided searches store them, so new ones are drawn last.
_FIRST_BANK = [[piece and _rng.getrandbits(63) for _ in NAMES] for piece in range(BANK)]
EN_PASSANT_KEYS, RIGHTS_KEYS = np.array(_keys(SQUARES), np.int64), np.array(_keys(16), np.int64)
BLACK_TO_MOVE = _rng.getrandbits(63)
#: By piece and square.
KEYS = np.array(_FIRST_BANK + [_keys(SQUARES + 1)[1:] for _ in range(BANK, PIECES)], np.int64)
#: By the files between the en passant square and the victim, and by piece and number in hand.
VICTIM_KEYS = np.array(_keys(FILES), np.int64)
HAND_KEYS = np.array([_keys(MAX_HELD + 1) for _ in range(PIECES)], np.int64)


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
