"""The values that a net should learn for the positions of a game."""

import numpy as np

from harness.search.jit import compiled
from harness.search.learned.samples import UNSEARCHED
from harness.search.records import Array

#: A position's target takes this share from the next one's, and the rest from its own search: TD(λ).
LAMBDA = 0.65
#: This share of a target is the game's result, which fades by so much a ply. Without it, the side with more
#: moves to choose from gains a little at each search by the net's errors, and a long ending seems won.
RESULT_SHARE, RESULT_DISCOUNT = 0.2, 0.997
#: A random move that loses this much voids the result for the positions before it.
BLUNDER = 0.1
#: A score counts for this much a ply earlier, so that a quick win is better than a slow one.
DISCOUNT = 0.99
#: A net that guides proofs learns their size instead. A ply costs the one share of a win, and a choice of the
#: loser's the other, times the logarithm of its moves.
PLY_COST, CHOICE_COST = 0.001, 0.012


@compiled
def set_targets(samples: Array, result: int, for_proofs: bool) -> None:
    """In place of the searches' scores. `result` is for the side to move after the last sample."""
    value = ending = float(result)
    for ply in range(len(samples) - 1, -1, -1):
        sample = samples[ply]
        own, value, ending = 2.0 * sample.target - 1, -value, -ending
        if sample.was_random and own - value > 2 * BLUNDER:
            ending = own
        share = 0 if sample.was_random else 1 if sample.target == UNSEARCHED else LAMBDA
        value = share * value + (1 - share) * own
        kept = 1 - PLY_COST - CHOICE_COST * np.log(float(sample.moves)) * (value < 0)
        value *= kept if for_proofs else DISCOUNT
        ending *= kept if for_proofs else RESULT_DISCOUNT
        sample.target = (1 + value + RESULT_SHARE * (ending - value)) / 2
