"""The share of planted faults that the default diff catches. It needs g++ and pip.

python -m benchmarks.mutation [--witnesses] [--half NAME] [--only NAME,...] [--cache FOLDER]
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import report
from benchmarks.mutation import early, later, second
from benchmarks.mutation.build import Build, build
from benchmarks.mutation.fault import Fault
from benchmarks.mutation.witness import difference

HALVES: dict[str, Sequence[Fault]] = {"early": early.FAULTS, "second": second.FAULTS, "later": later.FAULTS}
FAULTS = [fault for half in HALVES.values() for fault in half]
TARGET_IN_ALL = 0.95
TARGET_OF_HALF = {"later": 0.90}
AT_A_TIME = 2


@dataclass(frozen=True)
class Verdict:
    exit_code: int
    reason: str

    @property
    def caught(self) -> bool:
        # A traceback exits 1 too, but names no disagreement.
        return self.exit_code == 1 and bool(self.reason)


def diff(variant: str, engine: Path) -> Verdict:
    """The default diff, stopped at its first disagreement."""
    options = ["--variant", variant, "--engine", str(engine), "--limit", "1", "--json"]
    command = [sys.executable, "-m", "harness", "diff", *options]
    with TemporaryDirectory() as folder:
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    disagreements = json.loads(run.stdout or "{}").get("disagreements")
    if disagreements:
        first = disagreements[0]
        return Verdict(run.returncode, f"{first.get('check')}: {first['group']}")
    if run.returncode:
        print(f"{variant} with {engine}: {run.stderr.strip() or run.stdout.strip()}", file=sys.stderr)
    return Verdict(run.returncode, "")


def print_row(fault: Fault, text: str) -> None:
    print(f"{fault.name:26} {fault.area:7} {fault.variant:18} {text}", flush=True)


def all_can_be_seen(faults: Sequence[Fault], built: Build) -> bool:
    seen = 0
    with ThreadPoolExecutor(AT_A_TIME) as pool:
        differences = pool.map(lambda fault: difference(fault, built.clean, built.wrapper(fault)), faults)
        for fault, shown in zip(faults, differences, strict=True):
            print_row(fault, shown or "SHOWS NOTHING")
            seen += shown is not None
    print(f"{seen} of {len(faults)} witnesses show their fault\n", flush=True)
    return seen == len(faults)


def clean_build_passes(variants: Sequence[str], built: Build) -> bool:
    passed = 0
    with ThreadPoolExecutor(AT_A_TIME) as pool:
        verdicts = pool.map(lambda variant: diff(variant, built.clean), variants)
        for variant, verdict in zip(variants, verdicts, strict=True):
            if verdict.exit_code:
                print(f"the clean build FAILS in {variant}: exit {verdict.exit_code} {verdict.reason}")
            else:
                passed += 1
    print(f"the clean build passes in {passed} of {len(variants)} variants\n", flush=True)
    return passed == len(variants)


def try_faults(faults: Sequence[Fault], built: Build) -> dict[Fault, bool]:
    """Whether each was caught."""
    caught = {}
    with ThreadPoolExecutor(AT_A_TIME) as pool:
        verdicts = pool.map(lambda fault: diff(fault.variant, built.wrapper(fault)), faults)
        for fault, verdict in zip(faults, verdicts, strict=True):
            caught[fault] = verdict.caught
            if verdict.caught:
                print_row(fault, f"caught  {verdict.reason}")
            else:
                print_row(fault, f"MISSED  exit {verdict.exit_code}. {fault.sentence}")
    return caught


def report_share(what: str, caught: Sequence[bool], target: float | None) -> bool:
    label, share = f"{what}, {sum(caught)} of {len(caught)} caught", sum(caught) / len(caught)
    if target is None:
        print(f"{label}: {share:.3g}")
        return True
    return report(label, share, at_least=target)


def targets_met(caught: dict[Fault, bool]) -> bool:
    met = []
    for name, half in HALVES.items():
        if tried := [caught[fault] for fault in half if fault in caught]:
            met.append(report_share(f"the {name} half", tried, TARGET_OF_HALF.get(name)))
    met.append(report_share("in all", list(caught.values()), TARGET_IN_ALL))
    return all(met)


def main() -> bool:
    parser = argparse.ArgumentParser("python -m benchmarks.mutation", description=__doc__.splitlines()[0])
    parser.add_argument("--witnesses", action="store_true", help="only show that each fault can be seen")
    selection = parser.add_mutually_exclusive_group()
    selection.add_argument("--half", choices=HALVES, help="only this half of the faults")
    selection.add_argument("--only", metavar="NAME,...", help="only these faults")
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path.home() / ".cache/fairy-harness/mutation",
        metavar="FOLDER",
        help="for the source, the objects and the binary (default: %(default)s)",
    )
    options = parser.parse_args()
    faults = HALVES[options.half] if options.half else FAULTS
    if options.only:
        names = options.only.split(",")
        if unknown := set(names) - {fault.name for fault in FAULTS}:
            parser.error(f"no such fault: {', '.join(sorted(unknown))}")
        faults = [fault for fault in FAULTS if fault.name in names]

    built = build(FAULTS, options.cache.resolve())
    print(f"clean build: {built.clean}\nfaulty builds: {built.wrappers}/NAME\n", flush=True)
    seen = all_can_be_seen(faults, built)
    if options.witnesses or not seen:
        return seen
    passes = clean_build_passes(sorted({fault.variant for fault in faults}), built)
    return targets_met(try_faults(faults, built)) and passes


if __name__ == "__main__":
    sys.exit(not main())
