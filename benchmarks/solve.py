"""`harness solve` as a whole command, with its code compiled: python -m benchmarks.solve ending|dobutsu

Dobutsu's published figures are from Tetsuro Tanaka, "An Analysis of a Board Game 'Doubutsu Shogi'" (2009).
"""

import os
import resource
import sys
from tempfile import TemporaryDirectory

from benchmarks.common import harness, report, timed
from harness.workers.compiling import compile_graph, compile_tables

#: Of the reachable positions, those in which the mover can take the lion, and those lost to a lion's arrival.
REACHABLE, WON_AT_ONCE, LOST = 246_803_167, 140_298_614, 7_018_985


def ending() -> bool:
    compile_tables()
    result, seconds = timed(lambda: harness("solve", "--variant", "chess", "--ending", "KQvKR", "--jobs", 2))
    print(f"The longest win has {result['endings'][0]['longest_red_win']['plies']} plies.")
    return report("seconds for KQvKR and all that it leads to", seconds, at_most=60)


def dobutsu() -> bool:
    compile_graph()
    result, seconds = timed(lambda: harness("solve", "--variant", "dobutsu", "--memory", "7.5G", "--jobs", 2))
    ours, theirs = result["graph_positions"], REACHABLE - WON_AT_ONCE - LOST
    print(f"{result['value']} wins in {result['plies']} plies, {result['basis']}")
    print(*(f"  {each['move']}: {each['value']} in {each['plies']}" for each in result["moves"]), sep="\n")
    print(f"{ours:,} positions in the graph, and {theirs:,} published that are not decided at once")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
    met = [report("minutes", seconds / 60, at_most=30), report("GB", peak, at_most=8)]
    return all(met) and result["value"] == "black"


if __name__ == "__main__":
    chosen = {"ending": ending, "dobutsu": dobutsu}[sys.argv[1]]
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.pop("HARNESS_TABLES", None)
        sys.exit(not chosen())
