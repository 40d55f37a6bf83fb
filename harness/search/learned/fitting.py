"""Fitting the net to samples, in floating point, by Adam."""

import numpy as np

from harness.rules import Variant, general_referee
from harness.rules.general.symmetry import is_symmetric
from harness.search.core.layout import ARMY, FILES, KINDS, PIECES, SQUARES
from harness.search.jit import approximate
from harness.search.learned.net import held_input, upside_down
from harness.search.learned.selfplay import SAMPLE
from harness.search.learned.weights import (
    EXTRAS,
    HELD_INPUTS,
    HIDDEN,
    INPUT_PIECES,
    ONE,
    SCALES,
    SHAPES,
    WEIGHTS,
    WIDTH,
)
from harness.search.records import Array, Record

BATCH = 256
#: The newest samples that are kept, and how often each is learned from, on average.
WINDOW, REUSE = 600_000, 12
#: No weight leaves this range, so that no integer overflows.
LIMIT = 3.9

#: `shared` is a row for each piece wherever it stands. It speeds learning, and is folded into `first`.
_SHAPES = {**SHAPES, "shared": (INPUT_PIECES, WIDTH)}
PARAMETERS = np.dtype([(name, np.float32, shape) for name, shape in _SHAPES.items()])
_FIRST_ROWS = INPUT_PIECES * SQUARES
_WORK = np.dtype(
    [
        ("sums", np.float32, (2 * WIDTH,)),
        ("active", np.float32, (2 * WIDTH,)),
        ("slope", np.float32, (2 * WIDTH,)),
        ("hidden", np.float32, (HIDDEN,)),
        ("extras", np.float32, (EXTRAS,)),
        # By side and whether it is mirrored: where each square lies in that view.
        ("views", np.int64, (2, 2, SQUARES)),
        # By view: the pieces and squares of one sample.
        ("features", np.int64, (2, SQUARES + PIECES * HELD_INPUTS, 2)),
        ("touched", np.uint8, (INPUT_PIECES, SQUARES)),
    ]
)


@approximate
def _forward(net: Record, work: Record, sample: Record, mirrored: int) -> tuple[float, int]:
    """The mover's expected score, and the number of pieces."""
    count = 0
    for square in range(SQUARES):
        for view in range(2 if sample.board[square] else 0):
            side = sample.turn ^ view
            work.features[view, count, 0] = sample.board[square] ^ KINDS * side
            work.features[view, count, 1] = work.views[side, mirrored, square]
        count += sample.board[square] != 0
    for piece in range(PIECES):
        for number in range(min(sample.hand[piece], HELD_INPUTS)):
            for view in range(2):
                row, square = held_input(piece ^ KINDS * (sample.turn ^ view), number)
                work.features[view, count, 0], work.features[view, count, 1] = row, square
            count += 1
    for view in range(2):
        sums = work.sums[view * WIDTH :]
        for unit in range(WIDTH):
            sums[unit] = net.bias[unit]
        for index in range(count):
            piece = work.features[view, index, 0]
            row, shared = net.first[piece, work.features[view, index, 1]], net.shared[piece]
            for unit in range(WIDTH):
                sums[unit] += row[unit] + shared[unit]
    for unit in range(2 * WIDTH):
        work.active[unit] = min(max(work.sums[unit], np.float32(0)), np.float32(1))
    work.extras[0], work.extras[1], work.extras[2] = 1, sample.lateness / ONE, sample.turn
    output = 0.0
    for unit in range(HIDDEN):
        value, weights = np.float32(0), net.hidden[unit]
        for index in range(2 * WIDTH):
            value += weights[index] * work.active[index]
        for index in range(EXTRAS):
            value += net.extras[unit, index] * work.extras[index]
        work.hidden[unit] = max(value, np.float32(0)) if unit else value
        output += net.output[unit] * work.hidden[unit]
    return 1 / (1 + np.exp(-min(max(output, -30), 30))), count


@approximate
def _backward(net: Record, slopes: Record, work: Record, error: float, count: int) -> None:
    """Add the slopes of the cross-entropy."""
    for index in range(2 * WIDTH):
        work.slope[index] = 0
    for unit in range(HIDDEN):
        slopes.output[unit] += error * work.hidden[unit]
        if unit and work.hidden[unit] <= 0:
            continue
        slope, weights, own = np.float32(error * net.output[unit]), net.hidden[unit], slopes.hidden[unit]
        for index in range(EXTRAS):
            slopes.extras[unit, index] += slope * work.extras[index]
        for index in range(2 * WIDTH):
            own[index] += slope * work.active[index]
            work.slope[index] += slope * weights[index]
    for index in range(2 * WIDTH):
        work.slope[index] *= np.float32((work.sums[index] > 0) & (work.sums[index] < 1))
    for view in range(2):
        below = work.slope[view * WIDTH :]
        for unit in range(WIDTH):
            slopes.bias[unit] += below[unit]
        for index in range(count):
            piece, square = work.features[view, index, 0], work.features[view, index, 1]
            row, shared = slopes.first[piece, square], slopes.shared[piece]
            work.touched[piece, square] = 1
            for unit in range(WIDTH):
                row[unit] += below[unit]
                shared[unit] += below[unit]


@approximate
def _adam(values: Array, slopes: Array, means: Array, squares: Array, rate: float) -> None:
    step, tiny, limit = np.float32(rate), np.float32(1e-12), np.float32(LIMIT)
    for index in range(len(values)):
        slope, slopes[index] = slopes[index] + tiny, 0
        means[index] += np.float32(0.1) * (slope - means[index])
        squares[index] += np.float32(0.005) * (slope * slope - squares[index])
        value = values[index] - step * means[index] / (np.sqrt(squares[index]) + np.float32(1e-3))
        values[index] = min(max(value - np.float32(0.02) * step * value, -limit), limit)


@approximate
def _learn(both: Array, flat: Array, work: Record, samples: Array, picks: Array, rate: float) -> float:
    """`both` is the net and its slopes, and the rows of `flat` are those and Adam's two averages.

    A pick is twice a sample's index, and one more for its mirror image. Returns the summed squared error.
    """
    total = 0.0
    for number in range(len(picks)):
        sample = samples[picks[number] >> 1]
        expected, count = _forward(both[0], work, sample, picks[number] & 1)
        _backward(both[0], both[1], work, expected - sample.target, count)
        total += (expected - sample.target) ** 2
        for row in range(0 if (number + 1) % BATCH else _FIRST_ROWS + 1):
            if row == _FIRST_ROWS or work.touched[row // SQUARES, row % SQUARES]:
                start, end = row * WIDTH, (row + 1) * WIDTH if row < _FIRST_ROWS else flat.shape[1]
                _adam(flat[0, start:end], flat[1, start:end], flat[2, start:end], flat[3, start:end], rate)
                work.touched[row // SQUARES % INPUT_PIECES, row % SQUARES] = 0
    return total


class Learner:
    """A net in training, with the newest samples."""

    def __init__(self, variant: Variant, seed: list[int], weights: bytes | None) -> None:
        self._rng, rules = np.random.default_rng(seed), variant.rules
        self._records = np.zeros(4, PARAMETERS)
        self._flat, self._net = self._records.view(np.float32).reshape(4, -1), self._records[0]
        self._flat[3] = 1e-2
        self._work = np.zeros(1, _WORK)[0]
        rank, file = np.divmod(np.arange(SQUARES), FILES)
        mirror = rank * FILES + (rules.files - 1 - file) % FILES
        mirror = mirror if is_symmetric(general_referee(variant)) else np.arange(SQUARES)
        views = np.arange(SQUARES), upside_down(rules.ranks)
        self._work["views"] = [[view, view[mirror]] for view in views]
        self._has_hands = rules.has_hands or rules.check_counting
        self._samples, self._seen = np.zeros(WINDOW, SAMPLE), 0
        if weights:
            for name, scale in SCALES.items():
                self._net[name] = np.frombuffer(weights, WEIGHTS)[0][name] / scale
            return
        for name, spread in {"shared": 0.03, "hidden": 0.08, "output": 0.2}.items():
            self._net[name] = self._rng.normal(0, spread, _SHAPES[name])
        self._net["bias"] = 0.3

    def learn(self, samples: Array, rate: float) -> float:
        """Take in new samples, and learn from those that are kept. Returns the mean squared error."""
        self._samples[(self._seen + np.arange(len(samples))) % WINDOW] = samples
        self._seen += len(samples)
        # Early games are poor, so only the later ones are used.
        span = min(WINDOW, self._seen, max(self._seen // 2, 30_000))
        count = REUSE * len(samples) // BATCH * BATCH
        picks = (self._seen - 1 - self._rng.integers(max(span, 1), size=count)) % WINDOW
        picks = 2 * picks + self._rng.integers(2, size=count)
        return _learn(self._records, self._flat, self._work, self._samples, picks, rate) / max(count, 1)

    def weights(self) -> bytes:
        weights = np.zeros(1, WEIGHTS)
        for name, scale in SCALES.items():
            values = self._net[name] + (self._net["shared"][:, None] if name == "first" else 0)
            weights[0][name] = np.round(values * scale)
        weights[0]["first"][[ARMY, KINDS + ARMY]] *= self._has_hands
        return weights.tobytes()
