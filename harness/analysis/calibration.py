"""What an engine's scores are worth, judged by how its games have ended.

A centipawn means something else in each variant and to each evaluation, and Fairy-Stockfish multiplies a
net's value by more, the more pieces there are. So the log odds of the mover's score are taken to be its
centipawns times a slope, and the slope to change evenly from an empty board to a full one.
"""

import numpy as np
from scipy.special import expit

from harness.analysis.logistic import Floats, Regression

#: The centipawns for each unit of log odds, until games say otherwise.
USUAL = 250
#: Only so many of the latest scores count. The games behind them are fewer, so each score has this weight.
RECENT, WEIGHT = 30_000, 0.05
#: A score counts as no more than so many times USUAL, and a slope as no less than this.
LARGEST, LEAST_SLOPE = 8, 0.05


class Calibration:
    def __init__(self) -> None:
        self._x, self._results, self._slopes = np.zeros((0, 2)), np.zeros(0), np.ones(2)

    def note(self, centipawns: Floats, fullness: Floats, results: Floats) -> None:
        """`fullness` is the share of the pieces that are left. Only finite scores count."""
        counts = np.isfinite(centipawns)
        columns = _columns(centipawns[counts], fullness[counts])
        self._x = np.concatenate([self._x, columns])[-RECENT:]
        self._results = np.concatenate([self._results, results[counts]])[-RECENT:]
        # Two made-up rows, each worth a few games, hold the slopes near 1 while there are few real ones.
        x, results = np.concatenate([self._x, np.eye(2)]), np.append(self._results, expit([1, 1]))
        weights = np.append(np.full(len(self._x), WEIGHT), [10, 10])
        self._slopes = np.maximum(Regression(x, results, weights).firth_estimate(), LEAST_SLOPE)

    def expected(self, centipawns: Floats, fullness: Floats) -> Floats:
        """The mover's score, from 0 to 1. A mate is an infinite number of centipawns."""
        logits: Floats = np.where(
            np.isinf(centipawns), centipawns, _columns(centipawns, fullness) @ self._slopes
        )
        scores: Floats = expit(logits)
        return scores


def _columns(centipawns: Floats, fullness: Floats) -> Floats:
    scaled: Floats = (centipawns / USUAL).clip(-LARGEST, LARGEST)
    columns: Floats = scaled[:, None] * np.stack([1 - fullness, fullness], axis=1)
    return columns
