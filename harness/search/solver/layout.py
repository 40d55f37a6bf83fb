"""The solver's data, and how it is filled in from the referee's.

Squares are numbered as the referee's are, from a1 = 0 to i10 = 89. A set of squares is two 45-bit
integers, one for each half of the board. A side is 0 (Red) or 1 (Black). A piece is `8 * side + kind`, and
0 is an empty square. A move is `origin << 7 | target`.

The tables are worked out here from the rule book, and not copied from the referee's, so that comparing
the two tests something.
"""

from functools import lru_cache
from itertools import product
from random import Random

import numpy as np

from harness.rules.general.position import Position
from harness.rules.protocol import Side
from harness.rules.stanza.pieces import KING
from harness.rules.stanza.values import Value
from harness.rules.variant import Variant
from harness.rules.xiangqi import NAMES
from harness.search.jit import Record
from harness.search.solver.support import solver_referee

SQUARES, HALF, FILES, RANKS = 90, 45, 9, 10
#: A square off the board that is always empty. It stands in for a gate or a general that does not exist.
NOWHERE = SQUARES

#: Kind 0 stands for the whole army wherever pieces are counted.
ARMY, GENERAL, ADVISOR, ELEPHANT, SOLDIER, HORSE, CHARIOT, CANNON = range(8)
KIND_LETTERS = "*kabpnrc"
LETTERS = KIND_LETTERS.upper() + KIND_LETTERS
SIDES = (Side.RED, Side.BLACK)

#: Results, for the side to move.
LOSS, DRAW, WIN = -1, 0, 1
_RESULTS = {Value.LOSS: LOSS, Value.DRAW: DRAW, Value.WIN: WIN, None: DRAW}

#: Room for the moves of any position: no piece has more than 17.
MAX_MOVES = 17 * SQUARES

RULES = np.dtype(
    [
        # By piece, origin and which of its four gates are blocked: where a piece that does not slide can go.
        ("leaps", np.int64, (16, SQUARES, 16, 2)),
        # By piece: the squares that it may stand on.
        ("region", np.int64, (16, 2)),
        # By attacking side and target: the squares from which any leaper could reach it.
        ("leap_origins", np.int64, (2, SQUARES, 2)),
        # By piece: the count at which its side is extinct, or -1.
        ("floor", np.int64, (16,)),
        ("royal", np.bool_),
        ("flying_general", np.bool_),
        ("must_capture", np.bool_),
        ("extinction_result", np.int64),
        ("checkmate_result", np.int64),
        ("stalemate_result", np.int64),
    ],
    align=True,
)

POSITION = np.dtype(
    [
        ("key", np.int64),
        ("turn", np.int64),
        # By side and half of the board.
        ("occupied", np.int64, (2, 2)),
        # By piece: how many are left.
        ("count", np.int64, (16,)),
        # By side: how many of its counts are at or below their floor.
        ("extinct", np.int64, (2,)),
        # By side: the square of a royal general.
        ("general", np.int64, (2,)),
        ("board", np.uint8, (SQUARES + 1,)),
    ],
    align=True,
)

_rng = Random(0)
#: Zobrist keys, by piece and square. Those of the empty square are 0.
KEYS = np.array([[piece and _rng.getrandbits(63) for _ in range(SQUARES)] for piece in range(16)], np.int64)
BLACK_TO_MOVE = _rng.getrandbits(63)

_STRAIGHT, _DIAGONAL = ((0, 1), (1, 0), (0, -1), (-1, 0)), ((1, 1), (1, -1), (-1, -1), (-1, 1))


def _step(square: int, files: int, ranks: int) -> int:
    file, rank = square % FILES + files, square // FILES + ranks
    return rank * FILES + file if 0 <= file < FILES and 0 <= rank < RANKS else NOWHERE


def _halves(squares: set[int] | frozenset[int]) -> tuple[int, int]:
    bits = sum(1 << square for square in squares)
    return bits & ((1 << HALF) - 1), bits >> HALF


#: By kind and origin: a horse's legs, or an elephant's eyes.
GATES = np.full((8, SQUARES, 4), NOWHERE, np.uint8)
GATES[HORSE] = [[_step(square, *way) for way in _STRAIGHT] for square in range(SQUARES)]
GATES[ELEPHANT] = [[_step(square, *way) for way in _DIAGONAL] for square in range(SQUARES)]


def _line_targets() -> Record:
    """By (is a cannon, place on a line, the line's occupancy): the places reached, whoever stands on them."""
    occupancy = np.arange(1 << RANKS)
    table = np.zeros((2, RANKS, 1 << RANKS), np.uint16)
    for cannon, place, way in product((0, 1), range(RANKS), (1, -1)):
        passed = np.zeros_like(occupancy)
        for at in range(place + way, RANKS if way > 0 else -1, way):
            taken = occupancy >> at & 1
            table[cannon, place] |= (passed == taken * cannon).astype(np.uint16) << at
            passed += taken
    return table


LINES = _line_targets()
#: Five bits laid out along the a file.
SPREAD = np.array(
    [sum((bits >> rank & 1) << FILES * rank for rank in range(5)) for bits in range(32)], np.int64
)
#: By a general's square: its file, its rank and its corners. Only a move from or to these can expose it.
AROUND = np.array(
    [
        _halves(
            {to for to in range(SQUARES) if to % FILES == at % FILES or to // FILES == at // FILES}
            | {_step(at, *way) for way in _DIAGONAL} - {NOWHERE}
        )
        for at in range(SQUARES)
    ],
    np.int64,
)


def _steps_through_gate(piece: int, origin: int, gate: int) -> list[tuple[int, int]]:
    side, kind = divmod(piece, 8)
    (x, y), (dx, dy) = _STRAIGHT[gate], _DIAGONAL[gate]
    crossed = origin // HALF != side
    return {
        GENERAL: [(x, y)],
        ADVISOR: [(dx, dy)],
        ELEPHANT: [(2 * dx, 2 * dy)],
        SOLDIER: [(x, y)] if y == 1 - 2 * side or (crossed and not y) else [],
        HORSE: [(2 * x + y, 2 * y + x), (2 * x - y, 2 * y - x)],
    }.get(kind, [])


@lru_cache(maxsize=8)
def compile_rules(variant: Variant) -> Record:
    referee, rules = solver_referee(variant), np.zeros(1, RULES)[0]
    given = referee.rules
    rules["royal"] = KING in given.letters
    rules["flying_general"], rules["must_capture"] = given.flying_general, given.must_capture
    counted = {
        given.letters.get(kind, kind) for kind in given.extinction_piece_types if given.extinction_value
    }
    for name in ("extinction", "checkmate", "stalemate"):
        rules[f"{name}_result"] = _RESULTS[getattr(given, f"{name}_value")]
    open_gates = [(np.arange(16) >> gate & 1) == 0 for gate in range(4)]
    for piece, letter in enumerate(LETTERS):
        rules["floor"][piece] = given.extinction_piece_count if letter.lower() in counted else -1
        region = referee.movement.region(letter) if piece % 8 != ARMY else frozenset()
        rules["region"][piece] = _halves(region)
        for origin, gate in product(range(SQUARES), range(4)):
            for target in {_step(origin, *way) for way in _steps_through_gate(piece, origin, gate)} & region:
                rules["leaps"][piece, origin, open_gates[gate], target // HALF] |= 1 << target % HALF
                rules["leap_origins"][piece // 8, target, origin // HALF] |= 1 << origin % HALF
    return rules


def compile_position(rules: Record, state: Position) -> Record:
    position = np.zeros(1, POSITION)[0]
    position["turn"] = SIDES.index(state.turn)
    position["key"] = BLACK_TO_MOVE * position["turn"]
    position["general"] = NOWHERE
    for square, letter in enumerate(state.board):
        if (piece := LETTERS.find(letter)) > 0:
            side = piece // 8
            position["board"][square] = piece
            position["key"] ^= KEYS[piece, square]
            position["occupied"][side, square // HALF] |= 1 << square % HALF
            position["count"][[piece, 8 * side + ARMY]] += 1
            if piece % 8 == GENERAL:
                position["general"][side] = square
    position["extinct"] = (position["count"] <= rules["floor"]).reshape(2, 8).sum(axis=1)
    return position


def move_text(move: int) -> str:
    return NAMES[move >> 7] + NAMES[move & 127]
