"""The harness's share of a survey's CPU time, and a survey at its defaults: python -m benchmarks.survey"""

import resource
import sys
from tempfile import TemporaryDirectory

from benchmarks.common import harness, report, timed
from harness import api


def cpu_seconds(who: int) -> float:
    usage = resource.getrusage(who)
    return usage.ru_utime + usage.ru_stime


def own_share(folder: str) -> float:
    """With one job, all of the harness's work is in this process, and its children are the engines."""
    api.survey(["antixiangqi", "chess"], nodes="10k", jobs=1, out=folder)
    own, engines = cpu_seconds(resource.RUSAGE_SELF), cpu_seconds(resource.RUSAGE_CHILDREN)
    print(f"the harness {own:.1f} s, the engines {engines:.1f} s")
    return own / (own + engines)


if __name__ == "__main__":
    with TemporaryDirectory() as one, TemporaryDirectory() as two:
        met = report("the harness's share of the CPU time", own_share(one), at_most=0.15)
        seconds = timed(lambda: harness("survey", "antixiangqi", "chess", "--out", two))[1]
    sys.exit(not (report("minutes for two variants", seconds / 60, at_most=5) and met))
