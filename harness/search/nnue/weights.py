"""Our net in the integers of Fairy-Stockfish's, the value that those give, and the file that it loads.

The engine's net is HalfKAv2: 512 units for each view, then 16, 32 and 1. Ours has 128, 16 and 1, and lies
within it. Every fourth unit of the 512 is used, so that no sum of the engine's vector instructions saturates.
Each of the 16 passes unchanged into two of the 32, which share its output weight. The eight stacks of layers,
and the eight piece-square values of an input, are all alike.
"""

import struct
from collections.abc import Iterator

import numpy as np

from harness.search.learned.samples import UNSEEN, Design, Parameters
from harness.search.learned.weights import EXTRAS, HIDDEN, WIDTH
from harness.search.nnue.inputs import STACKS, NnueInputs
from harness.search.records import Array, Record

VERSION = 0x7AF32F20
#: By these the engine knows the first layer, and a stack of the others.
FIRST_HASH, STACK_HASH = 0x5F2348B8, 0x633376CA
ENGINE_WIDTH = 512
_SPREAD = ENGINE_WIDTH // WIDTH
#: The integers that stand for 1: in what a unit puts out, and in a hidden weight.
ONE, WEIGHT_ONE = 127, 64
#: The engine's value is the output over OUTPUT_ONE, and it prints a value of PAWN as 100 centipawns.
OUTPUT_ONE, PAWN = 16, 208
#: The value for each unit of log odds. The search prunes by fixed margins, and played better the larger this
#: was. Any more, and an output weight could overflow its two bytes.
VALUE_ONE = 1000
SCALES = {
    "first": ONE,
    "direct": VALUE_ONE * OUTPUT_ONE,
    "bias": ONE,
    "hidden": WEIGHT_ONE,
    "hidden_bias": ONE * WEIGHT_ONE,
    "output": VALUE_ONE * OUTPUT_ONE / ONE,
}
_STACK = np.dtype(
    [
        ("hash", "<u4"),
        ("hidden_bias", "<i4", (HIDDEN,)),
        ("hidden", "i1", (HIDDEN, 2 * ENGINE_WIDTH)),
        ("second_bias", "<i4", (2 * HIDDEN,)),
        # A row is padded to 32.
        ("second", "i1", (2 * HIDDEN, 32)),
        ("output_bias", "<i4"),
        ("output", "i1", (2 * HIDDEN,)),
    ]
)


def weights_type(inputs: NnueInputs) -> np.dtype[np.void]:
    """How our net is stored and sent to workers."""
    return np.dtype(
        [
            ("first", "<i2", (inputs.rows, WIDTH)),
            ("direct", "<i4", (inputs.rows,)),
            ("bias", "<i2", (WIDTH,)),
            ("hidden", "i1", (HIDDEN, 2 * WIDTH)),
            ("hidden_bias", "<i4", (HIDDEN,)),
            ("output", "<i2", (HIDDEN,)),
        ]
    )


def nnue_weights(parameters: Parameters, inputs: NnueInputs) -> bytes:
    weights, given = (
        np.zeros(1, weights_type(inputs)),
        parameters | {"hidden_bias": parameters["extras"][:, 0]},
    )
    for name, scale in SCALES.items():
        weights[0][name] = np.round(given[name] * scale)
    return weights.tobytes()


def nnue_parameters(weights: bytes, inputs: NnueInputs) -> Parameters:
    net = np.frombuffer(weights, weights_type(inputs))[0]
    parameters = {name: net[name] / scale for name, scale in SCALES.items()}
    return parameters | {"extras": np.pad(parameters["hidden_bias"][:, None], [(0, 0), (0, EXTRAS - 1)])}


def random_weights(inputs: NnueInputs, seed: int) -> bytes:
    """For tests of the engine. Each input bears on the value."""
    rng, weights = np.random.default_rng(seed), np.zeros(1, weights_type(inputs))
    limits = {"first": 20, "direct": 2000, "bias": 60, "hidden": 12, "hidden_bias": 4000, "output": 60}
    for name, limit in limits.items():
        weights[name] = rng.integers(-limit, limit, weights[name].shape)
    return weights.tobytes()


def centipawns(weights: bytes, inputs: NnueInputs, samples: Array) -> list[float]:
    """What the net makes of each sample, for the side to move."""
    net, design = np.frombuffer(weights, weights_type(inputs))[0], inputs.design()
    return [_value(net, design, sample) * 100 / PAWN for sample in samples]


def _value(net: Record, design: Design, sample: Record) -> float:
    views = [_rows(design, sample, side) for side in (sample["turn"], 1 - sample["turn"])]
    sums = np.concatenate([net["bias"] + net["first"][rows].sum(axis=0) for rows in views])
    hidden = (net["hidden"] @ sums.clip(0, ONE) + net["hidden_bias"]) // WEIGHT_ONE
    own, others = (net["direct"][rows].sum() for rows in views)
    return float(net["output"] @ hidden.clip(0, ONE) + (own - others) / 2) / OUTPUT_ONE


def _rows(design: Design, sample: Record, side: int) -> Array:
    squares = np.flatnonzero(sample["board"])
    held = design.in_hand[side][np.arange(design.in_hand.shape[-1]) < sample["hand"][:, None]]
    return np.append(design.on_board[side, 0, sample["board"][squares], squares], held[held != UNSEEN])


def file_size(inputs: NnueInputs) -> int:
    """In bytes, but for its head."""
    return inputs.count * (2 * ENGINE_WIDTH + 4 * STACKS) + STACKS * _STACK.itemsize


def file_parts(weights: bytes, inputs: NnueInputs, description: str) -> Iterator[bytes]:
    """The file's content, a few megabytes at a time."""
    net, text = np.frombuffer(weights, weights_type(inputs))[0], description.encode()
    yield struct.pack("<III", VERSION, FIRST_HASH ^ STACK_HASH, len(text)) + text
    yield struct.pack("<I", FIRST_HASH) + _spread(net["bias"]).tobytes()
    first, direct = _spread(net["first"]), net["direct"][:, None].repeat(STACKS, axis=1)
    for table in (first, direct):
        yield from (table[rows].tobytes() for rows in inputs.engine_rows())
    stack = np.zeros(1, _STACK)[0]
    stack["hash"], stack["hidden_bias"], stack["hidden"] = (
        STACK_HASH,
        net["hidden_bias"],
        _spread(net["hidden"]),
    )
    stack["second"][:, :HIDDEN] = WEIGHT_ONE * np.tile(np.eye(HIDDEN), (2, 1))
    stack["output"] = np.append(net["output"] // 2, net["output"] - net["output"] // 2)
    yield stack.tobytes() * STACKS


def _spread(units: Array) -> Array:
    wide = np.zeros((*units.shape[:-1], _SPREAD * units.shape[-1]), units.dtype)
    wide[..., ::_SPREAD] = units
    return wide
