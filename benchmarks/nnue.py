"""Train a net for the engine, and play it against the classical evaluation at equal nodes and equal time.

    python -m benchmarks.nnue antichess --out /tmp/nets
    python -m benchmarks.nnue chess,antichess,crazyhouse,xiangqi --evaluations 1000

The matches are `harness match`, whose openings come from another stream than those of training. Equal time
is played by a build with vector instructions, which is compiled here from pyffish's source.
"""

import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from benchmarks.common import harness, report
from benchmarks.mutation.build import DEFINES, engine_source
from harness.engine.spec import EngineSpec
from harness.experiments.setup import Setup
from harness.players.nets import Net
from harness.players.nnue import SMALL_TABLE, TOLERANCE, TrainedEngine, largest_difference
from harness.players.processes import engines_kept
from harness.rules import Variant, load_variant
from harness.search.nnue.inputs import nnue_inputs
from harness.search.nnue.weights import random_weights

VECTORS = ("USE_AVX2", "USE_SSE41", "USE_SSSE3", "USE_SSE2", "USE_POPCNT")
GIGABYTE = 10**9


def native_build(folder: Path) -> Path:
    if not (binary := folder / "native").exists():
        with TemporaryDirectory() as scratch:
            for name, text in engine_source(folder).items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_text(text)
            flags = ["-std=c++17", "-O3", "-w", "-pthread", "-mavx2", "-mpopcnt"]
            flags += [f"-D{name}" for name in (*DEFINES, *VECTORS)]
            subprocess.run(["g++", *flags, *Path(scratch).rglob("*.cpp"), "-o", binary], check=True)
    return binary


def same_evaluations(variant: Variant, positions: int, builds: dict[str, EngineSpec]) -> bool:
    net, met = Net(random_weights(nnue_inputs(variant), seed=1)), []
    for name, spec in builds.items():
        engine = replace(Setup(spec).vetted_engine(variant), settings=SMALL_TABLE)
        with engines_kept():
            gap, compared = largest_difference(TrainedEngine.of(engine, net), variant, positions)
        label = f"{variant.name}, {name}: largest difference on {compared:,} positions, in centipawns"
        met.append(report(label, gap, at_most=TOLERANCE))
    return all(met)


def trained(arguments: list[str]) -> tuple[str | None, bool]:
    """The file, and whether all processes together have kept within the memory."""
    command = [sys.executable, "-m", "harness", "train", "--nnue", "--json", "--jobs", "2", *arguments]
    process, started = psutil.Popen(command, stdout=subprocess.PIPE), time.monotonic()
    peak, seconds = 0, dict[int, float]()
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
            seconds |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
        except psutil.Error:
            continue
        time.sleep(0.5)
    result = json.loads(process.stdout.read())
    minutes, cpu = (time.monotonic() - started) / 60, sum(seconds.values()) / 60
    print(f"{result['games']:,} games, {result['positions']:,} positions")
    print(f"{minutes:.1f} minutes, and {cpu:.1f} of CPU time")
    return result["nnue"], report("peak memory, GB", peak / GIGABYTE, at_most=2)


def score(rules: list[str], limit: str, net: str, *more: object) -> float:
    players = f"engine:{limit},name=net,option.EvalFile={net}", f"engine:{limit},name=classical"
    result = harness("match", *players, *rules, "--keep-hash", *more)
    print(f"{limit}: +{result['wins']} -{result['losses']} ={result['draws']}, Elo {result['elo']}")
    return float(result["wins"] + result["draws"] / 2) / int(result["games"])


@click.command(help=__doc__)
@click.argument("variants")
@click.option("--ini", type=Path)
@click.option("--out", type=Path, default="runs/nnue-benchmark")
@click.option("--minutes", default=14.0, help="Of self-play. The last trial takes up to a minute more.")
@click.option("--games", default=200)
@click.option("--nodes", default="2k")
@click.option("--movetime", default=10, help="In milliseconds.")
@click.option("--evaluations", default=0, help="Only compare evaluations, on so many positions.")
def main(
    variants: str,
    ini: Path | None,
    out: Path,
    minutes: float,
    games: int,
    nodes: str,
    movetime: int,
    evaluations: int,
) -> None:
    out.mkdir(parents=True, exist_ok=True)
    native, met = native_build(out.absolute()), []
    for variant in (load_variant(name, ini) for name in variants.split(",")):
        if evaluations:
            builds = {"pyffish": EngineSpec(), "native": EngineSpec(str(native))}
            met.append(same_evaluations(variant, evaluations, builds))
            continue
        print(variant.name, flush=True)
        folder, rules = out / variant.name, ["--variant", variant.name, *(["--ini", str(ini)] if ini else [])]
        net, is_small = trained([*rules, "--minutes", str(minutes), "--out", str(folder / "net")])
        met += [is_small, bool(net)]
        if net:
            at_nodes = score(rules, f"nodes={nodes}", net, "--games", games, "--out", folder / "nodes")
            met.append(report("score at equal nodes", at_nodes, at_least=0.65))
            more = "--games", games, "--out", folder / "time", "--engine", native, "--time-margin", 2000
            at_time = score(rules, f"movetime={movetime}", net, *more)
            print(f"score at equal time: {at_time:.3f}", flush=True)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
