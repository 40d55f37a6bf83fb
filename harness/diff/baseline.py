"""A build beside an earlier one: their counts of lines, their searches and their speed."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, stdev

from harness.diff.build import SEARCH_NODES, Build
from harness.diff.checks.check import Tally
from harness.diff.probe import Probe
from harness.engine.agreement import Disagreement

PERFT_DEPTH = 3
#: With more moves than this, a position's perft goes one ply less deep.
_WIDE = 60
SPEED_POSITIONS, SPEED_NODES = 16, 10_000


@dataclass
class Rivalry(Tally):
    """In how many positions the two builds were compared, and differed."""

    perfts: int = 0
    perfts_differing: int = 0
    searches: int = 0
    searches_differing: int = 0
    #: The first position in which they search differently.
    example: str = ""

    def compare_searches(self, probe: Probe, builds: Sequence[Build]) -> None:
        """They are identical if every line of every iteration has the same score and the same moves."""
        new, old = (build.thoughts(probe.history, SEARCH_NODES) for build in builds)
        self.add(Rivalry(searches=1))
        if new != old:
            self.add(Rivalry(searches_differing=1, example=str(replace(probe.history, name=""))))


def perft_depth(probe: Probe) -> int:
    width = len(probe.moves)
    return PERFT_DEPTH if width <= _WIDE else 2 if width <= _WIDE**1.5 else 1


def where_they_part(probe: Probe, builds: Sequence[Build], depth: int) -> Disagreement | None:
    """Any difference in perft. Where the engine referees, it is followed down to different moves."""
    new, old = (build.perft(probe, depth) for build in builds)
    if new == old:
        return None
    move = next((move for move in probe.moves if new.get(move) != old.get(move)), "")
    goes_deeper = move and new.keys() == old.keys() and depth > 1 and probe.variant.missing_keys
    if goes_deeper and (deeper := where_they_part(probe.after(move), builds, depth - 1)):
        return deeper
    rule = "Where the engine referees, the moves must be the baseline's."
    return replace(
        probe.disagreement("perft", rule, f"Perft {depth} differs."),
        names=("the baseline", "the engine"),
        only_referee=tuple(sorted(old.keys() - new.keys())),
        only_engine=tuple(sorted(new.keys() - old.keys())),
    )


@dataclass(frozen=True)
class Speed:
    """The build's nodes a second, as a multiple of the baseline's, with a 95% interval."""

    ratio: float
    low: float
    high: float


def speed_of(ratios: Sequence[float]) -> Speed | None:
    """Student's interval for the mean of the logarithms."""
    from scipy.special import stdtrit  # It is slow to import.

    if len(logs := list(map(math.log, ratios))) < 2:
        return None
    margin = float(stdtrit(len(logs) - 1, 0.975)) * stdev(logs) / math.sqrt(len(logs))
    return Speed(*(math.exp(fmean(logs) + offset) for offset in (0, -margin, margin)))


def timed_ratios(probes: Sequence[Probe], new: Build, old: Build) -> Iterator[float]:
    """Each position is searched by one build, twice by the other, and by the first again, to cancel drift."""
    for number, probe in enumerate([each for each in probes if not each.outcome][:SPEED_POSITIONS]):
        seconds = {new: 0.0, old: 0.0}
        for build in (new, old, old, new) if number % 2 else (old, new, new, old):
            build.engine.get_ready(fresh_process=False)
            started = time.perf_counter()
            search = build.engine.search(probe.last(0), SPEED_NODES, keep_hash=True)
            seconds[build] += time.perf_counter() - started
            if not (search.score or "").startswith("cp"):  # It may have stopped before using its nodes.
                break
        else:
            yield seconds[old] / seconds[new]
