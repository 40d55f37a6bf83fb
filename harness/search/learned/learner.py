"""The learned player's net in training: how the fitting sees it, and its weights in integers and back."""

import numpy as np

from harness.rules import Variant, general_referee
from harness.rules.general.symmetry import is_symmetric
from harness.search.core.layout import ARMY, FILES, KINDS, PIECES, SQUARES
from harness.search.learned.fitting import DECAY, Learner
from harness.search.learned.net import upside_down
from harness.search.learned.samples import Design, Parameters
from harness.search.learned.weights import HELD_INPUTS, HIDDEN, INPUT_PIECES, SCALES, SHAPES, WEIGHTS, WIDTH

LIMIT, REUSE = 3.9, 12


class PlayerLearner(Learner):
    def __init__(self, variant: Variant, seed: list[int], weights: bytes | None) -> None:
        super().__init__(_design(variant), seed, _parameters(weights) if weights else None)
        self._variant = variant

    def weights(self) -> bytes:
        weights, parameters, rules = np.zeros(1, WEIGHTS), self.parameters(), self._variant.rules
        for name, scale in SCALES.items():
            weights[0][name] = np.round(parameters[name] * scale).reshape(SHAPES[name])
        weights[0]["first"][[ARMY, KINDS + ARMY]] *= rules.has_hands or rules.check_counting
        return weights.tobytes()


def _design(variant: Variant) -> Design:
    rank, file = np.divmod(np.arange(SQUARES), FILES)
    mirror = rank * FILES + (variant.rules.files - 1 - file) % FILES
    mirror = mirror if is_symmetric(general_referee(variant)) else np.arange(SQUARES)
    squares = np.array(
        [[view, view[mirror]] for view in (np.arange(SQUARES), upside_down(variant.rules.ranks))]
    )
    pieces = np.array([np.arange(PIECES), np.arange(PIECES) ^ KINDS])
    first_held = (pieces & KINDS) * SQUARES + pieces % KINDS * HELD_INPUTS + 1
    is_linear = np.arange(HIDDEN) == 0
    return Design(
        on_board=pieces[:, None, :, None] % INPUT_PIECES * SQUARES + squares[:, :, None, :],
        in_hand=first_held[..., None] + np.arange(HELD_INPUTS),
        groups=np.arange(INPUT_PIECES * SQUARES) // SQUARES,
        floors=np.where(is_linear, np.finfo(np.float32).min, 0),
        ceilings=np.full(HIDDEN, np.finfo(np.float32).max),
        limit=LIMIT,
        reuse=REUSE,
        input_decay=DECAY,
        has_extras=True,
        has_direct=False,
    )


def _parameters(weights: bytes) -> Parameters:
    stored = np.frombuffer(weights, WEIGHTS)[0]
    parameters = {name: stored[name] / scale for name, scale in SCALES.items()}
    first = parameters["first"].reshape(-1, WIDTH)
    return parameters | {"first": first, "direct": np.zeros(len(first))}
