"""A position as a few integers, for a graph. Each part that can vary is a digit with a radix of its own."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from harness.rules.general.position import Position
from harness.search.core.layout import CHECKS, KINDS, LOSS, PIECES, SQUARES
from harness.search.exact.materials import Materials
from harness.search.records import Record, record

#: The fields are the squares, a place in a hand for each piece, and these.
HAND = SQUARES
EN_PASSANT, VICTIM, RIGHTS, TURN, FIELDS = range(HAND + PIECES, HAND + PIECES + 5)
MAX_WORDS = 16

PACKING = record(
    words=np.int64,
    # By piece: its digit. And the other way round.
    digit=(np.int64, (PIECES,)),
    piece=(np.int64, (PIECES,)),
    **dict.fromkeys(("word", "weight", "radix"), (np.int64, (FIELDS,))),
    # The pieces that can be in a hand, ended by a 0.
    held=(np.int64, (PIECES,)),
    # Of a position's images, the one with the lowest integers stands for all.
    view_count=np.int64,
    swaps=(np.int64, (16,)),
    images=(np.int64, (16, SQUARES)),
)


def packing_for(materials: Materials, states: Sequence[Position]) -> Record:
    """For all that can follow these positions, which have the same walls and the same rights to castle."""
    encoder, symmetries, packing = materials.encoder, materials.symmetries, np.zeros(1, PACKING)[0]
    rules, radix = encoder.rules, packing["radix"]
    pieces = symmetries.kin(
        encoder.pieces[code] for each in states for code in each.board + each.hand if code in encoder.pieces
    )
    views = (
        materials.views(pieces) if _may_use_symmetry(materials, states) else materials.views(frozenset())[:1]
    )
    views = [view for view in views if {piece ^ view.swap for piece in pieces} == pieces]
    packing["view_count"] = len(views)
    packing["swaps"][: len(views)] = [view.swap for view in views]
    packing["images"][: len(views)] = [view.squares for view in views]
    packing["piece"][1 : len(pieces) + 1] = sorted(pieces)
    packing["digit"][sorted(pieces)] = range(1, len(pieces) + 1)
    radix[:], radix[encoder.squares], radix[TURN] = 1, len(pieces) + 1, 2
    radix[[EN_PASSANT, VICTIM]] = (
        SQUARES if rules["passed"][list(pieces)].any() or any(each.en_passant for each in states) else 1
    )
    radix[RIGHTS] = 16 if states[0].castling else 1
    for state in states:
        for piece, most in _hand_limits(materials, state).items():
            radix[[HAND + piece, HAND + (piece ^ KINDS)]] = max(radix[HAND + piece], most + 1)
    held = np.flatnonzero(radix[HAND : HAND + PIECES] > 1)
    packing["held"][: len(held)] = held
    word, weight = 0, 1
    for field, size in enumerate(radix.tolist()):
        word, weight = (word + 1, 1) if weight * size >= 1 << 63 else (word, weight)
        packing["word"][field], packing["weight"][field] = word, weight
        weight *= size
    packing["words"] = word + 1
    return packing


def _may_use_symmetry(materials: Materials, states: Sequence[Position]) -> bool:
    encoder = materials.encoder
    return not states[0].castling and (encoder.position(states[0])["walls"] == encoder.blank()["walls"]).all()


def _hand_limits(materials: Materials, state: Position) -> Counter[int]:
    """By Red's piece: the most that a hand can come to hold."""
    encoder, limits = materials.encoder, Counter({CHECKS: max(state.checks, default=0)})
    recycles = encoder.rules["recycles"]
    for piece in filter(None, map(encoder.pieces.get, state.hand + state.board if recycles else state.hand)):
        forms = encoder.rules["captured_as"][list(materials.symmetries.kin([piece]))] if recycles else [piece]
        limits.update({int(form) & ~KINDS for form in forms})
    return limits


def arrangements(materials: Materials, state: Position) -> float:
    """About how many ways its pieces can stand, in any form and less symmetries. Fewer can be reached."""
    encoder, symmetries, rules = materials.encoder, materials.symmetries, materials.encoder.rules
    squares, given = len(encoder.squares), encoder.referee.rules
    men = Counter(encoder.pieces[code] for code in state.board + state.hand if code in encoder.pieces)
    # A piece whose capture is illegal or ends the game is always on the board.
    is_last = {
        piece: rules["extinction_result"] == LOSS and men[piece] == rules["floor"][piece] + 1 for piece in men
    }
    fixed = {piece for piece in men if rules["is_king"][piece] or is_last[piece]}
    groups: Counter[tuple[frozenset[int], bool]] = Counter()
    for piece, count in men.items():
        base = int(rules["captured_as"][piece]) if rules["recycles"] else piece
        groups[frozenset([piece]) if piece in fixed else symmetries.kin([base]), piece in fixed] += count
    # By the number of pieces on the board: the ways to choose them, less their order.
    ways = np.ones(1)
    for (forms, is_fixed), count in groups.items():
        share = sum(len(symmetries.homes(form)) for form in forms) / squares
        hands = [count - placed + 1 if rules["recycles"] else 1 for placed in range(count + 1)]
        hands = [0] * count + [1] if is_fixed else hands
        ways = np.convolve(
            ways, [hands[placed] * share**placed / math.factorial(placed) for placed in range(count + 1)]
        )
    total = sum(float(each) * math.perm(squares, placed) for placed, each in enumerate(ways))
    if given.enclosing_drop:
        total = min(total, sum(len(men) ** height for height in range(given.ranks + 1)) ** given.files)
    extras = math.prod(left + 1 for left in state.checks)
    return 2 * total * extras / int(packing_for(materials, [state])["view_count"])
