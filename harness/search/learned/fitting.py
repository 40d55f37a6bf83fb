"""Fitting a net to samples, in floating point, by Adam. It serves the learned player's net and the engine's.

The first layer has a row for each input, and after those a row for each group of inputs, which is added
with each of its members. That speeds learning, and is folded into the members at the end. A row's last number
is its direct weight. The rest of the net is one record. All is kept four times: see VALUE.
"""

import numpy as np

from harness.search.core.layout import PIECES, SQUARES
from harness.search.jit import approximate
from harness.search.learned.samples import SAMPLE, UNSEEN, Design, Parameters
from harness.search.learned.weights import EXTRAS, HIDDEN, ONE, SHAPES, WIDTH
from harness.search.records import Array, Record, record

BATCH = 256
#: The newest samples that are kept.
WINDOW = 600_000
#: In a step, a weight loses this share of itself, times the learning rate.
DECAY = 0.02
#: A weight, its slope in this batch, and Adam's two averages of its slopes.
VALUE, SLOPE, MEAN, SQUARE = range(4)
#: A direct weight counts so many times, since a piece may be worth more than the limit of a weight.
DIRECT_GAIN = 2

MOST_HELD = 32
_ROW = WIDTH + 1
_TOP = np.dtype([(name, np.float32, shape) for name, shape in SHAPES.items() if name != "first"])
_WORK = record(
    # The `Design`.
    on_board=(np.int32, (2, 2, PIECES, SQUARES)),
    in_hand=(np.int32, (2, PIECES, MOST_HELD)),
    floors=(np.float32, (HIDDEN,)),
    ceilings=(np.float32, (HIDDEN,)),
    limit=np.float32,
    input_decay=np.float32,
    has_extras=np.bool_,
    direct_gain=np.float32,
    # For one sample. The mover's view comes first.
    inputs=(np.int32, (2, SQUARES + PIECES * MOST_HELD)),
    sums=(np.float32, (2 * WIDTH,)),
    active=(np.float32, (2 * WIDTH,)),
    slope=(np.float32, (2 * WIDTH,)),
    hidden=(np.float32, (HIDDEN,)),
    extras=(np.float32, (EXTRAS,)),
)


@approximate
def _list_inputs(work: Record, sample: Record, mirrored: int) -> int:
    """Returns how many each view has."""
    count, turn = 0, sample.turn
    for square in range(SQUARES):
        if sample.board[square]:
            for view in range(2):
                work.inputs[view, count] = work.on_board[turn ^ view, mirrored, sample.board[square], square]
            count += 1
    for piece in range(PIECES):
        for number in range(min(sample.hand[piece], MOST_HELD)):
            for view in range(2):
                work.inputs[view, count] = work.in_hand[turn ^ view, piece, number]
            count += work.inputs[0, count] != UNSEEN and work.inputs[1, count] != UNSEEN
    work.extras[0], work.extras[1] = 1, work.has_extras * sample.lateness / ONE
    work.extras[2] = work.has_extras * turn
    return count


@approximate
def _forward(rows: Array, shared: Array, top: Record, work: Record, count: int) -> float:
    """The mover's expected score. `shared` is the row of each input's group."""
    output = 0.0
    for view in range(2):
        sums = work.sums[view * WIDTH :]
        for unit in range(WIDTH):
            sums[unit] = top.bias[unit]
        for index in range(count):
            own, group = rows[work.inputs[view, index]], rows[shared[work.inputs[view, index]]]
            for unit in range(WIDTH):
                sums[unit] += own[unit] + group[unit]
            output += (own[WIDTH] + group[WIDTH]) * work.direct_gain * (0.5 - view)
    for unit in range(2 * WIDTH):
        work.active[unit] = min(max(work.sums[unit], np.float32(0)), np.float32(1))
    for unit in range(HIDDEN):
        value, weights = np.float32(0), top.hidden[unit]
        for index in range(2 * WIDTH):
            value += weights[index] * work.active[index]
        for index in range(EXTRAS):
            value += top.extras[unit, index] * work.extras[index]
        work.hidden[unit] = min(max(value, work.floors[unit]), work.ceilings[unit])
        output += top.output[unit] * work.hidden[unit]
    return float(1 / (1 + np.exp(-min(max(output, -30), 30))))


@approximate
def _backward_in_top(top: Record, slopes: Record, work: Record, error: float) -> None:
    """Add the slopes of the cross-entropy, and leave in `work` those of the first layer's sums."""
    for index in range(2 * WIDTH):
        work.slope[index] = 0
    for unit in range(HIDDEN):
        slopes.output[unit] += error * work.hidden[unit]
        if not work.floors[unit] < work.hidden[unit] < work.ceilings[unit]:
            continue
        slope, weights, own = np.float32(error * top.output[unit]), top.hidden[unit], slopes.hidden[unit]
        for index in range(EXTRAS):
            slopes.extras[unit, index] += slope * work.extras[index]
        for index in range(2 * WIDTH):
            own[index] += slope * work.active[index]
            work.slope[index] += slope * weights[index]
    for index in range(2 * WIDTH):
        work.slope[index] *= np.float32((work.sums[index] > 0) & (work.sums[index] < 1))
    for unit in range(WIDTH):
        slopes.bias[unit] += work.slope[unit] + work.slope[WIDTH + unit]


@approximate
def _backward_in_rows(slopes: Array, shared: Array, work: Record, error: float, count: int) -> None:
    for view in range(2):
        below, direct = work.slope[view * WIDTH :], np.float32(error * work.direct_gain * (0.5 - view))
        for index in range(count):
            own, group = slopes[work.inputs[view, index]], slopes[shared[work.inputs[view, index]]]
            for unit in range(WIDTH):
                own[unit] += below[unit]
                group[unit] += below[unit]
            own[WIDTH] += direct
            group[WIDTH] += direct


@approximate
def _adam(
    values: Array, slopes: Array, means: Array, squares: Array, rate: float, decay: float, limit: float
) -> None:
    step, tiny, most, loss = np.float32(rate), np.float32(1e-12), np.float32(limit), np.float32(rate * decay)
    for index in range(len(values)):
        slope, slopes[index] = slopes[index] + tiny, 0
        means[index] += np.float32(0.1) * (slope - means[index])
        squares[index] += np.float32(0.005) * (slope * slope - squares[index])
        value = values[index] - step * means[index] / (np.sqrt(squares[index]) + np.float32(1e-3))
        values[index] = min(max(value - loss * value, -most), most)


@approximate
def _learn(
    rows: Array,
    shared: Array,
    touched: Array,
    tops: Array,
    flat: Array,
    work: Record,
    samples: Array,
    picks: Array,
    rate: float,
) -> float:
    """`flat` is `tops` as plain numbers. Returns the summed squared error.

    A pick is twice a sample's index, and one more for its mirror image.
    """
    total = 0.0
    for number in range(len(picks)):
        sample = samples[picks[number] >> 1]
        count = _list_inputs(work, sample, picks[number] & 1)
        error = _forward(rows[VALUE], shared, tops[VALUE], work, count) - sample.target
        _backward_in_top(tops[VALUE], tops[SLOPE], work, error)
        _backward_in_rows(rows[SLOPE], shared, work, error, count)
        total += error**2
        for index in range(count):
            touched[work.inputs[0, index]] = touched[work.inputs[1, index]] = True
        if (number + 1) % BATCH:
            continue
        _adam(flat[VALUE], flat[SLOPE], flat[MEAN], flat[SQUARE], rate, DECAY, work.limit)
        for row in range(len(touched)):
            if touched[row]:
                decay = work.input_decay if row < len(shared) else DECAY
                _adam(
                    rows[VALUE, row],
                    rows[SLOPE, row],
                    rows[MEAN, row],
                    rows[SQUARE, row],
                    rate,
                    decay,
                    work.limit,
                )
                touched[row] = row >= len(shared)
    return total


class Learner:
    """A net in training, with the newest samples. Without `start`, it begins with random weights."""

    def __init__(self, design: Design, seed: list[int], start: Parameters | None) -> None:
        self._rng, inputs = np.random.default_rng(seed), len(design.groups)
        self._reuse = design.reuse
        self._shared, self._work = inputs + design.groups, _work_for(design)
        self._rows = np.zeros((4, self._shared.max() + 1, _ROW), np.float32)
        self._touched = np.arange(self._rows.shape[1]) >= inputs
        self._tops = np.zeros(4, _TOP)
        self._flat = self._tops.view(np.float32).reshape(4, -1)
        self._rows[SQUARE] = self._flat[SQUARE] = 1e-2
        self._samples, self._seen = np.zeros(WINDOW, SAMPLE), 0
        rows, top = self._rows[VALUE], self._tops[VALUE]
        if start:
            rows[:inputs, :WIDTH], rows[:inputs, WIDTH] = start["first"], start["direct"] / DIRECT_GAIN
            for name in _TOP.names or ():
                top[name] = start[name]
            return
        rows[inputs:, :WIDTH] = self._rng.normal(0, 0.03, (len(rows) - inputs, WIDTH))
        for name, spread in {"hidden": 0.08, "output": 0.2}.items():
            top[name] = self._rng.normal(0, spread, SHAPES[name])
        top["bias"] = 0.3

    def remember(self, samples: Array) -> None:
        self._samples[(self._seen + np.arange(len(samples))) % WINDOW] = samples
        self._seen += len(samples)

    def learn(self, samples: Array, rate: float) -> float:
        """Take in new samples, and learn from those that are kept. Returns the mean squared error."""
        self.remember(samples)
        # Early games are poor, so only the later ones are used.
        span = min(WINDOW, self._seen, max(self._seen // 2, 30_000))
        count = self._reuse * len(samples) // BATCH * BATCH
        picks = (self._seen - 1 - self._rng.integers(max(span, 1), size=count)) % WINDOW
        picks = 2 * picks + self._rng.integers(2, size=count)
        net = self._rows, self._shared, self._touched, self._tops, self._flat
        return _learn(*net, self._work, self._samples, picks, rate) / max(count, 1)

    def parameters(self) -> Parameters:
        rows = self._rows[VALUE, : len(self._shared)] + self._rows[VALUE, self._shared]
        top = {name: self._tops[VALUE][name].copy() for name in _TOP.names or ()}
        return {"first": rows[:, :WIDTH], "direct": rows[:, WIDTH] * self._work["direct_gain"], **top}


def _work_for(design: Design) -> Record:
    work = np.zeros(1, _WORK)[0]
    for name in ("on_board", "floors", "ceilings", "limit", "input_decay", "has_extras"):
        work[name] = getattr(design, name)
    work["in_hand"] = UNSEEN
    work["in_hand"][..., : design.in_hand.shape[-1]] = design.in_hand[..., :MOST_HELD]
    work["direct_gain"] = DIRECT_GAIN * design.has_direct
    return work
