"""From the engine's games to samples with their targets."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from harness.analysis.calibration import Calibration
from harness.search.learned.samples import SAMPLE, UNSEARCHED
from harness.search.learned.targets import set_targets
from harness.search.nnue.lessons import Lesson
from harness.search.records import Array


class Teacher:
    """It finds out, for each player by name, what its centipawns are worth."""

    def __init__(self) -> None:
        self._calibrations = defaultdict[str, Calibration](Calibration)

    def samples(self, lessons: Sequence[Lesson]) -> Array:
        if not (lessons := [each for each in lessons if len(each.samples)]):
            return np.zeros(0, SAMPLE)
        samples = np.concatenate([each.samples for each in lessons], dtype=SAMPLE)
        samples["target"] = self._expected(lessons)
        ends = np.cumsum([len(each.samples) for each in lessons])
        for each, own in zip(lessons, np.split(samples, ends[:-1]), strict=True):
            set_targets(own, each.result, False)
        quiet: Array = samples[samples["is_quiet"]]
        return quiet

    def _expected(self, lessons: Sequence[Lesson]) -> Array:
        """Each mover's score by its own search."""
        centipawns = np.concatenate([each.centipawns for each in lessons])
        fullness = np.concatenate([each.fullness for each in lessons])
        results = np.concatenate([each.results for each in lessons])
        movers = np.concatenate([np.array(each.players)[each.samples["turn"]] for each in lessons])
        expected = np.full(len(movers), float(UNSEARCHED))
        for player in np.unique(movers):
            own, calibration = (movers == player) & ~np.isnan(centipawns), self._calibrations[player]
            calibration.note(centipawns[own], fullness[own], results[own])
            expected[own] = calibration.expected(centipawns[own], fullness[own])
        return expected
