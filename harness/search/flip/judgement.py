"""What a bot thinks each of its options is worth. Compiled, since a study makes some 300,000 decisions.

A board is 32 integers: 0 for an empty square, 1 to 7 for the bot's own pieces, in the order of KINDS,
and -1 to -7 for the opponent's. It is always seen with the bot's edge at rank 1.
"""

import numpy as np
from numpy.typing import NDArray

from harness.rules.flip.board import NAMES, paths
from harness.rules.xiangqi import CANNON, KINDS
from harness.search.jit import allocating

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

SQUARES = len(NAMES)
GENERAL_CODE, CANNON_CODE = 1, 1 + KINDS.index(CANNON)
GAME = 10_000
#: By code: nothing, general, advisor, elephant, horse, chariot, cannon, soldier. A general is no material.
MATERIAL = np.array([0, 0, 20, 20, 45, 90, 45, 15])
#: A rough eye rates a threat to the general like one to two chariots, and sees every threat at half its size.
ROUGH_CAP, ROUGH_SHARE = 180, 0.5
#: The options that a deep look follows further.
CANDIDATES = 12
NOWHERE = -1
MAX_MOVES = 128


def _path_table() -> Ints:
    """By piece, origin and direction: the squares that way, ending in NOWHERE. Negative codes wrap round."""
    table = np.full((2 * len(KINDS) + 1, SQUARES, 8, 8), NOWHERE)
    for code, kind in enumerate(KINDS, 1):
        for piece, row in ((kind.upper(), code), (kind, -code)):
            for origin in range(SQUARES):
                for way, path in enumerate(paths(piece, origin)):
                    table[row, origin, way, : len(path)] = path
    return table


PATHS = _path_table()


@allocating
def list_moves(board: Ints, sign: int, only: int) -> Ints:
    """(origin, target) for the side with that sign, or for its piece on `only` alone."""
    moves, count = np.empty((MAX_MOVES, 2), np.int64), 0
    for origin in range(SQUARES):
        piece = board[origin]
        if piece * sign <= 0 or (only != NOWHERE and origin != only):
            continue
        for way in range(8):
            screened = False
            for step in range(8):
                target = PATHS[piece, origin, way, step]
                if target == NOWHERE:
                    break
                met = board[target]
                if met and abs(piece) == CANNON_CODE and not screened:
                    screened = True
                    continue
                if met * sign < 0 or not (met or screened):
                    moves[count, 0], moves[count, 1] = origin, target
                    count += 1
                if met:
                    break
    return moves[:count]


@allocating
def _after(board: Ints, origin: int, target: int) -> Ints:
    after = board.copy()
    after[target], after[origin] = board[origin], 0
    return after


@allocating
def _worth(board: Ints, rough: bool) -> float:
    """The material balance, less the most that the opponent can take."""
    balance = threat = 0
    for piece in board:
        balance += np.sign(piece) * MATERIAL[abs(piece)]
    for _, target in list_moves(board, -1, NOWHERE):
        threat = max(threat, GAME if board[target] == GENERAL_CODE else MATERIAL[board[target]])
    return balance - (ROUGH_SHARE * min(threat, ROUGH_CAP) if rough else threat)


@allocating
def _best_answer(board: Ints, can_flip: bool, enough: float) -> float:
    """The worth of the best move, or of any that reaches `enough`. A flip leaves the board as it is."""
    best = _worth(board, False) if can_flip else -2.0 * GAME
    for origin, target in list_moves(board, 1, NOWHERE):
        if best >= enough:
            break
        best = max(
            best, GAME if board[target] == -GENERAL_CODE else _worth(_after(board, origin, target), False)
        )
    return best


@allocating
def _deep_worth(board: Ints, can_flip: bool) -> float:
    """The worth after the opponent's worst reply and the bot's best answer."""
    worst = _best_answer(board, can_flip, np.inf) if can_flip else 1.5 * GAME
    for origin, target in list_moves(board, -1, NOWHERE):
        if board[target] == GENERAL_CODE:
            return -2.0 * GAME
        worst = min(worst, _best_answer(_after(board, origin, target), can_flip, worst))
    return worst


@allocating
def placements(board: Ints, piece: int, may_strike: bool) -> Ints:
    """(square, where the piece ends the turn) for each way to place it. The two are equal if it stays.

    A quiet step is left out, since it ends where the piece could have been placed outright.
    """
    options, count = np.empty((SQUARES * 9, 2), np.int64), 0
    for square in range(SQUARES):
        if board[square]:
            continue
        options[count, 0] = options[count, 1] = square
        count += 1
        if piece > 0 and may_strike:
            placed = board.copy()
            placed[square] = piece
            for _, target in list_moves(placed, 1, square):
                if board[target]:
                    options[count, 0], options[count, 1] = square, target
                    count += 1
    return options[:count]


@allocating
def judge(board: Ints, piece: int, options: Ints, rough: bool, deep: bool, can_flip: bool) -> Floats:
    """The worth of each (origin, target). `piece`, unless it is 0, is first placed on the origin.

    A deep look rates the best few again, and rules the others out.
    """
    boards, worths = np.empty((len(options), SQUARES), np.int64), np.empty(len(options))
    for index, (origin, target) in enumerate(options):
        boards[index] = board
        boards[index, origin], boards[index, target] = 0, piece if piece else board[origin]
        worths[index] = 2.0 * GAME if board[target] == -GENERAL_CODE else _worth(boards[index], rough)
    if deep and len(options) and worths.max() < GAME:
        deeper = np.full(len(options), -np.inf)
        for _ in range(min(CANDIDATES, len(options))):
            best = worths.argmax()
            deeper[best], worths[best] = _deep_worth(boards[best], can_flip), -np.inf
        return deeper
    return worths
